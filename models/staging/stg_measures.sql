select
    measure_id,
    coalesce(measure_name, measure_id) as measure_name,
    direction,
    unit
from {{ feed('measures') }}
