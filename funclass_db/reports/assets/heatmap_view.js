// The heat map's card: which classes it has, how it looks, and how it is saved.

const ROW_CHOICES = [30, 60, 120, 240];
const POINTING_HINT = "Click a cell for its proteins, or a class for its subclasses.";

/** Returns a function that shows a scope of the comparison as the address asks. */
function heatMapView(samples, handlers) {
  const groups = new Set(samples.map((each) => each.group).filter(Boolean));
  const groupColour = d3.scaleOrdinal(groups, PALETTE);
  const showChart = fitted(byId("heatmap"));
  let scope;

  function point({ of, values }, sample) {
    const value = scope.format(values[sample.at]);
    const about = [sample.group, ...sizeOf(sample)].filter(Boolean).join(", ");
    byId("cell").textContent = `${fullName(of)}: ${value} in ${sample.name} (${about})`;
  }

  const matrixOf = whenChanged((rows, most) => {
    const shown = rows.toSorted((a, b) => b.spread - a.spread || b.mean - a.mean).slice(0, most);
    const all = counted(rows.length, "class", "classes");
    byId("selected-rows").textContent =
      shown.length < rows.length ? `The ${most} of ${all} that vary most` : all;
    return shown.length > 0 && clusteredMatrix(shown, samples);
  });

  const draw = whenChanged((matrix, relative, nameAll) => {
    const look = { relative, nameAll, groupColour, format: scope.format };
    byId("cell").textContent = matrix ? POINTING_HINT : "No class matches.";
    showChart((width) => matrix && heatMap(matrix, look, { ...handlers, point }, width));
  });

  const described = () => ["Classes by sample", ...scope.phrases];
  const pictured = () => [...described(), byId("selected-rows").textContent];
  const allRows = () => [
    ["class", "name", "depth", ...samples.map((each) => each.name)],
    ...scope.rows.map(({ of, values }) => [of.id, of.label, of.depth, ...values]),
  ];
  const buttons = [pictureButtons(byId("heatmap"), pictured), csvButton(allRows, described)];
  fill(byId("save-heatmap"), buttons);
  byId("rows").append(...ROW_CHOICES.map((most) => option(most, `Up to ${most} classes`)));

  return (shown, state) => {
    scope = shown;
    draw(
      matrixOf(scope.rows, selected(byId("rows"), state.rows)),
      selected(byId("colour"), state.colour) === "relative",
      selected(byId("columns"), state.columns) === "named",
    );
  };
}
