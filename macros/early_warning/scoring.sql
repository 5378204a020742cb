{# The signs that a band can score, as `int_early_warning__signs` names them. #}
{% macro vital_signs() %}
    {{ return([
        'respiratory_rate', 'spo2', 'on_oxygen', 'systolic_bp', 'heart_rate', 'temperature_c',
        'consciousness', 'gcs',
    ]) }}
{% endmacro %}


{# An ACVPU level as a number that rises as the state worsens. #}
{% macro consciousness_rank(level) -%}
    case {{ level }}
        when 'alert' then 0 when 'confusion' then 1 when 'voice' then 2 when 'pain' then 3
        when 'unresponsive' then 4
    end
{%- endmacro %}


{# Rounds half up to a whole number. The 0.0001 absorbs the noise of single-precision floats. #}
{% macro chart_value(value) -%}
    cast(floor({{ value }} + 0.5001) as smallint)
{%- endmacro %}


{% macro hours_in_ms(hours) -%}
    cast(round({{ hours }} * 3600000) as bigint)
{%- endmacro %}


{# Whether a row at `elapsed_ms` after admission is within its stay and before the first event. #}
{% macro is_at_risk(elapsed_ms) -%}
    {{ elapsed_ms }} between 0 and stays.last_at_risk_ms
{%- endmacro %}


{#
    The banded scores, as pairs of a score's key and its bands. They are compiled into CASE
    expressions, so one pass computes every score. Only numbers and the signs' fixed names reach
    the SQL, never a user's text.
#}
{% macro banded_scores() %}
    {% set bands = ref('stg_score_bands') %}
    {% set rows = [] %}
    {% if execute and load_relation(bands) %}
        {% set query = 'select * from ' ~ bands ~ ' order by score_key, sign, lowest, points' %}
        {% for row in run_query(query) %}
            {% do rows.append(row.dict()) %}
        {% endfor %}
    {% endif %}
    {{ return(rows | groupby('score_key')) }}
{% endmacro %}


{# Each banded score's key, total and bands. With its trigger, a score takes its highest total. #}
{% macro banded_totals() %}
    {% set totals = [] %}
    {% for key, bands in banded_scores() %}
        {% do totals.append((key, 'score_' ~ key, bands)) %}
        {% if bands | selectattr('is_trigger') | list %}
            {% set total = 'if(is_triggered_%s, %s, score_%s)' % (key, bands[0].highest_score, key) %}
            {% do totals.append((key + 1, total, bands)) %}
        {% endif %}
    {% endfor %}
    {{ return(totals) }}
{% endmacro %}


{% macro in_band(band) -%}
    {{ band.sign }} between {{ band.lowest }} and {{ band.highest }}
    {%- if band.spo2_scale is not none %} and spo2_scale = {{ band.spo2_scale }}{% endif %}
    {%- if band.on_oxygen is not none %} and coalesce(on_oxygen, 0) = {{ band.on_oxygen }}{% endif %}
{%- endmacro %}


{# One sign's points. A missing sign has none. #}
{% macro sign_points(bands) -%}
    case
        {%- for band in bands | sort(attribute='points') %}
        when {{ in_band(band) }} then {{ band.points }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro total_points(bands) -%}
    {%- for _, sign_bands in bands | groupby('sign') -%}
        coalesce({{ sign_points(sign_bands) }}, 0){{ ' + ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{% macro is_triggered(bands) -%}
    coalesce(false {%- for band in bands if band.is_trigger %} or ({{ in_band(band) }}){% endfor %}, false)
{%- endmacro %}


{% macro has_every_sign(bands) -%}
    {{ bands | map(attribute='sign') | unique | join(' is not null and ') }} is not null
{%- endmacro %}
