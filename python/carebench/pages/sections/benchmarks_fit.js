const CHECKS = {
  spread: "the spread of the rates",
  skew: "their lopsidedness",
  tails: "the extreme rates",
  share_at_0: "the providers at 0%",
  share_at_100: "the providers at 100%",
  volume: "the link between size and performance",
};

function poorFitWarning({ failed_checks: failed, advice }) {
  const reason = failed ? `It does not reproduce ${listed(failed.map((name) => CHECKS[name]))}. ` : "Some providers report rates that are implausible. ";
  return h(
    "div",
    { className: "callout" },
    h("p", {}, h("strong", {}, "The model fits these data poorly. "), reason, "The PM and Histogram benchmarks, the estimated rates and the ranks may be off."),
    note("For the analyst: ", advice),
  );
}

function modelTable(models) {
  const checks = ({ failed_checks: failed, status }) => (failed == null ? sentence(status) : failed ? `Fails on ${spaced(failed)}` : "Passes");
  return models.length > 1 &&
    card(
      "Does the choice of model matter?",
      "The Histogram benchmark under other assumptions, and how many providers would then get another verdict.",
      table(
        [
          ["Model", (row) => [sentence(row.model), !row.is_other && aside("Used in this report")]],
          numeric("Benchmark", (row) => percent(row.benchmark)),
          numeric("95% interval", (row) => span(percent, row.benchmark_lower, row.benchmark_upper)),
          numeric("Verdicts changed", (row) => (row.is_other ? whole(row.changed_count) : NONE)),
          ["Checks of fit", checks],
        ],
        models,
      ),
    );
}
