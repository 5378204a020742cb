// Applies the published model, as docs/marts/surgical_risk.md describes. A predictor is the list
// of its terms. `answers` maps its id to a number, which for a category is the level's place.

const model = JSON.parse(document.getElementById("model").textContent);

const isInClass = (term, value) => value >= (term.lower_bound ?? -Infinity) && value < (term.upper_bound ?? Infinity);

/** The x for which `matrix` x = `vector`. The matrix is positive definite, so needs no pivoting. */
function solve(matrix, vector) {
  const rows = matrix.map((row, index) => [...row, vector[index]]);
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[index] / pivot[index];
      for (const column of row.keys()) row[column] -= factor * pivot[column];
    }
  }
  return rows.map((row, index) => row.at(-1) / row[index]);
}

/** Every term's value. Those of an unanswered predictor are imputed by Buck's method. */
function termValues(answers) {
  const terms = model.predictors.flat();
  const values = new Map();
  for (const term of terms.filter((term) => answers.has(term.predictor_id))) {
    const value = answers.get(term.predictor_id);
    values.set(term.term, term.level === null ? value : Number(isInClass(term, value)));
  }
  const { known = [], missing = [] } = Object.groupBy(
    terms.filter((term) => term.status === "ok"),
    (term) => (values.has(term.term) ? "known" : "missing"),
  );
  const covariances = (term) => known.map((other) => model.covariances[term.term][other.term]);
  const weights = solve(known.map(covariances), known.map((term) => values.get(term.term) - term.mean));
  for (const term of missing) {
    const fitted = covariances(term).reduce((sum, value, index) => sum + value * weights[index], term.mean);
    values.set(term.term, term.level === null ? fitted : Math.min(1, Math.max(0, fitted)));
  }
  return values;
}

/** The terms that this patient's risk needs, but whose coefficients the page withholds. */
function blockingTerms(outcome, answers) {
  return model.predictors
    .flat()
    .filter((term) => outcome.withheld.includes(term.term))
    .filter((term) => !answers.has(term.predictor_id) || isInClass(term, answers.get(term.predictor_id)));
}

function predictedRisk({ estimates }, values, procedure) {
  let logit = estimates.intercept + (estimates.linear_risk ?? 0) * procedure.linear_risk;
  for (const [term, value] of values) logit += (estimates[term] ?? 0) * value;
  return 1 / (1 + Math.exp(-logit));
}

/** Scores 2 and 3 raise a risk to the procedure's mean plus one and two SDs. */
function adjustedRisk(risk, { mean_risk, risk_sd }, score) {
  return score === 1 ? risk : Math.max(risk, Math.min(1, mean_risk + (score - 1) * risk_sd));
}
