const SCORES = {
  text_svm: "Words (SVM)",
  cpt_svm: "Code number (SVM)",
  cpt_ranges: "Code range",
  rvu: "Work RVU",
  code: "Code's own cases",
  code_and_words: "Cases and words",
  code_and_pieces: "Cases and word pieces",
  model: "Patient model",
  model_with_text: "Model with words",
  model_with_labs: "Model with labs",
  model_with_labs_and_text: "Model, labs and words",
};
const WORDS_AT_EACH_END = 12;

const scoreName = (method) => SCORES[method] ?? sentence(method);

views.set("procedures", async (choices) => {
  const performance = await load("complexity");
  const where = { outcome_id: choices.pick("outcome", "Outcome", outcomeOptions(performance), commonestOutcome(performance)) };
  const [scores, words, comparisons, spread] = await Promise.all([
    ...["complexity", "words", "comparisons"].map((name) => load(name, where)),
    load("word_spread"),
  ]);
  return [
    choices.element,
    pair(words.length > 0 && wordFigure(words), aucFigure(scores)),
    spread.length > 0 && spreadFigure(spread),
    comparisons.length > 0 && comparisonTable(comparisons),
  ];
});

function wordFigure(words) {
  const ranked = sorted(words, (row) => -row.weight);
  const rows = ranked.filter((_, index) => index < WORDS_AT_EACH_END || index >= ranked.length - WORDS_AT_EACH_END);
  const tip = (row) => [row.word, `Weight ${decimal(row.weight)}`, `In ${counted(row.procedure_count, "procedure")}`];
  const marker = { color: rows.map((row) => (row.weight > 0 ? RED : BLUE)) };
  return figure(
    "The words that move risk most",
    "A procedure's score is the sum of its words' weights. One over 0 goes with more risk, but need not cause it. Words that rest on few patients are left out.",
    {
      traces: [{ ...points(rows, (row) => row.weight, (_, index) => index, tip, { marker }), type: "bar", orientation: "h" }],
      xaxis: { title: "Weight", zeroline: true, zerolinecolor: INK },
      yaxis: { ...labelAxis(pluck(rows, "word")), showgrid: false },
      height: 500,
    },
  );
}

function aucFigure(scores) {
  const rows = sorted(scores, (row) => -row.auc);
  const tip = (row) => [scoreName(row.method), `AUC ${decimal(row.auc, 3)} (${span(decimal, row.auc_lower, row.auc_upper)})`];
  return figure(
    "How well each score ranks patients",
    "The area under the ROC curve on held-out cases, with its 95% interval. Chance is 0.5. The models add the patient's own risk factors.",
    {
      traces: [
        guide([0.5, 0.5], [-0.5, rows.length - 0.5], { color: GREY, dash: "dash" }),
        points(rows, (row) => row.auc, (_, index) => index, tip, {
          mode: "markers+text", text: rows.map((row) => decimal(row.auc, 3)), textposition: "top center",
          marker: { color: BLUE, size: 9 }, error_x: whiskers(rows, "auc", "auc_lower", "auc_upper"),
        }),
      ],
      xaxis: { title: "AUC" },
      yaxis: labelAxis(rows.map((row) => scoreName(row.method))),
      height: 500,
    },
  );
}

function spreadFigure(rows) {
  const words = distinct(rows, "word");
  const isNumbered = rows.every((row) => row.code_number != null);
  const tip = (row) => [row.procedure_code, row.procedure_description];
  const marker = { color: BLUE, symbol: "line-ns-open", size: 13, line: { width: 1.5 } };
  return figure(
    "How the commonest words spread over the codes",
    "Each mark is a procedure that has the word. A word that spans the list carries what is learned in one specialty over to rare codes in another.",
    {
      traces: [points(rows, (row) => (isNumbered ? row.code_number : row.place), (row) => words.indexOf(row.word), tip, { marker })],
      xaxis: { title: isNumbered ? "Code" : "Codes, in sorted order", tickformat: "d", showgrid: false },
      yaxis: labelAxis(words),
      height: 70 + 26 * words.length,
    },
  );
}

function comparisonTable(comparisons) {
  const places = (value) => decimal(value, 3);
  return card(
    "Is the difference real?",
    "Each pair is compared on the same held-out cases, by DeLong's test. An interval that includes 0 leaves it open.",
    table(
      [
        ["Score", (row) => [scoreName(row.method), aside(`against ${scoreName(row.baseline_method).replace(/^./, (first) => first.toLowerCase())}`)]],
        numeric("Gain in AUC", (row) => places(row.auc_difference)),
        numeric("95% interval", (row) => span(places, row.auc_difference_lower, row.auc_difference_upper)),
        numeric("p", (row) => (row.delong_p != null && row.delong_p < 0.001 ? "< 0.001" : places(row.delong_p))),
      ],
      sorted(comparisons, (row) => Object.keys(SCORES).indexOf(row.method)),
    ),
  );
}
