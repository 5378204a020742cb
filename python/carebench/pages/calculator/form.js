const BODY_SIZES = [
  { predictor_id: "height_cm", predictor_name: "Height in cm", minimum: 90, maximum: 250 },
  { predictor_id: "weight_kg", predictor_name: "Weight in kg", minimum: 20, maximum: 500 },
];

const form = document.getElementById("factors");
const controls = new Map();

const predictorName = (term) => term.predictor_name ?? sentence(term.predictor_id);
const levelName = ({ level }) => (level === "sirs" ? "SIRS" : sentence(level));

/** The `[value, text]` pairs of a predictor with few values, or nothing for a measurement. */
function optionsOf(terms) {
  const [{ predictor_type: type, minimum, maximum }] = terms;
  if (type === "category" || type === "yes_no") return terms.map((term, place) => [place, levelName(term)]);
  if (type === "integer" && minimum != null && maximum != null && maximum - minimum < 10) {
    return Array.from({ length: maximum - minimum + 1 }, (_, step) => [minimum + step, minimum + step]);
  }
}

function addControl(predictor, options) {
  const id = `factor-${predictor.predictor_id}`;
  const isNeeded = model.predictors.flat().some((term) => term.predictor_id === predictor.predictor_id && model.outcomes.some((outcome) => outcome.withheld.includes(term.term)));
  const blank = isNeeded ? "Needed" : "Unknown";
  const input = options
    ? h("select", { id }, [["", blank], ...options].map(([value, text]) => h("option", { value }, text)))
    : h("input", { id, placeholder: blank, inputMode: predictor.minimum >= 0 ? "decimal" : "text", spellcheck: false });
  const error = h("span", { className: "worse" });
  controls.set(predictor.predictor_id, { predictor, input, error, blank });
  form.append(field(predictorName(predictor), input, error));
}

const TYPE_ORDER = ["number", "integer", "category", "yes_no"];

for (const terms of sorted(model.predictors, ([term]) => TYPE_ORDER.indexOf(term.predictor_type))) {
  const isAsked = ({ predictor_id }) => model.predictors.some(([term]) => term.predictor_id === predictor_id);
  if (terms[0].predictor_id === "bmi" && !BODY_SIZES.some(isAsked)) BODY_SIZES.forEach((size) => addControl(size));
  addControl(terms[0], optionsOf(terms));
}

/** The number typed, or a message. A decimal comma is read, unless it could separate thousands. */
function readNumber(text, { predictor_type, minimum, maximum }) {
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text)) return { message: "Leave out the comma, or use a decimal point." };
  const value = /^-?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  const isWhole = predictor_type === "integer";
  if (value >= (minimum ?? -Infinity) && value <= (maximum ?? Infinity) && (!isWhole || Number.isInteger(value))) return { value };
  const limits = [minimum != null && ` from ${minimum}`, maximum != null && ` up to ${maximum}`];
  return { message: `Enter a ${isWhole ? "whole " : ""}number${nodes(limits).join("")}.` };
}

/** The answers, or nothing while any is invalid. As in a build, a given BMI beats a derived one. */
function readAnswers() {
  const answers = new Map();
  let isValid = true;
  for (const [id, { predictor, input, error, blank }] of controls) {
    let text = input.value.trim();
    if (id === "bmi") {
      const bmi = answers.get("weight_kg") / (answers.get("height_cm") / 100) ** 2;
      input.placeholder = bmi ? decimal(bmi, 1) : blank;
      text ||= bmi ? bmi.toFixed(6) : "";
    }
    const { value, message = "" } = text ? readNumber(text, predictor) : {};
    if (value !== undefined) answers.set(id, value);
    error.textContent = message;
    input.ariaInvalid = Boolean(message);
    isValid &&= !message;
  }
  return isValid ? answers : undefined;
}

function answerNo() {
  for (const { predictor, input } of controls.values()) if (predictor.predictor_type === "yes_no") input.value ||= "0";
}

function answerText(id, answers) {
  const { input } = controls.get(id);
  if (!answers.has(id)) return "Unknown";
  return input.selectedOptions?.[0].text ?? (input.value.trim() || input.placeholder);
}
