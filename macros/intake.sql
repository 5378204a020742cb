{# The kept, typed rows of a feed or seed. A model that reads them waits for the gate. #}
{% macro feed(name) -%}
    {{ adapter.dispatch('feed', 'carebench')(name) }}
{%- endmacro %}

{% macro default__feed(name) -%}
    {%- do ref('intake_gate') -%}
    feeds.{{ name }}
{%- endmacro %}


{# One of the tables in which intake accounts for what it read. #}
{% macro intake_table(name) -%}
    {%- do ref('intake_gate') -%}
    intake.{{ name }}
{%- endmacro %}


{# The attributes in a feed's rows. Intake leaves only letters, digits and _ in their names. #}
{% macro attribute_names(relation) %}
    {% set query = 'select distinct unnest(map_keys(attributes)) from ' ~ relation ~ ' order by all' %}
    {{ return(run_query(query).columns[0].values() if execute and load_relation(relation) else []) }}
{% endmacro %}
