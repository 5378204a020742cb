select
    stay_key,
    elapsed_ms,
    {%- for key, bands in banded_scores() %}
        cast({{ total_points(bands) }} as smallint) as score_{{ key }},
        {{ is_triggered(bands) }} as is_triggered_{{ key }},
        {{ has_every_sign(bands) }} as is_complete_{{ key }},
    {%- endfor %}
    row_count,
    has_differing_values
from {{ ref('int_early_warning__signs') }}
