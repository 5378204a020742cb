const STANDARDS = {
  supplied: "The standards were supplied with the data.",
  earlier_period: "The standards come from the period before.",
  same_period: "There is no earlier period, so the standards come from this one, and improvement earns nothing.",
};
const POINTS_NOTE = "A provider earns the larger of its points for achievement (0 to 10) and for improvement (0 to 9).";

const standardsName = (scheme) => (scheme.is_supplied ? "Supplied" : "The six methods");

/** Supplied results have no known unit, so all get as many decimals as the longest has, up to six. */
function pointColumns(rows, isSupplied) {
  if (!isSupplied) return Object.entries(METHODS).map(([method, [name]]) => numeric(name, (row) => whole(row[method])));
  const names = ["performance", "baseline", "threshold", "benchmark"];
  const values = rows.flatMap((row) => names.map((name) => row[name] ?? 0));
  const places = [0, 1, 2, 3, 4, 5].find((some) => values.every((value) => Number(value.toFixed(some)) === value)) ?? 6;
  return [
    numeric("Points", (row) => h("strong", {}, whole(row.measure_points))),
    ...["achievement", "improvement"].map((kind) => numeric(`For ${kind}`, (row) => whole(row[`${kind}_points`]))),
    ...names.map((name) => numeric(sentence(name), (row) => decimal(row[name], places))),
  ];
}

views.set("points", async (choices) => {
  const [schemes, providers] = await Promise.all([load("schemes"), load("providers")]);
  const narrowed = (rows, key, label, valueOf, textOf = valueOf, usual) => {
    const groups = Map.groupBy(rows, valueOf);
    return groups.get(choices.pick(key, label, [...groups].map(([value, [row]]) => [value, textOf(row)]), usual));
  };
  const ofKind = narrowed(schemes, "standards", "Standards", standardsName);
  const [largest] = sorted(ofKind, (row) => -row.provider_count);
  const ofMeasure = narrowed(ofKind, "measure", "Measure", (row) => row.measure_id, (row) => row.measure_name, largest.measure_id);
  const [{ scheme, is_supplied, basis, is_poor_fit }] = narrowed(ofMeasure, "period", "Period", periodName);
  const rows = await load(is_supplied ? "supplied_points" : "points", { scheme });
  const earned = (row) => row.measure_points ?? Object.keys(METHODS).reduce((sum, method) => sum + row[method], 0);
  return [
    choices.element,
    lead(`${POINTS_NOTE} ${STANDARDS[basis]}`),
    is_poor_fit && callout("The model behind the PM and Histogram standards fits poorly, so those points may be off."),
    pointsFigure(rows, is_supplied ? [["measure_points", "Supplied"]] : Object.entries(METHODS).map(([method, [name]]) => [method, name])),
    card(
      "Providers",
      "Most points first. A provider with a small cell in this period or the one before is left out.",
      table([["Provider", (row) => providerLink(providers[row.provider])], ...pointColumns(rows, is_supplied)], sorted(rows, (row) => -earned(row)), 10),
    ),
  ];
});

function pointsFigure(rows, methods) {
  const x = [...Array(11).keys()];
  const scored = methods.filter(([method]) => rows.some((row) => row[method] != null));
  const z = scored.map(([method]) => x.map((earned) => rows.filter((row) => row[method] === earned).length));
  const pointsAxis = { title: "Points", dtick: 1, showgrid: false, tickangle: 0 };
  const title = "How many providers earn each score";
  if (scored.length === 1) {
    const bars = { type: "bar", x, y: z[0], texttemplate: "%{y:,d}", textposition: "outside", cliponaxis: false, hoverinfo: "skip", marker: { color: "#7fb0d1" } };
    return figure(title, "", { traces: [bars], xaxis: pointsAxis, yaxis: { title: "Providers", separatethousands: true }, height: 280 });
  }
  const colorscale = [[0, "white"], [1, "#5b9bc7"]];
  return figure(title, "The same results, scored under each way of setting the benchmark.", {
    traces: [{ type: "heatmap", y: x, z, transpose: true, zmin: 0, colorscale, showscale: false, xgap: 2, ygap: 2, texttemplate: "%{z:,d}", textfont: { color: INK }, hoverinfo: "skip" }],
    xaxis: { tickvals: [...scored.keys()], ticktext: scored.map(([, name]) => name), showgrid: false, side: "top" },
    yaxis: pointsAxis,
    height: 380,
  });
}

/** For a provider's own page. */
async function providerPointCards(where) {
  const [schemes, supplied, computed] = await Promise.all([load("schemes"), load("supplied_points", where), load("points", where)]);
  const measure = ({ scheme }) => {
    const own = schemes[scheme];
    const choices = { standards: standardsName(own), measure: own.measure_id, period: periodName(own) };
    return [link(own.measure_name, "points", choices), aside(periodName(own)), fitFlag(own)];
  };
  const listing = (title, rows) => rows.length > 0 && card(title, POINTS_NOTE, table([["Measure", measure], ...pointColumns(rows, rows === supplied)], rows, 15));
  return nodes([listing("Payment points under the supplied standards", supplied), listing("Payment points under each benchmark method", computed)]);
}
