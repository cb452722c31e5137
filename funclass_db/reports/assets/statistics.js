// The test of a difference between two groups of samples.

const MOST_EXACT_STEPS = 2e6;

/**
 * The two-sided p of the Mann-Whitney U test. It is exact, ties included, wherever that is quick:
 * for small groups and for classes that few samples have, where the normal curve is far off.
 * `known` is a Map that keeps distributions between calls.
 */
function rankSumTest(first, second, known = new Map()) {
  const [small, large] = first.length <= second.length ? [first, second] : [second, first];
  const all = [...small, ...large];
  const ties = d3.sort(
    d3.rollup(all, (same) => same.length, Number),
    ([value]) => value,
  );
  if (ties.length === 1) return 1;
  // A score is twice a mid-rank's distance from the middle: a whole number, with a mean of 0.
  let below = 0;
  const scores = new Map(
    ties.map(([value, size]) => [value, 2 * (below += size) - size - all.length]),
  );
  const observed = Math.abs(d3.sum(small, (value) => scores.get(value)));
  const levels = ties.map(([value, size]) => ({ score: scores.get(value), size }));

  const pattern = String([small.length, ...levels.map((each) => each.size)]);
  if (!known.has(pattern)) known.set(pattern, exactTails(levels, small.length));
  const tails = known.get(pattern);
  if (tails) return Math.min(tails[observed], 1);
  const squares = d3.sum(levels, ({ score, size }) => size * score ** 2);
  const variance = (squares * small.length * large.length) / (all.length * (all.length - 1));
  return erfc(Math.max(observed - 1, 0) / Math.sqrt(2 * variance));
}

/**
 * For each distance, the chance that the sum of `drawn` random scores is at least that far from 0;
 * or null if that would take too long. The commonest score, which for a rare class is that of the
 * zeros, costs nothing: it makes up whatever is not drawn from the others.
 */
function exactTails(levels, drawn) {
  const commonest = d3.greatest(levels, (each) => each.size);
  const others = levels.flatMap((each) =>
    each === commonest ? [] : Array(each.size).fill(each.score),
  );
  const [lowest, span] = [others[0], others.at(-1) - others[0]];
  const most = Math.min(drawn, others.length);
  if ((others.length * most ** 2 * span) / 2 > MOST_EXACT_STEPS) return null;

  // ways[n][sum] counts the choices of n others whose scores, each less the lowest, have that sum.
  const ways = d3.range(most + 1).map((n) => new Float64Array(n * span + 1));
  ways[0][0] = 1;
  others.forEach((score, seen) => {
    const step = score - lowest;
    for (let n = Math.min(seen + 1, most); n > 0; n--) {
      const [from, to] = [ways[n - 1], ways[n]];
      for (let sum = (n - 1) * step; sum >= 0; sum--) to[sum + step] += from[sum];
    }
  });

  const size = others.length + commonest.size;
  const tails = new Float64Array(drawn * (size - drawn) + 1);
  ways.forEach((counts, n) => {
    if (drawn - n > commonest.size) return;
    const chance = Math.exp(logChoices(commonest.size, drawn - n) - logChoices(size, drawn));
    const offset = n * lowest + (drawn - n) * commonest.score;
    counts.forEach((count, sum) => {
      if (count) tails[Math.abs(sum + offset)] += count * chance;
    });
  });
  return d3.cumsum(tails.reverse()).reverse();
}

/** The logarithm of the number of ways to choose `some` of `all`. */
function logChoices(all, some) {
  return d3.sum(d3.range(some), (at) => Math.log((all - at) / (at + 1)));
}

/** The complementary error function: by its series, or far out by its continued fraction. */
function erfc(x) {
  const gauss = Math.exp(-x * x) / Math.sqrt(Math.PI);
  if (x < 2) {
    const terms = d3.range(1, 40).reduceRight((rest, n) => 1 + (2 * x * x * rest) / (2 * n + 1), 1);
    return 1 - 2 * x * gauss * terms;
  }
  return gauss / d3.range(1, 60).reduceRight((rest, n) => x + n / 2 / rest, x);
}

/** Benjamini and Hochberg's adjusted p-values, in the order given. */
function falseDiscoveryRates(pValues) {
  const rates = [];
  let least = 1;
  d3.sort(d3.range(pValues.length), (at) => -pValues[at]).forEach((at, larger) => {
    least = Math.min(least, (pValues[at] * pValues.length) / (pValues.length - larger));
    rates[at] = least;
  });
  return rates;
}
