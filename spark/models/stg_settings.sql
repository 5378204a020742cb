{{ config(materialized='view') }}

select * from {{ target.schema }}_work.intake_settings  -- noqa: AM04
