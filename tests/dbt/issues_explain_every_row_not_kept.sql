with input_files as (
    select * from {{ ref('input_files') }}
),

explained as (
    select
        feed,
        file_name,
        sum(row_count) as row_count
    from {{ ref('data_issues') }}
    where action in ('skipped', 'rejected')
    group by feed, file_name
)

select
    input_files.feed,
    input_files.file_name
from input_files
left join explained
    on input_files.feed = explained.feed and input_files.file_name = explained.file_name
where input_files.read_count != input_files.kept_count + coalesce(explained.row_count, 0)
