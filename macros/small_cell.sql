{# An observed value, or NULL where it rests on too few patients to publish. #}
{% macro small_cell(value, patient_count, min_cell_size='stg_settings.min_cell_size') -%}
    case when {{ patient_count }} >= {{ min_cell_size }} then {{ value }} end
{%- endmacro %}
