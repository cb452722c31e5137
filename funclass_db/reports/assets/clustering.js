// Hierarchical clustering, which orders the rows and the columns of the heat map.

/** Bray and Curtis's dissimilarity, from 0 to 1. Places where either has NaN are left out. */
function brayCurtis(a, b) {
  let [apart, together, known] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    if (Number.isNaN(a[at] + b[at])) continue;
    apart += Math.abs(a[at] - b[at]);
    together += a[at] + b[at];
    known++;
  }
  if (!known) return 1; // or a sample of which nothing is known would be the nearest to all
  return together && apart / together;
}

/**
 * The average-linkage tree of some vectors. A node has its `leaves` in order, as positions among
 * the vectors, its `height` and its `children`. A chain of nearest neighbours finds each merger,
 * so the time grows with the square of their number.
 */
function clustered(vectors) {
  const between = vectors.map(() => new Float64Array(vectors.length));
  vectors.forEach((vector, a) => {
    for (let b = 0; b < a; b++) between[a][b] = between[b][a] = brayCurtis(vector, vectors[b]);
  });
  const nodes = new Map(vectors.map((_, at) => [at, { leaves: [at], height: 0, children: [] }]));

  function merge(a, b) {
    const children = [nodes.get(a), nodes.get(b)];
    const leaves = children.flatMap((each) => each.leaves);
    const weight = children[0].leaves.length / leaves.length;
    nodes.set(a, { leaves, height: between[a][b], children });
    nodes.delete(b);
    for (const other of nodes.keys()) {
      const mean = weight * between[a][other] + (1 - weight) * between[b][other];
      between[a][other] = between[other][a] = mean;
    }
  }

  const chain = [];
  while (nodes.size > 1) {
    if (!chain.length) chain.push(0);
    const [last, before] = [chain.at(-1), chain.at(-2)];
    const others = [...nodes.keys()].filter((other) => other !== last);
    const nearest = d3.least(others, (other) => between[last][other]);
    // On a tie the chain turns back, or it could go round for ever.
    if (between[last][before] <= between[last][nearest]) {
      merge(...d3.sort(chain.splice(-2)));
    } else {
      chain.push(nearest);
    }
  }
  return nodes.get(0);
}
