models:
  - name: providers
    description: >
      One row for each provider that any feed names, with a text column for each attribute in the
      `providers` feed.
    config:
      contract:
        enforced: false  # The attributes depend on the input.
    columns:
      - {name: provider_id, data_type: varchar, description: The provider's id., data_tests: [unique]}
      - {name: provider_name, data_type: varchar, description: "The provider's name, or its id if it has none."}

  - name: measures
    description: One row for each measure that has data.
    columns:
      - {name: measure_id, data_type: varchar, description: The measure's id., data_tests: [unique]}
      - {name: measure_name, data_type: varchar, description: "The measure's name, or its id if it has none."}
      - {name: direction, data_type: varchar, description: "`higher` or `lower`: which way is better."}
      - {name: unit, data_type: varchar, description: What the measure reports.}
