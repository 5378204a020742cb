{# Spark's spelling of each macro in the main project's `early_warning/engine.sql`. #}

{% macro spark__epoch_ms(moment) -%}
    unix_millis(cast({{ moment }} as timestamp))
{%- endmacro %}

{% macro spark__from_epoch_ms(milliseconds) -%}
    timestamp_millis({{ milliseconds }})
{%- endmacro %}

{% macro spark__last_known(value) -%}
    last_value({{ value }}) ignore nulls
{%- endmacro %}

{% macro spark__each(items) -%}
    explode({{ items }})
{%- endmacro %}

{% macro spark__integers(first, last) -%}
    sequence({{ first }}, {{ last }})
{%- endmacro %}

{% macro spark__array_map(items, expression) -%}
    transform({{ items }}, item -> {{ expression }})
{%- endmacro %}

{% macro spark__array_where(items, condition) -%}
    filter({{ items }}, item -> {{ condition }})
{%- endmacro %}

{% macro spark__array_fold(items, initial, expression) -%}
    aggregate({{ items }}, {{ initial }}, (state, item) -> {{ expression }})
{%- endmacro %}

{% macro spark__array_is_empty(items) -%}
    size({{ items }}) = 0
{%- endmacro %}

{% macro spark__array_max(items) -%}
    array_max({{ items }})
{%- endmacro %}

{% macro spark__array_min(items) -%}
    array_min({{ items }})
{%- endmacro %}

{# Spark has no as-of join, so each cutoff becomes a range that ends at the next one. #}
{% macro spark__join_highest_cutoff(scores, cutoffs) -%}
    inner join (
        select *, lead(cutoff) over (partition by score_key order by cutoff) as next_cutoff
        from {{ cutoffs }}
    ) as {{ cutoffs }}
        on {{ scores }}.score_key = {{ cutoffs }}.score_key
        and {{ scores }}.score >= {{ cutoffs }}.cutoff
        and coalesce({{ scores }}.score < {{ cutoffs }}.next_cutoff, true)
{%- endmacro %}
