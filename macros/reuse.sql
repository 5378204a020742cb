{#
A fit is a Python model under `intermediate`. It depends only on the rows of the models that it
refers to and on the code, so it is reused while a digest of both stays the same.
#}

{% macro fit_key() %}
    {% if model.language != 'python' or 'intermediate' not in model.fqn
        or invocation_args_dict.get('empty') or invocation_args_dict.get('sample') %}
        {{ return(none) }}
    {% endif %}
    {% set query %}
        select sha256(json_array(
            (select code_digest || libraries from build.run),
            '{{ model.checksum.checksum }}'
            {%- for parent in model.depends_on.nodes %}
            {%- set rows = graph.nodes[parent].relation_name %},
            (select to_json(list([column_name, column_type])) from (describe {{ rows }})),
            {#- A sum ignores the rows' order. The outer hash mixes in the last column. #}
            (select concat(sum(hash(hash(*columns(*))))) from {{ rows }})
            {%- endfor %}
        ))
    {% endset %}
    {{ return(run_query(query)[0][0]) }}
{% endmacro %}


{# The key is the table's comment, so that it goes when the table does. #}
{% macro store_fit_key(relation, key) %}
    {% do adapter.execute('comment on table ' ~ relation ~ " is '" ~ key ~ "'") %}
{% endmacro %}


{% macro stored_fit_key(relation) %}
    {% set query %}
        select max(comment) from duckdb_tables()
        where schema_name = '{{ relation.schema }}' and table_name = '{{ relation.identifier }}'
    {% endset %}
    {{ return(none if should_full_refresh() else run_query(query)[0][0]) }}
{% endmacro %}
