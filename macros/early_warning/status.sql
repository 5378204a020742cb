{# Why a row's figures are NULL, from the columns of `int_early_warning__totals`. #}
{% macro ews_status(event_count, alert_count) -%}
    case
        when patient_count < stg_settings.min_cell_size then 'small_cell'
        when outcome_patient_count < stg_settings.min_cell_size then 'small_outcome_group'
        when {{ event_count }} = 0 then 'no_events'
        when observation_count = 0 then 'no_observations'
        when {{ alert_count }} = 0 then 'no_alerts'
        else 'ok'
    end
{%- endmacro %}
