select
    outcome_id,
    coalesce(outcome_name, outcome_id) as outcome_name,
    row_number() over (order by outcome_id) as position  -- noqa: RF04
from {{ feed('outcomes') }}
