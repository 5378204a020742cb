const HELD_OUT = {
  split_column: "the cases marked for validation",
  latest_year: "the latest year's cases",
  patient_hash: "a quarter of the patients",
};

/** How the surgical models did out of sample. Both pages show it. */
function performanceCard(models) {
  const fitted = (cell) => (row) => (row.status === "ok" ? cell(row) : NONE);
  return card(
    "How the models did on cases they had not seen",
    `Tested on ${HELD_OUT[models[0].split_by]}. The c-statistic is 0.5 for chance and 1 for perfect ranking. ` +
      "A Brier score should be under its null value. A slope under 1 means that risks are too extreme, and an intercept over 0 that they run low.",
    table(
      [
        ["Outcome", (row) => [row.outcome_name, row.status !== "ok" && aside(`No model: ${spaced(row.status)}`)]],
        numeric("c‑statistic", fitted((row) => decimal(row.c_statistic, 3))),
        numeric("Calibration slope", fitted((row) => decimal(row.calibration_slope))),
        numeric("Calibration intercept", fitted((row) => decimal(row.calibration_intercept))),
        numeric("Brier score", fitted((row) => decimal(row.brier_score, 4))),
        numeric("Null Brier score", fitted((row) => decimal(row.null_brier_score, 4))),
        numeric("Events", fitted((row) => `${whole(row.event_count)} in ${counted(row.case_count, "case")}`)),
      ],
      models,
    ),
  );
}
