// Which of a sample's proteins are listed, and which of each one's calls are shown.

const CLASSIFIED = "classified";
const NO_NARROWER_CLASS = "No narrower class";

const sliceName = (slice) =>
  slice.restOf ? `${fullName(slice.restOf)}, no narrower class` : fullName(slice);

function rangeName({ from, below }) {
  const figure = (value) => (+value.toFixed(2) === value ? value.toFixed(2) : value);
  if (below === null) return from === null ? "" : `confidence ${figure(from)} or more`;
  return `confidence ${from === null ? "" : `${figure(from)} to `}below ${figure(below)}`;
}

/** The slice that the address names. A class that the sample lacks stays chosen, and is empty. */
function chosenSlice(sample, id, only, nameOf) {
  if (!id) return sample.root;
  const found = sample.withId.get(id);
  if (found && !(only && found.children.length)) return found;
  if (found) return found.rest ?? restOf(found);
  return { ...newClass(id, nameOf(id), 1), parents: [sample.root], total: 0 };
}

/** The proteins for which `parent` is a most specific class. */
function restOf(parent) {
  const slice = newClass("", NO_NARROWER_CLASS, parent.depth + 1);
  return { ...slice, parents: [parent], restOf: parent, total: parent.direct };
}

/** Each filter that is set: its `name`, and the changes to the address that `undo` it. */
function filtersInWords({ slice, outcome, range, search }) {
  return [
    { name: slice.parents.length && sliceName(slice), undo: { class: null, only: null } },
    { name: outcome, undo: { outcome: null } },
    { name: rangeName(range), undo: { from: null, below: null } },
    { name: matchingInWords(search), undo: { search: null } },
  ].filter((each) => each.name);
}

/**
 * A test of proteins against the filters. It notes on each what made it pass: the `matching` calls,
 * the `foundClasses` that were sought above them, and a `foundHit` if only that has some word.
 */
function proteinTest({ slice, outcome, range, search }, { classes, hits }) {
  const within = slice.restOf ? new Set([slice.restOf]) : withDescendants([slice]);
  const hasClass = slice.parents.length > 0;
  const hasRange = range.from !== null || range.below !== null;
  const isInRange = ({ confidence }) =>
    confidence >= (range.from ?? 0) && confidence < (range.below ?? Infinity);
  const sought = searchWords(search).map((word) => ({
    word,
    classes: withDescendants(classes.filter((each) => each.text.includes(word))),
    hits: new Set(hits.filter((each) => each.text.includes(word))),
  }));
  const foundClasses = sought.map((each) => each.classes);

  return (protein) => {
    if (outcome && protein.outcome !== outcome) return false;
    const calls = hasRange ? protein.calls.filter(isInRange) : protein.calls;
    const wanted = hasClass ? [calls.filter((call) => within.has(call.of))] : [];
    if ((hasRange && !calls.length) || wanted[0]?.length === 0) return false;
    let foundHit = null;
    for (const { word, classes, hits } of sought) {
      const byClass = calls.filter((call) => classes.has(call.of));
      if (byClass.length) wanted.push(byClass);
      if (byClass.length || protein.text.includes(word)) continue;
      foundHit = [foundHit, ...protein.hits].find((hit) => hits.has(hit));
      if (!foundHit) return false;
      const supported = calls.filter((call) => hits.has(call.hit));
      if (supported.length) wanted.push(supported);
    }
    Object.assign(protein, { matching: meeting(calls, wanted), foundClasses, foundHit });
    return true;
  };
}

const isFoundByHit = (protein) => Boolean(protein.foundHit);

/** The calls that are in all the `wanted` lists, or failing that in any. */
function meeting(calls, wanted) {
  if (!wanted.length) return calls;
  const inAll = calls.filter((call) => wanted.every((each) => each.includes(call)));
  return inAll.length ? inAll : calls.filter((call) => wanted.some((each) => each.includes(call)));
}
