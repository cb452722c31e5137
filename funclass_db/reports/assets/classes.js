// The classes of a report: a tree, or a DAG in which a class stands under each of its parents.

/** `listed` holds each class's id, name and parents; `facts(number)` adds to each. */
function linkClasses(listed, facts) {
  const root = { id: "", label: "All classes", parents: [], children: [] };
  const classes = listed.map(([id, name], number) => ({
    id,
    label: name || id,
    // The id of a class in a path ends in its name, and adds nothing to it.
    code: name && id !== name && !id.endsWith(` > ${name}`) ? id : "",
    named: Boolean(name) && name !== id,
    text: `${id} ${name}`.toLowerCase(),
    children: [],
    ...facts(number),
  }));
  classes.forEach((each, number) => {
    const parents = listed[number][2].map((parent) => classes[parent]);
    each.parents = parents.length ? parents : [root];
    for (const parent of each.parents) parent.children.push(each);
  });
  return { root, classes };
}

/** The classes with all their descendants. */
function withDescendants(classes) {
  const found = new Set(classes);
  for (const each of found) for (const child of each.children) found.add(child);
  return found;
}

/** One way from the root down to a class. */
function pathTo(target) {
  return target.parents.length ? [...pathTo(target.parents[0]), target] : [target];
}

const fullName = ({ code, label }) => (code ? `${label} (${code})` : label);

function className({ code, label }) {
  return [label, code && element("span.code", {}, ` ${code}`)];
}
