const METHODS = {
  raw: ["Raw", "The percentile of the reported rates"],
  raw_10: ["Raw 10+", "The same, among providers with 10 patients or more"],
  abc: ["ABC", "The pooled rate of the best providers, by share of patients"],
  comp: ["Compare", "The mean rate of the best providers"],
  pm: ["PM", "The percentile of the posterior means"],
  hist: ["Histogram", "The percentile of the estimated true rates"],
};
const TRENDS = { better: "clearly better", worse: "clearly worse", unclear: "not clearly different" };
const ESTIMATE_NOTE = "The estimated true rate and the rank allow for chance, and are shown with 95% intervals.";
const ESTIMATORS = { raw: "Reported rates", pm: "Posterior means", hist: "Histogram estimates" };

function periodName({ period_start: start, period_end: end }) {
  if (start?.endsWith("-01-01") && end === `${start.slice(0, 4)}-12-31`) return start.slice(0, 4);
  return start || end ? `${start ?? "…"} to ${end ?? "…"}` : "Undated";
}

const peerName = ({ peer_group }) => (peer_group === "all" ? "All providers" : peer_group.replace(/^[^=]*=/, (name) => `${sentence(name.slice(0, -1))}: `));
const bestShare = (percentile) => `best ${Number((100 - percentile).toFixed(6))}%`;
const orBetter = (population) => (population.direction === "higher" ? "or more" : "or less");
const populationLink = (row, more) => link(row.measure_name, "benchmarks", { measure: row.measure_id, period: periodName(row), peers: row.peer_group, ...more });

let populationsLoaded;
const loadPopulations = () => (populationsLoaded ??= load("populations"));

function trendMark(trend) {
  if (!trend) return trend === 0 ? "Unclear" : NONE;
  return h("span", { className: trend > 0 ? "better" : "worse" }, trend > 0 ? "Better" : "Worse");
}

const flag = (text) => h("span", { className: "note worse" }, text);
const fitFlag = (population) => population.is_poor_fit && h("span", { className: "note caution" }, "△ Poor model fit");

/** The rank and its 95% interval, in words and on a track that runs from best to worst. */
function rankCell({ expected_rank: rank, rank_lower: best, rank_upper: worst }, count) {
  const [range, mark] = [h("span"), h("i")];
  range.style.insetInline = `${(100 * (best - 1)) / count}% ${100 - (100 * worst) / count}%`;
  mark.style.left = `${(100 * (rank - 0.5)) / count}%`;
  return [`${whole(rank)} of ${whole(count)}`, aside(span(whole, best, worst)), h("span", { className: "rank" }, range, mark)];
}

/** A verdict, and under it the chance that the true result earns it. */
function topColumn(percentile, verdict, probability) {
  const chance = (value) => (value < 0.01 ? "under 1%" : value > 0.99 ? "over 99%" : `${whole(100 * value)}%`);
  return numeric(`Among the ${bestShare(percentile)}`, (row) => [
    row[verdict] == null ? NONE : row[verdict] ? h("span", { className: "better" }, "✓ Yes") : "No",
    row[verdict] != null && row[probability] != null && aside(`${chance(row[probability])} chance`),
  ]);
}

/** The columns that describe a provider's result, here and on its own page. */
function resultColumns(rows, populationOf) {
  return [
    numeric("Patients", (row) => whole(row.denominator)),
    numeric("Reported rate", (row) => [percent(row.raw_rate), row.is_implausible ? flag("Implausible") : row.outlier === -1 && flag("Far worse")]),
    numeric("Estimated true rate", (row) => [
      percent(row.posterior_mean),
      row.posterior_mean != null && aside(span(percent, row.posterior_lower, row.posterior_upper)),
    ]),
    numeric("Expected rank", (row) => (row.expected_rank == null ? NONE : rankCell(row, populationOf(row).provider_count))),
    topColumn(populationOf().top_percentile, "is_top", "top_probability"),
    numeric("Benchmarks met as reported", (row) => (row.met_count == null ? NONE : `${row.met_count} of ${populationOf(row).benchmark_count}`)),
    rows.some((row) => row.trend != null) && numeric("Since the period before", (row) => trendMark(row.trend)),
  ];
}

views.set("benchmarks", async (choices) => {
  const all = await loadPopulations();
  const latest = [...Map.groupBy(all, (row) => row.measure).values()].map(([first]) => first);
  const usual = sorted(latest, (row) => (row.top_count == null ? 0 : -row.provider_count))[0].measure_id;
  const measureId = choices.pick("measure", "Measure", latest.map((row) => [row.measure_id, row.measure_name]), usual);
  const periods = Map.groupBy(all.filter((row) => row.measure_id === measureId), periodName);
  const groups = periods.get(choices.pick("period", "Period", [...periods.keys()].map((name) => [name, name])));
  const peers = choices.pick("peers", "Peer group", groups.map((row) => [row.peer_group, peerName(row)]));
  const population = groups.find((row) => row.peer_group === peers);

  const where = { measure: population.measure, population: population.population };
  const [providers, estimates, everyBenchmark, histograms, funnel, models] = await Promise.all([
    load("providers"),
    ...["estimates", "benchmarks", "histograms", "funnels", "models"].map((name) => load(name, where)),
  ]);
  const sign = population.direction === "higher" ? 1 : -1;
  const rows = sorted(
    estimates.map((row) => ({ ...row, ...providers[row.provider] })),
    (row) => (row.expected_rank ?? 0) - sign * (row.expected_rank == null ? row.raw_rate : row.posterior_mean),
  );
  const ordering = new Choices("benchmarks", choices.given);
  const isWorstFirst = ordering.pick("order", "Order", [["best", "Best first"], ["worst", "Worst first"]]) === "worst";
  const listing = rows.length > 0 &&
    card(
      "Providers",
      ESTIMATE_NOTE,
      ordering.element,
      table([["Provider", (row) => [providerLink(row), row.provider_id !== row.provider_name && aside(row.provider_id)]], ...resultColumns(rows, () => population)], isWorstFirst ? rows.toReversed() : rows, 10),
    );
  const overview = latest.length > 1 && measureOverview(latest);
  if (population.is_withheld) {
    const reason = `This group has few providers, and some have fewer than ${MIN_CELL_SIZE} patients. Its benchmarks could reveal those patients' outcomes, so they are not shown.`;
    return [choices.element, callout(reason), listing, overview];
  }

  const percentiles = distinct(everyBenchmark, "percentile").map((value) => [value, `${value} (${bestShare(value)})`]);
  const percentile = choices.pick("percentile", "Percentile", percentiles, population.top_percentile);
  const byMethod = keyed(everyBenchmark.filter((row) => row.percentile === percentile), "method");
  const benchmarks = Object.keys(METHODS).map((method) => byMethod.get(method));
  const hiddenCount = population.provider_count - rows.length;
  const isRanked = rows[0]?.expected_rank != null;
  const marked = choices.given.provider;
  return [
    choices.element,
    benchmarkVerdict(population, byMethod.get("hist")),
    population.is_poor_fit && poorFitWarning(population),
    hiddenCount > 0 && note(`To protect small cells, the figures and counts below leave out ${whole(hiddenCount)} of the ${counted(population.provider_count, "provider")}. The benchmarks include them.`),
    population.status === "ok" && !isRanked && callout("The reported percents are too coarse to tell the best providers apart, so none is ranked."),
    histogramFigure(histograms, benchmarks),
    benchmarkTable(benchmarks),
    modelTable(models.filter((row) => row.percentile === percentile)),
    pair(funnelFigure(rows, funnel, sign, marked), isRanked && caterpillarFigure(rows, sign, byMethod.get("hist"), marked)),
    listing,
    overview,
  ];
});

function benchmarkVerdict(population, { benchmark, percentile, status, previous_benchmark, trend }) {
  const direction = `${sentence(population.direction)} is better. `;
  if (benchmark == null) return lead(direction, `No model-based benchmark can be set: ${spaced(status)}.`);
  return lead(
    direction,
    `Once chance is allowed for, the ${bestShare(percentile)} of ${counted(population.provider_count, "provider")} reach `,
    h("strong", {}, `${percent(benchmark)} ${orBetter(population)}`),
    ".",
    trend && ` In the period before it was ${percent(previous_benchmark)}, so the benchmark is ${TRENDS[trend]}.`,
  );
}

function benchmarkTable(benchmarks) {
  const met = (estimator, name) => numeric(`Met on ${name}`, (row) => whole(row[`${estimator}_count`]));
  return card(
    "Six ways to set the benchmark",
    "Reported rates are more spread than true rates, so the first four tend to set the bar too high, and PM too low. The counts are providers.",
    table(
      [
        ["Method", (row) => [METHODS[row.method][0], aside(METHODS[row.method][1])]],
        numeric("Benchmark", (row) => (row.benchmark == null ? sentence(row.status) : h("strong", {}, percent(row.benchmark)))),
        numeric("95% interval", (row) => span(percent, row.benchmark_lower, row.benchmark_upper)),
        met("raw", "reported rate"),
        met("pm", "posterior mean"),
        met("hist", "histogram estimate"),
      ],
      benchmarks,
    ),
  );
}

function measureOverview(latest) {
  return card(
    "Every measure",
    `The latest period, and the rate that the ${bestShare(latest[0].top_percentile)} of all providers reach.`,
    table(
      [
        ["Measure", (row) => [populationLink(row), aside(periodName(row)), fitFlag(row)]],
        numeric("Benchmark", (row) => (row.benchmark == null ? NONE : `${percent(row.benchmark)} ${orBetter(row)}`)),
        numeric("Range of the methods", (row) => span(percent, row.lowest, row.highest)),
        numeric("Providers", (row) => whole(row.provider_count)),
      ],
      latest,
      10,
    ),
  );
}
