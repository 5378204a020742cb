{# No two rows share these columns. It returns counts alone, so no key reaches a log. #}
{% test unique_key(model, columns) %}
select count(*) as row_count
from {{ model }}
group by {{ columns | join(', ') }}
having count(*) > 1
{% endtest %}
