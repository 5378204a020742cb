{# The six methods, in the order of Paddock's tables. #}
{% macro benchmark_methods() %}
    {{ return(['raw', 'raw_10', 'abc', 'comp', 'pm', 'hist']) }}
{% endmacro %}


{# Whether the providers that rounding leaves unordered overflow the top share of a population. #}
{% macro is_too_coarse(percentile) -%}
    100 * populations.unresolved_count
    > (100 - {{ percentile }}::decimal(12, 9)) * populations.provider_count
{%- endmacro %}


{# The rows of one of the lists that each population's fit holds. #}
{% macro benchmark_fit(list) -%}
    select population_id, unnest({{ list }}, recursive := true)
    from {{ ref('int_benchmarks__fits') }}
{%- endmacro %}
