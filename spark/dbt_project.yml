# The early warning subject on Spark, which `carebench spark` runs. The models are the main project's.
name: carebench
profile: carebench
require-dbt-version: ">=1.12.0"

model-paths:
  - models
  - ../models/staging/early_warning
  - ../models/intermediate/early_warning
  - ../models/marts/early_warning
macro-paths: [macros, ../macros, ../tests/dbt/generic]

flags:
  send_anonymous_usage_stats: false

models:
  carebench:
    +materialized: table
    stg_deterioration_events: &view {+materialized: view}
    stg_encounters: *view
    stg_external_scores: *view
    stg_gcs_levels: *view
    stg_score_bands: *view
    stg_vitals: *view
