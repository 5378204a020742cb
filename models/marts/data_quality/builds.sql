-- depends_on: {{ ref('intake_gate') }}
select
    build_id,
    built_at,
    version,
    is_demo,
    settings
from build.run
