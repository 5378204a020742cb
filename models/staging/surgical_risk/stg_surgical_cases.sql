-- Seeds decide the columns.
select * from {{ feed('surgical_cases') }}  -- noqa: AM04
