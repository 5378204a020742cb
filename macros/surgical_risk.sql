{# The rows of a query on a seed's staging model. There are none before that is built. #}
{% macro seed_rows(relation, query) %}
    {{ return(run_query(query).rows if execute and load_relation(relation) else []) }}
{% endmacro %}


{#
    A case's predictors as a list of numbers, in the order of their positions. A level is its place
    among the levels, from 0. A number with breaks is one value for its whole class, so that cases
    that a model cannot tell apart have equal lists.
#}
{% macro predictor_values(condition='true') -%}
    {%- set predictors = ref('stg_predictors') -%}
    {%- set query -%}
        select predictor_id, type, to_json(levels), to_json(breaks)
        from {{ predictors }} where {{ condition }} order by position
    {%- endset -%}
    [
    {%- for predictor_id, type, levels, breaks in seed_rows(predictors, query) %}
        {%- set column = 'stg_surgical_cases.' ~ adapter.quote(predictor_id) %}
        {% if type == 'category' -%}
            case {{ column }}
            {%- for level in fromjson(levels) %}
                when '{{ level | replace("'", "''") }}' then {{ loop.index0 }}
            {%- endfor %}
            end
        {%- elif fromjson(breaks) -%}
            case
            {%- for break in fromjson(breaks) | reverse %}
                when {{ column }} >= '{{ break }}'::double then '{{ break }}'::double
            {%- endfor %}
                when {{ column }} is not null then {{ fromjson(breaks)[0] - 1 }}
            end
        {%- else -%}
            {{ column }}
        {%- endif %}::double{{ ',' if not loop.last }}
    {%- endfor %}
    ]::double[]
{%- endmacro %}


{# A case's outcomes as a list, in the order of their positions. #}
{% macro outcome_values() -%}
    {%- set outcomes = ref('stg_outcomes') -%}
    {%- set query = 'select outcome_id from ' ~ outcomes ~ ' order by position' -%}
    [
    {%- for row in seed_rows(outcomes, query) %}
        stg_surgical_cases.{{ adapter.quote(row[0]) }}{{ ',' if not loop.last }}
    {%- endfor %}
    ]::boolean[]
{%- endmacro %}


{# One of the tables that the surgical fit returns. #}
{% macro surgical_fit(name) -%}
    select unnest({{ name }}, max_depth := 2) from {{ ref('int_surgical__fits') }}
{%- endmacro %}


{% macro expit(logit) -%}
    1 / (1 + exp(-({{ logit }})))
{%- endmacro %}
