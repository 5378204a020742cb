/** Paddock's Figure 1. Each benchmark has a labelled row, since their lines often coincide. */
function histogramFigure(histograms, benchmarks) {
  const byEstimator = keyed(histograms, "estimator");
  const panels = Object.keys(ESTIMATORS).flatMap((estimator) => byEstimator.get(estimator) ?? []);
  const known = benchmarks.filter((row) => row.benchmark != null);
  const tallest = Math.max(...panels.flatMap((panel) => panel.bars.map(([, height]) => height)));
  const extent = [
    ...panels.flatMap(({ bars, width }) => bars.flatMap(([bin]) => [bin * width, (bin + 1) * width])),
    ...known.flatMap((row) => [row.benchmark_lower ?? row.benchmark, row.benchmark_upper ?? row.benchmark]),
  ];
  const [low, high] = [Math.min(...extent), Math.max(...extent)];
  const margin = 0.02 * (high - low);
  const height = 190 + 140 * panels.length;
  const top = 1 - 135 / height;
  const layout = {
    height,
    xaxis: { ...PERCENT_AXIS, title: "Rate", range: [low - margin, high + margin], anchor: `y${panels.length + 1}`, showgrid: false },
    yaxis: { ...labelAxis(known.map((row) => METHODS[row.method][0])), domain: [top, 1] },
    annotations: known.map((row, y) => ({ text: percent(row.benchmark), xref: "paper", x: 1, xanchor: "left", xshift: 4, y, showarrow: false })),
    margin: { l: 8, r: 12 + 7 * Math.max(...known.map((row) => percent(row.benchmark).length), 0), t: 8, b: 8 },
    shapes: known.map(({ benchmark, method }, index) => ({
      type: "line", x0: benchmark, x1: benchmark, yref: "paper", y0: 0, y1: 1 - ((1 - top) * (index + 0.5)) / known.length,
      line: method === "hist" ? { color: RED, width: 2 } : { color: INK, width: 1, dash: "dot" },
    })),
  };
  const traces = [
    points(known, (row) => row.benchmark, (_, index) => index, (row) => [METHODS[row.method][1], percent(row.benchmark)], {
      error_x: whiskers(known, "benchmark", "benchmark_lower", "benchmark_upper", GREY),
      marker: { size: 8, color: known.map((row) => (row.method === "hist" ? RED : INK)) },
    }),
  ];
  for (const [index, { estimator, width, bars }] of panels.entries()) {
    const ceiling = top * (1 - index / panels.length) - 28 / height;
    const tip = ([bin, count]) => [span(percent, bin * width, (bin + 1) * width), counted(count, "provider")];
    traces.push({ ...points(bars, ([bin]) => (bin + 0.5) * width, ([, count]) => count, tip), type: "bar", width: 0.9 * width, yaxis: `y${index + 2}`, marker: { color: "#7fb0d1" } });
    layout[`yaxis${index + 2}`] = { title: "Providers", domain: [Math.max(0, top * (1 - (index + 1) / panels.length)), ceiling], range: [0, tallest * 1.05], nticks: 4, tickformat: tallest < 4 ? "" : ",d" };
    layout.annotations.push({ text: `<b>${ESTIMATORS[estimator]}</b>`, xref: "paper", yref: "paper", x: 0, xanchor: "left", y: ceiling, yanchor: "bottom", showarrow: false, bgcolor: "white" });
  }
  return figure(
    "How performance is spread, and where each benchmark falls",
    "Reported rates include luck. Posterior means remove it, but huddle too close. Histogram estimates restore the true spread.",
    { traces, ...layout },
  );
}

function providerTip(row) {
  return [
    row.provider_name,
    `Reported ${percent(row.raw_rate)} of ${whole(row.denominator)}`,
    row.posterior_mean != null && `Estimated ${percent(row.posterior_mean)} (${span(percent, row.posterior_lower, row.posterior_upper)})`,
  ];
}

function providerPoints(rows, x, y, style) {
  return rows.length > 0 && points(rows, x, y, providerTip, { customdata: pluck(rows, "provider_id"), ...style });
}

function markedPoint(rows, id, x, y) {
  const own = rows.filter((row) => row.provider_id === id);
  const marker = { symbol: "star", size: 16, color: "#ffd94a", line: { color: INK, width: 1.5 } };
  return providerPoints(own, x, y, { name: shortened(own[0]?.provider_name ?? "", 30), marker });
}

function funnelFigure(rows, limits, sign, marked) {
  const [x, y] = [(row) => row.denominator, (row) => row.raw_rate];
  // Where all providers are of one size, the limits are short level lines.
  if (limits.length === 1) limits = [0.8, 1.25].map((factor) => ({ ...limits[0], denominator: factor * limits[0].denominator }));
  const size = rows.length > 500 ? 4 : 6;
  const curve = (column, style) => limits.length > 0 && guide(limits.map(x), pluck(limits, column), style);
  const outliers = (side, name, color) => {
    const marker = { color, size: size + 3, symbol: side * sign > 0 ? "triangle-up" : "triangle-down" };
    return providerPoints(rows.filter((row) => row.outlier === side), x, y, { name, marker });
  };
  const explanation = "Each provider's reported rate against its size. The limits allow for chance, and for the usual spread between providers. Marked providers are beyond the outer ones.";
  return figure("Funnel plot", explanation, {
    traces: [
      providerPoints(rows.filter((row) => !row.outlier), x, y, { marker: { color: GREY, size, opacity: rows.length > 100 ? 0.55 : 1 } }),
      curve("pooled_rate", { name: "Pooled" }),
      curve("limit_95_lower", { name: "95%", dash: "dot" }),
      curve("limit_95_upper", { dash: "dot" }),
      curve("limit_998_lower", { name: "99.8%", dash: "dash" }),
      curve("limit_998_upper", { dash: "dash" }),
      outliers(1, "Far better", BLUE),
      outliers(-1, "Far worse", RED),
      markedPoint(rows, marked, x, y),
    ],
    xaxis: { ...logAxis(rows.map(x), whole), title: "Patients" },
    yaxis: { ...PERCENT_AXIS, title: "Reported rate" },
    height: 420,
    link: providerAddress,
  });
}

function caterpillarFigure(providers, sign, { benchmark }, marked) {
  const rows = sorted(providers, (row) => -sign * row.posterior_mean).map((row, index) => ({ ...row, place: index + 1 }));
  const [x, y] = [(row) => row.place, (row) => row.posterior_mean];
  return figure("Caterpillar plot", "Each provider's estimated true rate. Where intervals overlap, the order is uncertain.", {
    traces: [
      intervals(rows, "posterior_lower", "posterior_upper"),
      providerPoints(rows, x, y, { name: "Estimate", marker: { color: BLUE, size: rows.length > 100 ? 3 : 7 } }),
      benchmark != null && guide([0.5, rows.length + 0.5], [benchmark, benchmark], { name: "Histogram benchmark", color: RED, dash: "dash" }),
      markedPoint(rows, marked, x, y),
    ],
    xaxis: { title: "Providers, best first", tickformat: ",d", showgrid: false, showticklabels: rows.length > 10, ticks: "" },
    yaxis: { ...PERCENT_AXIS, title: "Estimated true rate" },
    height: 420,
    link: providerAddress,
  });
}
