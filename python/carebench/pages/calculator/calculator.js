const part = (id) => document.getElementById(id);
const fill = (id, ...content) => part(id).replaceChildren(...nodes(content));

const commonestFirst = sorted(await load("procedures"), (row) => -row.case_count);
let chosen;

function update() {
  const answers = readAnswers();
  const score = Number(part("adjustment").querySelector(":checked").value);
  const heading = () => chosen && [h("strong", {}, chosen.name), " ", aside(chosen.hint)];
  fill("procedure", heading());
  part("procedure").hidden = !chosen;
  fill(
    "results",
    chosen && h("p", { className: "print-only" }, heading()),
    !chosen ? note("Choose a procedure to see its risks.")
    : !answers ? callout("Correct the marked answers to see the risks.")
    : riskResults(chosen.risks, answers, score),
  );
  const answer = ([id, { predictor }]) => h("li", {}, `${predictorName(predictor)}: `, h("strong", {}, answerText(id, answers)));
  fill("answers", answers && [h("h3", {}, "The answers that these risks rest on"), h("ul", {}, [...controls].map(answer))]);
  part("adjustment").hidden = part("print").disabled = !part("results").querySelector(".risk");
}

function procedureItem({ procedure, procedure_code: code, procedure_description: description, case_count: cases }) {
  const name = description ?? code;
  const size = cases == null ? `under ${MIN_CELL_SIZE} cases` : counted(cases, "case");
  return { procedure, code, name, hint: folded(name) === folded(code) ? size : `${code} · ${size}` };
}

async function choose(item) {
  chosen = { ...item, risks: keyed(await load("procedure_risks", { procedure: item.procedure }), "outcome_id") };
  update();
}

form.oninput = part("adjustment").oninput = update;
form.onsubmit = (event) => event.preventDefault();
part("print").onclick = () => print();
part("answer-no").hidden = !model.predictors.some(([term]) => term.predictor_type === "yes_no");
part("answer-no").onclick = () => {
  answerNo();
  update();
};
part("reset").onclick = () => {
  chosen = undefined;
  form.reset();
  part("adjustment").querySelector("input").checked = true;
  update();
  part("procedure-search").focus();
};

fill("finder", search({ id: "procedure-search", label: "Search by code or words", placeholder: "Code or words", items: commonestFirst.map(procedureItem), choose }));
fill("performance", performanceCard(model.outcomes));
update();
