select
    measure_id,
    coalesce(measure_name, measure_id) as measure_name,
    direction,
    unit,
    coalesce(distribution, 'normal') as distribution,
    list_sort(list_distinct(intake.items(covariates))) as covariates,
    intake.items(compare_with) as compare_with
from {{ feed('measures') }}
