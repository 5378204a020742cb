{#
    The SQL that differs between engines. The defaults are DuckDB's, and Spark's are in
    `spark/macros/engine.sql`.
#}

{# A timestamp as milliseconds since 1970. #}
{% macro epoch_ms(moment) -%}
    {{ adapter.dispatch('epoch_ms', 'carebench')(moment) }}
{%- endmacro %}

{% macro default__epoch_ms(moment) -%}
    epoch_ms(cast({{ moment }} as timestamp))
{%- endmacro %}


{% macro from_epoch_ms(milliseconds) -%}
    {{ adapter.dispatch('from_epoch_ms', 'carebench')(milliseconds) }}
{%- endmacro %}

{% macro default__from_epoch_ms(milliseconds) -%}
    make_timestamp_ms({{ milliseconds }})
{%- endmacro %}


{# The window function that gives the last value that is not NULL. #}
{% macro last_known(value) -%}
    {{ adapter.dispatch('last_known', 'carebench')(value) }}
{%- endmacro %}

{% macro default__last_known(value) -%}
    last_value({{ value }} ignore nulls)
{%- endmacro %}


{# In a select list, a row for each item of an array. #}
{% macro each(items) -%}
    {{ adapter.dispatch('each', 'carebench')(items) }}
{%- endmacro %}

{% macro default__each(items) -%}
    unnest({{ items }})
{%- endmacro %}


{# The array of whole numbers from `first` to `last`. #}
{% macro integers(first, last) -%}
    {{ adapter.dispatch('integers', 'carebench')(first, last) }}
{%- endmacro %}

{% macro default__integers(first, last) -%}
    generate_series({{ first }}, {{ last }})
{%- endmacro %}


{# An array of `expression` for each `item` of `items`. #}
{% macro array_map(items, expression) -%}
    {{ adapter.dispatch('array_map', 'carebench')(items, expression) }}
{%- endmacro %}

{% macro default__array_map(items, expression) -%}
    list_transform({{ items }}, lambda item: {{ expression }})
{%- endmacro %}


{# The items for which `condition`, over `item`, is true. #}
{% macro array_where(items, condition) -%}
    {{ adapter.dispatch('array_where', 'carebench')(items, condition) }}
{%- endmacro %}

{% macro default__array_where(items, condition) -%}
    list_filter({{ items }}, lambda item: {{ condition }})
{%- endmacro %}


{# Starts `state` at `initial`, and replaces it with `expression` for each `item` in turn. #}
{% macro array_fold(items, initial, expression) -%}
    {{ adapter.dispatch('array_fold', 'carebench')(items, initial, expression) }}
{%- endmacro %}

{% macro default__array_fold(items, initial, expression) -%}
    list_reduce({{ items }}, lambda state, item: {{ expression }}, {{ initial }})
{%- endmacro %}


{% macro array_is_empty(items) -%}
    {{ adapter.dispatch('array_is_empty', 'carebench')(items) }}
{%- endmacro %}

{% macro default__array_is_empty(items) -%}
    len({{ items }}) = 0
{%- endmacro %}


{% macro array_max(items) -%}
    {{ adapter.dispatch('array_max', 'carebench')(items) }}
{%- endmacro %}

{% macro default__array_max(items) -%}
    list_max({{ items }})
{%- endmacro %}


{% macro array_min(items) -%}
    {{ adapter.dispatch('array_min', 'carebench')(items) }}
{%- endmacro %}

{% macro default__array_min(items) -%}
    list_min({{ items }})
{%- endmacro %}


{# Joins each row of `scores` to the highest of its score's `cutoffs` that it reaches. #}
{% macro join_highest_cutoff(scores, cutoffs) -%}
    {{ adapter.dispatch('join_highest_cutoff', 'carebench')(scores, cutoffs) }}
{%- endmacro %}

{% macro default__join_highest_cutoff(scores, cutoffs) -%}
    asof join {{ cutoffs }} on {{ scores }}.score_key = {{ cutoffs }}.score_key
        and {{ scores }}.score >= {{ cutoffs }}.cutoff
{%- endmacro %}
