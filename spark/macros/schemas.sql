{# Only the marts that name no patient go in the profile's schema, so it can be shared. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}{{ '' if node.name.startswith('ews_') else '_work' }}
{%- endmacro %}


{# `carebench.spark.build` writes these, and runs no model unless they pass the gate. #}
{% macro spark__feed(name) -%}
    {{ target.schema }}_work.feeds_{{ name }}
{%- endmacro %}
