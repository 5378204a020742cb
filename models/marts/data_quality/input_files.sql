select
    feed,
    file_name,
    sha256,
    read_count,
    kept_count,
    skipped_count,
    rejected_count
from {{ intake_table('file_counts') }}
order by feed, file_name
