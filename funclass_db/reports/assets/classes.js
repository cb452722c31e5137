// The classes of a report: a tree, or a DAG in which a class stands under each of its parents.

function newClass(id, name, depth) {
  return {
    id,
    depth,
    label: name || id,
    // The id of a class in a path ends in its name, and adds nothing to it.
    code: name && id !== name && !id.endsWith(` > ${name}`) ? id : "",
    named: Boolean(name) && name !== id,
    text: `${id} ${name}`.toLowerCase(),
    parents: [],
    children: [],
  };
}

/**
 * `listed` is as `_linked` in runs.py gives it. `facts(number)` adds to each class, or leaves it
 * out of the tree by giving nothing.
 */
function linkClasses(listed, facts) {
  const root = newClass("", "All classes", 0);
  const numbered = listed.map(([id, name, depth], number) => {
    const own = facts(number);
    return own && Object.assign(newClass(id, name, depth), own);
  });
  numbered.forEach((each, number) => {
    if (!each) return;
    const parents = listed[number][3].map((parent) => numbered[parent]);
    each.parents = parents.length ? parents : [root];
    for (const parent of each.parents) parent.children.push(each);
  });
  const classes = numbered.filter(Boolean);
  return { root, classes, numbered, withId: new Map(classes.map((each) => [each.id, each])) };
}

/** Each of the classes and of their descendants, mapped to the given class that it is under. */
function withDescendants(classes) {
  const found = new Map(classes.map((each) => [each, each]));
  for (const [each, given] of found) {
    for (const child of each.children) if (!found.has(child)) found.set(child, given);
  }
  return found;
}

/** A way from the root down to a class: the one by which the reader came, if there is one. */
function pathTo(target) {
  const parent = target.reachedFrom ?? target.parents[0];
  return parent ? [...pathTo(parent), target] : [target];
}

/** Names in a path repeat, as in "Other", so such a class is given in full. */
const fullName = ({ id, code, label }) => (code ? `${label} (${code})` : id || label);

function className({ code, label }) {
  return [label, code && element("span.code", {}, ` ${code}`)];
}

/** Buttons for the steps of a path. The last is where the reader is, and can hold the focus. */
function trail(path, choose) {
  return path.map((each, at) => {
    const ariaCurrent = at === path.length - 1 ? "location" : null;
    const onclick = () => choose(path.slice(0, at + 1));
    return element("button", { key: each, ariaCurrent, onclick }, each.label);
  });
}
