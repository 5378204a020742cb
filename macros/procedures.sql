{# One of the tables that the procedure complexity fit returns. #}
{% macro complexity_fit(name) -%}
    select unnest({{ name }}, max_depth := 2) from {{ ref('int_procedures__fits') }}
{%- endmacro %}
