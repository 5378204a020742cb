models:
  - name: stg_settings
    description: One row, with a checked and typed column for each setting.
  - name: stg_providers
    description: One row for each provider in the `providers` feed.
