-- depends_on: {{ ref('intake_gate') }}
select
    build_id,
    built_at,
    version,
    format_version,
    libraries,
    is_demo,
    settings
from build.run
