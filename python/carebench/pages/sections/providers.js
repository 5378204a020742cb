views.set("providers", async ({ given }) => {
  const providers = await load("providers");
  const finder = search({
    id: "provider-search",
    label: `Find one of ${counted(providers.length, "provider")}`,
    placeholder: "Name or id",
    items: providers.map((row) => ({ code: row.provider_id, name: row.provider_name })),
    choose: (item) => (location.hash = providerAddress(item.code)),
  });
  const box = h("div", { className: "card screen-only" }, finder);
  const provider = providers.find((row) => row.provider_id === given.id);
  if (!provider) {
    const columns = [["Provider", providerLink], numeric("Id", (row) => row.provider_id)];
    const byName = providers.toSorted((a, b) => a.provider_name.localeCompare(b.provider_name));
    return [given.id && callout("This report has no provider with that id."), box, card("From A to Z", "", table(columns, byName, 10))];
  }

  const where = { provider: provider.provider };
  const [populations, estimates, hospitals, models, payment] = await Promise.all([
    loadPopulations(), load("estimates", where), load("hospitals", where), load("risk_models"), providerPointCards(where),
  ]);
  const populationOf = (row) => populations[row?.population ?? 0];
  const outcomes = keyed(models, "outcome_id");
  const measure = (row) => {
    const population = populationOf(row);
    const peers = population.peer_group === "all" ? "" : ` · ${peerName(population)}`;
    return [populationLink(population, { provider: provider.provider_id }), aside(`${periodName(population)} · ${population.direction} is better${peers}`), fitFlag(population)];
  };
  const outcome = (row) => [
    link(outcomes.get(row.outcome_id).outcome_name, "surgical", { outcome: row.outcome_id, period: row.period }),
    aside(yearName(row.period)),
  ];
  return [
    box,
    h("div", {}, h("h2", { id: "provider-name" }, provider.provider_name), note(`Id ${provider.provider_id}`)),
    estimates.length + hospitals.length + payment.length > 0
      ? providerVerdict(estimates, populationOf, hospitals, outcomes)
      : callout("This provider's results are withheld to protect small cells."),
    estimates.length > 0 &&
      card(
        "Measures",
        `${ESTIMATE_NOTE} Follow a measure to see this provider among its peers.`,
        table([["Measure", measure], numeric("Benchmark", (row) => percent(populationOf(row).benchmark)), ...resultColumns(estimates, populationOf)], estimates, 60),
      ),
    payment,
    hospitals.length > 0 &&
      card("Surgical outcomes", ODDS_RATIO_NOTE, table([["Outcome", outcome], ...hospitalColumns(hospitals)], sorted(hospitals, (row) => (row.period === "all" ? -Infinity : -row.period) || 0), outcomes.size)),
  ];
});

function providerVerdict(estimates, populationOf, hospitals, outcomes) {
  const overall = estimates.filter((row) => populationOf(row).peer_group === "all");
  const latest = [...Map.groupBy(overall, (row) => row.measure).values()].map(([first]) => first);
  const judged = latest.filter((row) => row.is_top != null);
  const behind = latest.filter((row) => row.outlier === -1 && !row.is_implausible);
  const named = (outlier, word) => {
    const rows = hospitals.filter((row) => row.period === "all" && row.outlier === outlier);
    return rows.length > 0 && `Clearly ${word} than its case mix predicts on: ${rows.map((row) => outcomes.get(row.outcome_id).outcome_name).join(", ")}. `;
  };
  return lead(
    judged.length > 0 && `In its latest results, it is among the ${bestShare(populationOf().top_percentile)} of all providers on ${judged.filter((row) => row.is_top).length || "none"} of ${counted(judged.length, "ranked measure")}. `,
    behind.length > 0 && `It is far worse than its peers on ${counted(behind.length, "measure")}, marked below. `,
    named("high", "worse"),
    named("low", "better"),
  );
}
