// What an evaluation's measures mean, and which accuracy level they say can be trusted.

const TRUSTED_SHARE = 0.9;

const HIERARCHICAL = {
  coverage: "the share of classified proteins that get a call",
  precision: "of the called classes and their ancestors, the share that are true",
  recall: "of the true classes and their ancestors, the share that are called",
  hF: "the harmonic mean of precision and recall",
};
const BY_CLASS = {
  proteins: "those that have the class",
  called: "those that got it",
  precision: "the share right of those that got it",
  recall: "the share found of those that have it",
  F1: "the harmonic mean of the two",
};

/** For each table, by its role, the columns that are not plain from their names. */
const DEFINITIONS = {
  levels: {
    confidence: "what a class needs to be called at this level",
    sensitivity: "the share of classified proteins that get a call",
    specificity: "the share of proteins with no class that get none",
    correctness: "of the classified proteins with a call, the share whose surest call is a label",
    underprediction: "of the same, the share whose surest call is an ancestor of a label",
    "calls right": "the share of all calls that are a label or an ancestor of one",
  },
  weakest: {
    ...BY_CLASS,
    "F1 at most": "the top of F1's 95% interval. The list goes by it, so tiny classes do not lead",
  },
  summary: {
    ...HIERARCHICAL,
    threshold: "the confidence that gives the best hF, at which those four are taken",
    "hF low, hF high": "hF's 95% interval",
    "hF at half": "hF at a confidence of 0.5",
    "calibration error": "the mean gap between confidence and the share right",
  },
  comparison: {
    difference: "the candidate's measure less that of the one it is set against",
    "low, high": "its 95% interval, from the same resampled proteins on both sides",
  },
  cafa: {
    Fmax: "the best F over all thresholds, with precision and recall averaged over proteins",
    "Fmax low, Fmax high": "its 95% interval",
    Smin: "the least distance from no missed and no wrong information, in bits",
  },
  calibration: { right: "the share that are true of the classes at about this confidence" },
  identity: HIERARCHICAL,
  curve: { ...HIERARCHICAL, hF: null },
  classes: BY_CLASS,
  twelveWay: { error: "the share of the test proteins that are put on the wrong side of the term" },
};

function definitions(role) {
  const defined = Object.entries(DEFINITIONS[role] ?? {}).filter(([, meaning]) => meaning);
  const item = ([name, meaning]) => element("li", {}, element("strong", {}, name), `: ${meaning}`);
  return defined.length > 0 && element("ul.definitions", {}, defined.map(item));
}

/** A sentence on one candidate's levels, which come strictest first. */
function levelToTrust(levels) {
  const share = d3.format(".0%");
  const calling = levels.filter((each) => each.calls);
  const trusted = calling.findLast((each) => each.calls_right >= TRUSTED_SHARE);
  const best = trusted ?? d3.greatest(calling, (each) => each.calls_right);
  if (!best) return "it makes no call at any level.";
  const enough = `${share(TRUSTED_SHARE)} of the calls right`;
  return [
    trusted ? `the most lenient level with ${enough} is ` : `no level has ${enough}; the best is `,
    element("strong", {}, best.level),
    ` (confidence: ${best.confidence}). There ${percent(best.calls_right, 1)} of` +
      ` ${counted(best.calls, "call")} are right, and ${share(best.sensitivity)} of the` +
      " classified proteins get one.",
  ];
}
