{# The standard errors on each side of a 95% interval. #}
{% macro z_95() %}
    {{ return(1.959964) }}
{% endmacro %}


{# An end of Wilson's 95% interval for a proportion `p` of `n`. `side` is -1 or 1. #}
{% macro wilson(p, n, side) -%}
    {%- set z = z_95() -%}
    case when {{ p }} = {{ (side + 1) // 2 }} then {{ p }} else
        ({{ n }} * {{ p }} + {{ z * z / 2 }}
            + {{ side * z }} * sqrt({{ n }} * {{ p }} * (1 - {{ p }}) + {{ z * z / 4 }}))
        / ({{ n }} + {{ z * z }})
    end
{%- endmacro %}
