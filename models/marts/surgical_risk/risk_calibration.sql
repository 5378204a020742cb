with points as (
    {{ surgical_fit('calibration') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
)

select
    points.model_id,
    points.outcome_id,
    points.cohort,
    points.grouped_by,
    points.group_id,
    points.case_count,
    points.event_count,
    points.event_count / points.case_count as observed_rate,
    points.mean_risk,
    points.risk_lower_quartile,
    points.risk_upper_quartile,
    points.case_count >= 200 as is_large,
    observed_rate between 0.75 * points.mean_risk and 1.25 * points.mean_risk as is_within_limits
from points
cross join stg_settings
where points.case_count >= stg_settings.min_cell_size
order by points.model_id, points.outcome_id, points.cohort, points.grouped_by, points.group_id
