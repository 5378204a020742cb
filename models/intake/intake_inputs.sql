{{ config(materialized='view') }}

select
    null::varchar as feed,
    null::varchar as model_name,
    null::varchar as relation_name
where false
{%- for feed, model in input_models().items() %}
    union all
    select
        '{{ feed }}' as feed,
        '{{ model }}' as model_name,
        '{{ ref(project_name, model) }}' as relation_name
{%- endfor %}
