{# Runs one of the plugin's steps, and stops the build with its message if it refuses. #}
{% macro call_plugin(step, request) %}
    {% set argument = tojson(request) | replace("'", "''") %}
    {% set has_tables = carebench.input_models() | length > 0 %}
    {% set query = "select carebench_" ~ step ~ "('" ~ argument ~ "', " ~ has_tables ~ ")" %}
    {% set reply = fromjson(run_query(query)[0][0]) %}
    {% if 'error' in reply %}
        {% do exceptions.raise_compiler_error(reply.error) %}
    {% endif %}
    {{ return(reply.result) }}
{% endmacro %}


{# Checks the settings and records the build. dbt itself accepts any var of any type. #}
{% macro start_build() %}
    {% if carebench.is_building() %}
        {% do carebench.check_host_project() %}
        {% set given = {} %}
        {% for name in carebench.call_plugin('setting_names', none) %}
            {% if var(name, none) is not none %}
                {% do given.update({name: var(name)}) %}
            {% endif %}
        {% endfor %}
        {% if project_name == 'carebench' %}
            {% do given.update(invocation_args_dict.get('vars', {})) %}
        {% endif %}
        {# YAML reads an unquoted date as one, and JSON has no such type. #}
        {% for name, value in given.items() if value.isoformat is defined %}
            {% do given.update({name: value.isoformat()}) %}
        {% endfor %}
        {% do carebench.call_plugin('start_build', given) %}
    {% elif carebench.is_retry() and project_name == 'carebench' %}
        {# It could only end in success with nothing published, which a scheduler would trust. #}
        {% do exceptions.raise_compiler_error(carebench.retry_advice()) %}
    {% endif %}
{% endmacro %}


{# Publishes, but only if this one command built every model on real rows and nothing failed. #}
{% macro finish_build(results) %}
    {% if carebench.is_building() %}
        {% set models = carebench.own_models() %}
        {% set built = results | selectattr('status', 'eq', 'success')
            | map(attribute='node.unique_id') | list %}
        {% if results | selectattr('node.package_name', 'eq', 'carebench')
            | rejectattr('status', 'in', ('success', 'pass', 'warn', 'no-op')) | list %}
            {% do log('Nothing was published. The last publication is untouched.', info=true) %}
        {% elif invocation_args_dict.get('empty') or invocation_args_dict.get('sample')
            or models | rejectattr('unique_id', 'in', built) | list %}
            {% do log('Nothing was published: only a build of every model is.', info=true) %}
        {% else %}
            {% do log(carebench.call_plugin('finish_build', carebench.marts(models)), info=true) %}
        {% endif %}
    {% elif carebench.is_retry() and project_name != 'carebench' %}
        {% do log(carebench.retry_advice(), info=true) %}
    {% endif %}
{% endmacro %}


{# `dbt retry` poses as the command that it repeats, but selects nothing. #}
{% macro is_retry() %}
    {{ return(execute and flags.WHICH in ('run', 'build') and not selected_resources) }}
{% endmacro %}


{% macro retry_advice() -%}
    A retry never publishes carebench's marts, as inputs may have changed. Run dbt {{ flags.WHICH }}.
{%- endmacro %}


{# For `dbt run-operation`, after a tool that held the old files open has been closed. #}
{% macro complete_publication() %}
    {% do log(carebench.call_plugin('complete_publication', none), info=true) %}
{% endmacro %}


{% macro marts(models) %}
    {% set marts = [] %}
    {% for model in models | sort(attribute='name') if 'marts' in model.fqn %}
        {% set columns = {} %}
        {% for column in model.columns.values() %}
            {% do columns.update({column.name: column.description | trim}) %}
        {% endfor %}
        {% do marts.append({
            'name': model.name,
            'relation': model.relation_name,
            'description': model.description | trim,
            'columns': columns,
            'is_patient_level': model.config.meta.get('patient_level', false),
            'is_headline': model.config.meta.get('headline', false),
        }) %}
    {% endfor %}
    {{ return(marts) }}
{% endmacro %}
