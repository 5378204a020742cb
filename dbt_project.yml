name: carebench
profile: carebench
require-dbt-version: ">=1.12.0"

test-paths: [tests/dbt]
# Intake reads seeds/ itself, so that users' rows can replace shipped ones under the same rules.
seed-paths: []

flags:
  send_anonymous_usage_stats: false
  skip_nodes_if_on_run_start_fails: true

on-run-start: "{{ carebench.start_build() }}"
on-run-end: "{{ carebench.finish_build(results) }}"

models:
  carebench:
    +materialized: table
    # Inside another project, names such as `providers` must not replace that project's tables.
    +schema: "{{ (none if target.profile_name == 'carebench' else 'carebench') | as_native }}"
    staging:
      +materialized: view
    marts:
      +contract:
        enforced: true
