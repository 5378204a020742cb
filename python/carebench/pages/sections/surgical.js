const ODDS_RATIO_NOTE = "An odds ratio over 1 means more events than at a typical hospital with the same patients. It is clearly different only if its 95% interval excludes 1.";
const OUTLIERS = {
  none: { text: "As expected", marker: { color: GREY, symbol: "circle", size: 6 } },
  low: { text: "Better", sign: "▼", className: "better", marker: { color: BLUE, symbol: "triangle-down", size: 10 } },
  high: { text: "Worse", sign: "▲", className: "worse", marker: { color: RED, symbol: "triangle-up", size: 10 } },
};
const hospitalColumns = (rows) => [
  ["Result", ({ outlier, status }) => {
    const { text, sign = "", className = "" } = OUTLIERS[outlier] ?? { text: sentence(status) };
    return h("span", { className }, `${sign} ${text}`);
  }],
  rows.some((row) => row.odds_ratio != null) && numeric("Odds ratio", (row) => [decimal(row.odds_ratio), row.odds_ratio != null && aside(span(decimal, row.odds_ratio_lower, row.odds_ratio_upper))]),
  numeric("Cases", (row) => whole(row.case_count)),
  numeric("Observed", (row) => whole(row.observed_count)),
  numeric("Expected", (row) => decimal(row.expected_count, 1)),
  rows.some((row) => row.decile != null) && numeric("Decile (1 is best)", (row) => whole(row.decile)),
  rows.some((row) => row.meets_benchmark != null) &&
    topColumn(rows.find((row) => row.percentile).percentile, "meets_benchmark", "meeting_probability"),
];

const yearName = (period) => (period === "all" ? "All dates" : period);
const commonestOutcome = (rows) => sorted(rows, (row) => -row.event_count)[0].outcome_id;
const outcomeOptions = (rows) => [...keyed(rows, "outcome_id").values()].map((row) => [row.outcome_id, row.outcome_name]);

views.set("surgical", async (choices) => {
  const [models, surgeons] = await Promise.all([load("risk_models"), load("surgeons")]);
  const agreement = surgeons.length > 0 && surgeonTable(surgeons);
  if (!models.length) return agreement;
  const where = { outcome_id: choices.pick("outcome", "Outcome", outcomeOptions(models), commonestOutcome(models)) };
  const model = keyed(models, "outcome_id").get(where.outcome_id);
  const [hospitals, calibration, groups] = await Promise.all(["hospitals", "calibration", "group_models"].map((name) => load(name, where)));
  const periods = distinct(hospitals, "period").map((period) => [period, yearName(period)]);
  const period = periods.length > 0 && choices.pick("period", "Hospitals' period", periods, "all");
  const { equal_events: byRisk, procedure: byProcedure } = Object.groupBy(calibration, (row) => row.grouped_by);
  return [
    choices.element,
    model.status !== "ok" && callout(`There is no model for this outcome: ${spaced(model.status)}.`),
    period && hospitalResults(hospitals.filter((row) => row.period === period)),
    (byRisk || byProcedure) && pair(byRisk && riskGroupFigure(byRisk), byProcedure && procedureFigure(byProcedure)),
    performanceCard(models),
    groups.length > 0 && groupTable(groups),
    agreement,
  ];
});

function hospitalResults(hospitals) {
  const ranked = sorted(hospitals.filter((row) => row.odds_ratio != null), (row) => row.odds_ratio).map((row, index) => ({ ...row, place: index + 1 }));
  const { benchmark, percentile } = ranked[0] ?? {};
  const level = (y, style) => guide([0.5, ranked.length + 0.5], [y, y], style);
  const hiddenCount = hospitals[0].hospital_count - hospitals.length;
  const tip = (row) => [row.provider_name, `Odds ratio ${decimal(row.odds_ratio)} (${span(decimal, row.odds_ratio_lower, row.odds_ratio_upper)})`];
  const traces = Object.entries(OUTLIERS).map(([outlier, { text, marker }]) => {
    const rows = ranked.filter((row) => row.outlier === outlier);
    return rows.length > 0 && points(rows, (row) => row.place, (row) => row.odds_ratio, tip, { name: `${text} (${whole(rows.length)})`, marker, customdata: pluck(rows, "provider_id") });
  });
  return [
    ranked.length > 0 &&
      figure("Hospitals against their case mix", ODDS_RATIO_NOTE, {
        traces: [
          intervals(ranked, "odds_ratio_lower", "odds_ratio_upper"),
          level(1),
          benchmark != null && level(benchmark, { name: `${sentence(bestShare(percentile))}: ${decimal(benchmark)} or less`, color: RED, dash: "dash" }),
          ...traces,
        ],
        xaxis: { title: "Hospitals, best first", showgrid: false, showticklabels: false, ticks: "" },
        yaxis: { ...logAxis(ranked.flatMap((row) => [row.odds_ratio_lower, row.odds_ratio_upper])), title: "Odds ratio" },
        link: providerAddress,
      }),
    card(
      "Hospital results",
      [
        ranked.length ? "Highest odds ratio first. " : "There is too little data to compare hospitals. ",
        hospitals[0].period !== "all" && "Counts are given for all dates only. ",
        hiddenCount > 0 && `Left out to protect small cells: ${counted(hiddenCount, "hospital")}.`,
      ],
      table([["Hospital", providerLink], ...hospitalColumns(hospitals)], sorted(hospitals, (row) => -row.odds_ratio), 8),
    ),
  ];
}

function calibrationFigure(title, explanation, rows, traces) {
  const end = Math.min(1, 1.08 * Math.max(...rows.flatMap((row) => [row.mean_risk, row.observed_rate])));
  const axis = { ...PERCENT_AXIS, range: [-0.02 * end, end], nticks: 7 };
  const limit = (slope, name) => guide([0, end], [0, slope * end], { name, color: GREY, dash: "dash" });
  return figure(title, explanation, {
    traces: [guide([0, end], [0, end], { name: "Perfect" }), limit(1.25, "±25%"), limit(0.75), ...traces],
    xaxis: { ...axis, title: "Predicted risk" },
    yaxis: { ...axis, title: "Observed rate" },
    height: 420,
  });
}

function calibrationPoints(rows, heading, style) {
  const tip = (row) => [heading(row), counted(row.case_count, "case"), `Predicted ${percent(row.mean_risk)}, observed ${percent(row.observed_rate)}`];
  return rows.length > 0 && points(rows, (row) => row.mean_risk, (row) => row.observed_rate, tip, style);
}

function riskGroupFigure(rows) {
  return calibrationFigure(
    "Calibration by risk group",
    "Held-out cases, in groups of rising risk with equal numbers of events. Points near the line mean that the risks can be taken at face value.",
    rows,
    [calibrationPoints(rows, (row) => `Group ${Number(row.group_id)}`, { name: "Risk group", marker: { color: BLUE, size: 9 } })],
  );
}

function procedureFigure(rows) {
  const heading = (row) => row.procedure_description ?? row.group_id;
  const large = rows.filter((row) => row.is_large);
  const within = large.filter((row) => row.is_within_limits).length;
  return calibrationFigure(
    "Calibration by procedure",
    large.length
      ? `Of ${counted(large.length, "procedure")} with 200 held-out cases or more, ${whole(within)} came within 25% of the prediction. Bars span the middle half of patients' risks.`
      : "No procedure has 200 held-out cases, so expect much scatter by chance.",
    rows,
    [
      calibrationPoints(rows.filter((row) => !row.is_large), heading, { name: "Under 200 cases", marker: { color: GREY, size: 6, symbol: "circle-open" } }),
      calibrationPoints(large, heading, { name: "200 or more", marker: { color: BLUE, size: 8 }, error_x: whiskers(large, "mean_risk", "risk_lower_quartile", "risk_upper_quartile", PALE) }),
    ],
  );
}

function groupTable(groups) {
  return card(
    "Would a procedure's own model do better?",
    "The c-statistic of each model on the same held-out cases.",
    table(
      [
        ["Procedure group", (row) => sentence(row.cohort)],
        numeric("Cases", (row) => whole(row.case_count)),
        numeric("Own model", (row) => decimal(row.c_statistic, 3)),
        numeric("Universal model", (row) => decimal(row.universal_c_statistic, 3)),
      ],
      groups,
    ),
  );
}

function surgeonTable(surgeons) {
  return card(
    "Do surgeons agree on risk?",
    "Agreement is the share of ratings within one point of the commonest.",
    table(
      [
        ["Scenario", (row) => row.scenario_id],
        numeric("Surgeons", (row) => whole(row.rater_count)),
        numeric("Commonest rating", (row) => whole(row.modal_rating)),
        numeric("Agreement", (row) => percent(row.agreement_rate)),
      ],
      surgeons,
      5,
    ),
  );
}
