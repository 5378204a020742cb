const BASES = {
  few_cases: "rest on few cases of this procedure, and lean toward the average procedure",
  few_cases_and_words: "rest on few cases of this procedure, and lean on the words of its description",
  words: "rest on the words of this procedure's description, as the data have no case of it",
  average: "are those of an average procedure, as the data have no case of this one",
  as_new_words: `are a rough guide, from the words of this procedure's description. Under ${MIN_CELL_SIZE} patients had it, and their outcomes are left out for their privacy`,
  as_new_average: `are a rough guide, for an average procedure. Under ${MIN_CELL_SIZE} patients had this one, and their outcomes are left out for their privacy`,
};
const ADJUSTMENTS = { 2: "somewhat", 3: "significantly" };
const SCALES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];
const ABOUT_AVERAGE = 0.1;

const riskText = (risk) => (risk < 0.001 ? "under 0.1%" : risk > 0.99 ? "over 99%" : `${decimal(100 * risk, 1)}%`);

function frequency(risk) {
  if (risk < 0.001) return "Fewer than 1 in 1,000";
  if (risk > 0.99) return "More than 99 in 100";
  return risk < 0.0095 ? `About ${whole(1000 * risk)} in 1,000` : `About ${whole(100 * risk)} in 100`;
}

function comparison(risk, average) {
  if (riskText(risk) === riskText(average) || Math.abs(risk / average - 1) <= ABOUT_AVERAGE) return aside("About average");
  return risk > average ? h("span", { className: "worse" }, "▲ Above average") : h("span", { className: "better" }, "▼ Below average");
}

function riskRow({ outcome, risk, procedure }, scale) {
  const [bar, mark] = [h("span"), h("i")];
  bar.style.width = `${(100 * risk) / scale}%`;
  mark.style.left = `${(100 * procedure.mean_risk) / scale}%`;
  return h(
    "div",
    { className: "risk", id: `risk-${outcome.outcome_id}` },
    h("h3", {}, outcome.outcome_name),
    h("data", { value: risk }, riskText(risk)),
    h("div", { className: "bar", ariaHidden: true }, bar, mark),
    aside(`${frequency(risk)}. `, h("span", {}, `Average patient: ${riskText(procedure.mean_risk)}`)),
    comparison(risk, procedure.mean_risk),
  );
}

function estimate(outcome, procedure, answers, values, score) {
  if (outcome.status !== "ok") return { outcome, lack: `No model could be fitted (${spaced(outcome.status)}).` };
  if (!procedure) {
    return { outcome, lack: `What is known of this procedure rests on fewer than ${MIN_CELL_SIZE} patients, and could reveal their outcomes.` };
  }
  const { asked, rare } = Object.groupBy(blockingTerms(outcome, answers), (term) => (answers.has(term.predictor_id) ? "rare" : "asked"));
  if (rare) return { outcome, lack: `Fewer than ${MIN_CELL_SIZE} patients in the data share this answer: ${listed(rare.map(predictorName))}.` };
  if (asked) return { outcome, lack: `Please answer: ${listed(asked.map(predictorName))}.` };
  return { outcome, procedure, risk: adjustedRisk(predictedRisk(outcome, values, procedure), procedure, score) };
}

/** One message for each distinct reason, naming the outcomes that it holds for unless it is all. */
function byReason(results, reasonOf, total, write) {
  return [...Map.groupBy(results.filter(reasonOf), reasonOf)].map(([reason, some]) =>
    write(reason, some.length === total ? "" : ` for ${listed(some.map(({ outcome }) => `“${outcome.outcome_name}”`))}`),
  );
}

function cautions(shown, answers, score) {
  const unseen = model.predictors.flat().filter((term) => term.status === "no_variation" && answers.has(term.predictor_id) && isInClass(term, answers.get(term.predictor_id)));
  return [
    byReason(shown, ({ procedure }) => BASES[procedure.basis], shown.length, (basis, which) => callout(`The estimates${which} ${basis}.`)),
    byReason(shown, ({ outcome }) => outcome.weakness, shown.length, (reason, which) => callout(`The model${which} ${reason}.`)),
    unseen.length > 0 && callout(`The data cannot show the effect of this answer, so the risks ignore it: ${listed(unseen.map(predictorName))}.`),
    answers.get("age") < 18 && callout("The models were fitted on adults, and do not describe a child."),
    score > 1 && callout(`The surgeon judges the risk ${ADJUSTMENTS[score]} higher than estimated (adjustment score ${score}). The figures include that.`),
  ];
}

/** `procedureRisks` has a row for each outcome that the page may give for the chosen procedure. */
function riskResults(procedureRisks, answers, score) {
  const values = termValues(answers);
  const results = model.outcomes.map((outcome) => estimate(outcome, procedureRisks.get(outcome.outcome_id), answers, values, score));
  const shown = results.filter((result) => !result.lack);
  const lacks = byReason(results, (result) => result.lack, results.length, (lack, which) => callout(h("strong", {}, `No estimate${which}. `), lack));
  if (!shown.length) return lacks;
  const highest = Math.max(...shown.flatMap(({ risk, procedure }) => [risk, procedure.mean_risk]));
  const scale = SCALES.find((end) => end >= highest);
  const unknownCount = model.predictors.filter(([term]) => !answers.has(term.predictor_id)).length;
  const ranking = shown.map(({ outcome }) => outcome.c_statistic).filter(Boolean);
  const ends = new Set([Math.min(...ranking), Math.max(...ranking)].map((value) => `${whole(100 * value)}%`));
  return [
    cautions(shown, answers, score),
    note(
      `Bars run from 0 to ${whole(100 * scale)}%. The black mark is the average patient who has this procedure. `,
      unknownCount > 0 && h("strong", {}, `${unknownCount} of ${counted(model.predictors.length, "risk factor")} unknown.`),
    ),
    h("div", { className: "risks" }, shown.map((result) => riskRow(result, scale))),
    lacks,
    ranking.length > 0 && note(`In tests on other patients, the models ranked one who had the outcome above one who did not ${[...ends].join(" to ")} of the time.`),
  ];
}
