views.set("quality", async () => {
  const [files, issues, fits, adjustments] = await Promise.all(
    ["files", "issues", "fits", "adjustments"].map((name) => load(name)),
  );
  const file = ["File", (row) => [row.file_name, row.feed !== "none" && aside(spaced(row.feed))]];
  const action = ({ action }) => h("span", { className: action === "rejected" ? "worse" : "" }, sentence(action));
  const total = (name) => numeric(sentence(name), (row) => whole(row[`${name}_count`]));
  return [
    issues.length > 0 &&
      card(
        "What was not kept, and why",
        "A rejected row breaks a rule, and should be corrected at its source. A blanked value was impossible " +
          "or unknown, and the rest of its row was kept. A skipped row is not data for this job, and is no error.",
        table(
          [
            ["Cause", (row) => [sentence(row.rule), row.column_name && aside(row.column_name)]],
            ["Action", action],
            numeric("Rows", (row) => (row.action === "ignored" ? NONE : whole(row.row_count))),
            file,
          ],
          issues.toSorted((a, b) => (a.urgency ?? 9) - (b.urgency ?? 9) || b.row_count - a.row_count),
          15,
        ),
      ),
    card(
      "What was read",
      "Every row is accounted for: read equals kept plus skipped plus rejected.",
      table([file, ...["read", "kept", "skipped", "rejected"].map(total)], sorted(files, (row) => -row.rejected_count), 15),
    ),
    adjustments.length > 0 &&
      card(
        "Adjustments for early warning",
        "Kept rows that the evaluation then left out, merged, closed or cut.",
        table(
          [
            ["Cause", (row) => [sentence(row.reason), row.horizon_hours && aside(`${row.horizon_hours} hours ahead`)]],
            ["Action", action],
            numeric("Rows", (row) => whole(row.row_count)),
            ["Feed", (row) => spaced(row.feed)],
          ],
          adjustments,
        ),
      ),
    fits.length > 0 &&
      card(
        "Model fits",
        "A model that could not be fitted gives no estimate, and stops nothing else. One that fits poorly gives estimates, which are marked.",
        table(
          [
            ["Subject", (row) => sentence(row.subject)],
            ["Result", (row) => (row.status === "ok" ? "Fitted" : sentence(row.status))],
            numeric("Models", (row) => whole(row.fits)),
          ],
          fits,
        ),
      ),
  ];
});
