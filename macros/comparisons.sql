{# A population's key, from the columns `measure_id`, `period_start` and `period_end`. #}
{% macro population_id(peer_group) -%}
    concat(measure_id, '|', period_start, '|', period_end, '|', {{ peer_group }})
{%- endmacro %}


{# The scale on which a rate from n patients has a variance of 1 / 4n, whatever the rate. #}
{% macro arcsine(rate) -%}
    asin(sqrt({{ rate }}))
{%- endmacro %}


{# The rate at an angle on that scale. Past either end it stays at 0 or 1. #}
{% macro arcsine_rate(angle) -%}
    case
        when {{ angle }} < 0 then 0
        when {{ angle }} > pi() / 2 then 1
        else sin({{ angle }}) ** 2
    end
{%- endmacro %}


{# How far a rate's 95% Wilson interval reaches below it (side -1) or above it (side 1). #}
{% macro wilson_margin(rate, n, side) -%}
    abs({{ wilson(rate, n, side) }} - {{ rate }})
{%- endmacro %}


{# `better` or `worse` if a change's interval excludes 0, else `unclear`. #}
{% macro trend(lower, upper) -%}
    case
        when {{ lower }} > 1e-13 then if(direction = 'higher', 'better', 'worse')
        when {{ upper }} < -1e-13 then if(direction = 'higher', 'worse', 'better')
        when {{ lower }} is not null then 'unclear'
    end
{%- endmacro %}
