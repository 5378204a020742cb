{# Runs one of the plugin's steps, and stops the build with its message if it refuses. #}
{% macro call_plugin(step, request) %}
    {% set argument = tojson(request) | replace("'", "''") %}
    {% set reply = fromjson(run_query("select carebench_" ~ step ~ "('" ~ argument ~ "')")[0][0]) %}
    {% if 'error' in reply %}
        {% do exceptions.raise_compiler_error(reply.error) %}
    {% endif %}
    {{ return(reply.result) }}
{% endmacro %}


{# Checks the settings and records the build. dbt itself accepts any var of any type. #}
{% macro start_build() %}
    {% if execute and flags.WHICH in ('run', 'build') %}
        {% set given = {} %}
        {% for name in carebench.call_plugin('setting_names', none) %}
            {% if var(name, none) is not none %}
                {% do given.update({name: var(name)}) %}
            {% endif %}
        {% endfor %}
        {% do given.update(invocation_args_dict.get('vars', {})) %}
        {% do carebench.call_plugin('start_build', given) %}
    {% endif %}
{% endmacro %}


{# Publishes, but only if this one command built every model on real rows and nothing failed. #}
{% macro finish_build(results) %}
    {% if execute and flags.WHICH in ('run', 'build') %}
        {% set models = graph.nodes.values()
            | selectattr('package_name', 'eq', 'carebench')
            | selectattr('resource_type', 'eq', 'model') | list %}
        {% set built = results | selectattr('status', 'eq', 'success')
            | map(attribute='node.unique_id') | list %}
        {% if results | rejectattr('status', 'in', ('success', 'pass', 'warn', 'no-op')) | list %}
            {% do log('Nothing was published. The last publication is untouched.', info=true) %}
        {% elif invocation_args_dict.get('empty') or invocation_args_dict.get('sample')
            or models | rejectattr('unique_id', 'in', built) | list %}
            {% do log('Nothing was published: only a build of every model is.', info=true) %}
        {% else %}
            {% do log(carebench.call_plugin('finish_build', carebench.marts(models)), info=true) %}
        {% endif %}
    {% endif %}
{% endmacro %}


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
