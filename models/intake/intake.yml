models:
  - name: intake_inputs
    description: One row for each feed or seed that a host project supplies as a model of its own.
  - name: intake_notices
    description: >
      Reads every feed into the `intake` schema. Its own rows are the messages for the user:
      warnings, and the problems that stop the build.
  - name: intake_expectations
    description: One row for each Great Expectations check on a feed, with its verdict.
  - name: intake_gate
    description: >
      Fails, with the messages, if a file cannot be used or an expectation is not met. Everything
      that reads a feed depends on it, so `dbt run` is gated as `dbt build` is.
