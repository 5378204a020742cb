{# A quotient, or NULL where the denominator is 0. #}
{% macro ratio(numerator, denominator) -%}
    cast({{ numerator }} as double) / nullif({{ denominator }}, 0)
{%- endmacro %}


{# An end of the 95% score interval for a count whose variance is `dispersion` times its mean. #}
{% macro count_limit(count, dispersion, side) -%}
    {%- set z = z_95() -%}
    greatest(0, {{ count }} + {{ dispersion }} * {{ z }} * (
        {{ z / 2 }} + {{ side }} * sqrt({{ count }} / {{ dispersion }} + {{ z / 2 }} * {{ z / 2 }})
    ))
{%- endmacro %}


{# The sum over stays of (x - r * n)², from the sums of x², x * n and n². #}
{% macro squared_residuals(r, xx, xn, nn) -%}
    ({{ xx }} - 2 * {{ r }} * {{ xn }} + {{ r }} * {{ r }} * {{ nn }})
{%- endmacro %}


{#
    How many independent trials the proportion p = sum(x) / sum(n) is worth, where each stay gives
    x of n: p(1 - p) over the ratio estimator's variance, and at most sum(n). At 0 or 1 that
    variance says nothing, so each stay's trials are taken to agree entirely.
#}
{% macro effective_size(p, n, xx, xn, nn) -%}
    {{ ratio(n, 1) }} * {{ n }} / nullif(case
        when {{ p }} in (0, 1) then {{ nn }}
        else greatest({{ n }}, {{ squared_residuals(p, xx, xn, nn) }} / ({{ p }} * (1 - {{ p }})))
    end, 0)
{%- endmacro %}
