const SCORES_AT_FIRST = 4;
const ALERT_RATE = "Alerts per 100 patient-days";

views.set("warning", async (choices) => {
  const everyScore = await load("scores");
  if (!everyScore.length) return callout("There are too few patients, or too few with an event, to show results.");
  const options = (rows, key, text) => distinct(rows, key).toSorted((a, b) => a - b).map((value) => [value, text(value)]);
  const horizon = choices.pick("horizon", "Event within", options(everyScore, "horizon_hours", (hours) => `${hours} hours`));
  const cohorts = everyScore.filter((row) => row.horizon_hours === horizon);
  const cohort = choices.pick("cohort", "Cohort", options(cohorts, "cohort", (name) => (name === "all" ? "All stays" : name.replace(/=$/, "=none").replace("=", ": "))));
  const scores = cohorts.filter((row) => row.cohort === cohort);
  const where = { ward: scores[0].ward };
  const [everyAlert, everyBudget] = await Promise.all([load("alerts", where), load("budgets", where)]);
  if (!everyAlert.length) return [choices.element, callout("No cutoff is reached by enough stays to show."), scoreTable(scores)];

  const snoozes = options(everyAlert, "snooze_hours", (hours) => (hours ? `Muted for ${hours} hours` : "Never muted"));
  where.snooze_hours = choices.pick("snooze", "Repeat alerts", snoozes, snoozes.at(-1)[0]);
  const budgets = options(everyBudget, "alert_budget", (budget) => `${budget} a day per 100 patients`);
  const budget = budgets.length > 0 && choices.pick("budget", "Alerts that staff can answer", budgets, 10);
  const [alerts, best, prevalences] = await Promise.all([
    load("alerts", where),
    ...["budgets", "prevalences"].map((name) => load(name, { ...where, alert_budget: budget })),
  ]);

  // The charts open with the leaders and the score of highest AUROC. The legend has the others.
  const leaders = distinct([...best, ...sorted(scores, (row) => -row.auroc)], "score_id");
  const names = new Map(scores.map((row) => [row.score_id, row.score_name]));
  const scoreId = choices.pick("score", "Show the cutoffs of", [...names], leaders[0]);
  const shown = new Set([scoreId, sorted(scores, (row) => -row.auroc)[0].score_id, ...leaders.slice(0, SCORES_AT_FIRST)]);
  const lines = (rows, x, y, tip) =>
    scores.map(({ score_id, score_name }, index) => {
      const own = rows.filter((row) => row.score_id === score_id && row[x] != null && row[y] != null);
      const style = { ...series(index), name: shortened(score_name, 24), visible: shown.has(score_id) || "legendonly" };
      if (score_id === scoreId && x === "sensitivity") Object.assign(style, cutoffLabels(own));
      else if (own.length > 30) style.marker.maxdisplayed = 12;
      return own.length > 0 && points(own, (row) => row[x], (row) => row[y], tip, style);
    });
  const cutoffName = (row) => `${names.get(row.score_id)} ≥ ${row.cutoff_name}`;
  const tip = (row) => [cutoffName(row), `Sensitivity ${percent(row.sensitivity)}, PPV ${percent(row.ppv)}`, `${decimal(row.nne, 1)} alerts for each event caught`, `${decimal(row.alerts_per_100_patient_days, 1)} alerts per 100 patient-days`];
  const tradeOff = (title, explanation, y, yaxis, ...guides) =>
    figure(title, explanation, {
      traces: [...lines(alerts, "sensitivity", y, tip), ...guides],
      xaxis: { ...PERCENT_AXIS, title: "Sensitivity: events caught", range: [0, 1.02] },
      yaxis,
      height: 420,
    });
  const rateAxis = { ...PERCENT_AXIS, rangemode: "tozero", title: "PPV: alerts that are true" };
  return [
    choices.element,
    best.length > 0 &&
      card(
        `The best cutoff within ${budget} alerts a day per 100 patients`,
        "Each score at the cutoff that catches the most events within the budget, best first. A score with no such cutoff is not listed.",
        table([["Score and cutoff", cutoffName], ...ALERT_COLUMNS], best),
      ),
    pair(
      tradeOff("How many alerts are true", `Each point is a cutoff, labelled for ${names.get(scoreId)}. Higher and further right is better. Select a score in the legend to show or hide it.`, "ppv", rateAxis),
      tradeOff("The work for each event caught", "The number needed to evaluate (NNE) is the alerts that staff answer for each event caught. Lower is better.", "nne", { ...logAxis(pluck(alerts, "nne")), title: "NNE" }),
      tradeOff(
        "The daily workload",
        "Alerts a day for every 100 patients. Lower and further right is better.",
        "alerts_per_100_patient_days",
        { ...logAxis(pluck(alerts, "alerts_per_100_patient_days")), title: ALERT_RATE },
        budget && guide([0, 1], [budget, budget], { name: "Budget", color: GREY, dash: "dot" }),
      ),
      prevalences.length > 0 &&
        figure("On a ward with more or fewer events", "The cutoffs in the table above. Where events are rarer, fewer alerts are true.", {
          traces: lines(prevalences, "prevalence", "ppv", (row) => [names.get(row.score_id), `Prevalence ${percent(row.prevalence)}`, `PPV ${percent(row.ppv)}, NNE ${decimal(row.nne, 1)}`]),
          xaxis: { ...PERCENT_AXIS, rangemode: "tozero", title: "Events per patient-day" },
          yaxis: rateAxis,
          height: 420,
        }),
    ),
    card(
      "Every cutoff",
      ["Highest first. ", MIN_CELL_SIZE > 1 && `A cutoff that fewer than ${MIN_CELL_SIZE} stays reach is left out.`],
      table([["Score and cutoff", cutoffName], ...ALERT_COLUMNS], alerts.filter((row) => row.score_id === scoreId).reverse(), 12),
    ),
    scoreTable(scores),
  ];
});

/** Labels for as many of a score's cutoffs as have room. */
function cutoffLabels(rows) {
  let last = Infinity;
  const text = rows.map(({ sensitivity, cutoff_name }) => {
    if (last - sensitivity < 0.08) return "";
    last = sensitivity;
    return cutoff_name;
  });
  return { mode: "lines+markers+text", text, textposition: "top center" };
}

const ALERT_COLUMNS = [
  numeric("Events caught", (row) => percent(row.sensitivity)),
  numeric(ALERT_RATE, (row) => decimal(row.alerts_per_100_patient_days, 1)),
  numeric("Alerts that are true", (row) => percent(row.ppv)),
  numeric("Alerts for each event caught", (row) => decimal(row.nne, 1)),
  numeric("Median warning, hours", (row) => decimal(row.median_lead_hours, 1)),
];

function scoreTable(scores) {
  return card(
    "What the results rest on",
    "An observation is complete if it has every sign that the score needs. A missing sign scores 0. AUROC says nothing of workload, so do not choose a score by it.",
    table(
      [
        ["Score", (row) => [row.score_name, row.status !== "ok" && aside(sentence(row.status))]],
        numeric("AUROC", (row) => decimal(row.auroc, 3)),
        numeric("Complete", (row) => percent(row.complete_rate)),
        numeric("Stays", (row) => whole(row.encounter_count)),
        numeric("Events", (row) => whole(row.event_count)),
        numeric("Events per patient-day", (row) => percent(row.events_per_patient_day)),
      ],
      scores,
    ),
  );
}
