{#
dbt's own materializations swap each relation in through a temporary one, so that readers never
miss it. Nothing reads the work database during a build, and on small inputs those steps take
longer than the models. These replace a relation in one statement. dbt uses them only when this
is the root project.
#}

{% materialization view, adapter='duckdb' %}
    {% set relation = carebench.begin_model('view') %}
    {% do carebench.replace_relation(relation) %}
    {{ return(carebench.end_model(relation)) }}
{% endmaterialization %}


{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% set relation = carebench.begin_model('table') %}
    {% set key = carebench.fit_key() %}
    {% if model.language == 'sql' %}
        {% do carebench.replace_relation(relation) %}
    {% elif key and key == carebench.stored_fit_key(relation) %}
        {% do store_raw_result('main', message='REUSED', code=none, rows_affected=none) %}
    {% else %}
        {% do adapter.execute('drop table if exists ' ~ relation) %}
        {% call statement('main', language='python') -%}
            {{ py_write_table(false, relation, compiled_code) }}
        {%- endcall %}
        {% if key %}{% do carebench.store_fit_key(relation, key) %}{% endif %}
    {% endif %}
    {{ return(carebench.end_model(relation)) }}
{% endmaterialization %}


{% macro begin_model(kind) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != kind %}{% do adapter.drop_relation(existing) %}{% endif %}
    {% if pre_hooks %}{% do run_hooks(pre_hooks) %}{% do adapter.commit() %}{% endif %}
    {{ return(this.incorporate(type=kind)) }}
{% endmacro %}


{% macro replace_relation(relation) %}
    {% set query %}
        create or replace {{ relation.type }} {{ relation }} as (
            {{ compiled_code }}
        )
    {% endset %}
    {# A `statement` would write the SQL to a second file, beside the compiled one. #}
    {% do store_result('main', response=adapter.execute(query)[0]) %}
{% endmacro %}


{% macro end_model(relation) %}
    {% if model.contract.enforced %}{% do carebench.check_contract(relation) %}{% endif %}
    {% if post_hooks %}{% do run_hooks(post_hooks) %}{% do adapter.commit() %}{% endif %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{% macro check_contract(relation) %}
    {% set declared = [] %}
    {% for column in model.columns.values() %}
        {% do declared.append(column.name ~ ' ' ~ column.data_type | upper) %}
    {% endfor %}
    {% set built = [] %}
    {% for column in adapter.get_column_schema_from_query('from ' ~ relation) %}
        {% do built.append(column.name ~ ' ' ~ column.dtype) %}
    {% endfor %}
    {% if built | sort != declared | sort %}
        {% do exceptions.raise_compiler_error(
            'The contract has ' ~ declared | reject('in', built) | list
            ~ ', but the model has ' ~ built | reject('in', declared) | list ~ '.'
        ) %}
    {% endif %}
{% endmacro %}
