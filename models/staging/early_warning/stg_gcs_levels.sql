select
    gcs,
    {{ consciousness_rank('consciousness') }} as consciousness
from {{ feed('gcs_levels') }}
