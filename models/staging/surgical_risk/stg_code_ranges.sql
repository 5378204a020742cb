select
    first_code,
    last_code,
    range_id
from {{ feed('code_ranges') }}
