// The report on runs: the comparison of their samples, and one sample at a time in detail.

const describeRun = ({ number, version, method, date }) =>
  `Run ${number} · base ${version} · method ${method} · ${date}`;

start(async () => {
  const contents = await unpack("contents");
  const { runs, samples } = contents;
  const choice = byId("sample-choice");
  const address = new Address(draw);
  const compared = await unpack("comparison");
  const comparison = compared && comparisonView(runs, compared, address);
  const showSample = sampleView(address, (id) => (comparison ? comparison.nameOf(id) : ""));
  const load = whenChanged((at) => readSample(contents, at));

  async function draw(state) {
    if (comparison) comparison.show(state);
    const at = selected(choice, state.sample) - 1;
    byId("sample").ariaBusy = "true";
    const sample = await load(at);
    if (state !== address.state) return; // something else was chosen meanwhile
    showSample(sample, state);
    byId("sample").ariaBusy = null;
  }

  choice.append(...samples.map((each, at) => option(at + 1, each.name)));
  choice.hidden = samples.length === 1;
  if (runs.length === 1) byId("subtitle").textContent = describeRun(runs[0]);
  await address.follow();
});
