{# What keeps this project apart from a host: one that has added it with `dbt deps`. #}

{% macro own_models() %}
    {{ return(graph.nodes.values()
        | selectattr('package_name', 'eq', 'carebench')
        | selectattr('resource_type', 'eq', 'model') | list) }}
{% endmacro %}


{# Whether this command builds any of them. The hooks leave a host's other commands alone. #}
{% macro is_building() %}
    {{ return(execute and flags.WHICH in ('run', 'build')
        and carebench.own_models() | selectattr('unique_id', 'in', selected_resources) | list) }}
{% endmacro %}


{# The host's models that take the place of files, by the name of their feed or seed. #}
{% macro input_models() %}
    {% set models = var('carebench_inputs', {}) %}
    {% if execute and models is not mapping %}
        {% do exceptions.raise_compiler_error('Write carebench_inputs as {feed: model}.') %}
    {% endif %}
    {{ return(models if models is mapping else {}) }}
{% endmacro %}


{# By default dbt answers a package's `ref('providers')` with the host's model of that name. #}
{% macro check_host_project() %}
    {% set models = carebench.own_models() %}
    {% set own_ids = models | map(attribute='unique_id') | list %}
    {% for model in models if model.name != 'intake_inputs' %}
        {% for parent in model.depends_on.nodes if parent not in own_ids %}
            {% do exceptions.raise_compiler_error(
                parent ~ " would replace carebench's model of that name. Add to dbt_project.yml: "
                ~ "flags: {require_ref_searches_node_package_before_root: true}"
            ) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
