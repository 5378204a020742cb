select
    feed,
    file_name,
    column_name,
    rule,
    action,
    row_count
from {{ intake_table('issues') }}
order by feed, file_name, action, rule, column_name
