with hospitals as (
    {{ surgical_fit('hospitals') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

ranked as (
    select
        *,
        -- The share of hospitals with a lower ratio, counting ties and itself as half.
        (rank() over by_ratio - 1 + count(*) over by_ratio) / 2 / count(*) over peers as place,
        -- The cases that subtracting this year and the larger ones from `all` would leave.
        max(case_count) over own_periods
        - sum(if(period = 'all', 0, case_count)) over (
            own_periods order by case_count desc, period asc
        ) as remaining_count
    from hospitals
    window
        peers as (partition by outcome_id, period),
        by_ratio as (peers order by round(log_odds_ratio, 9)),
        own_periods as (partition by outcome_id, provider_id)
),

judged as (
    select
        ranked.*,
        ranked.case_count >= stg_settings.min_cell_size as is_shown,
        is_shown and (
            ranked.period = 'all'
            or ranked.remaining_count not between 1 and stg_settings.min_cell_size - 1
        ) as is_counted,
        if(is_shown, exp(ranked.log_odds_ratio), null) as odds_ratio,
        exp({{ z_95() }} * ranked.standard_error) as margin
    from ranked
    cross join stg_settings
)

select
    outcome_id,
    period,
    provider_id,
    if(is_counted, case_count, null) as case_count,
    if(is_counted, observed_count, null) as observed_count,
    if(is_counted, expected_count, null) as expected_count,
    odds_ratio,
    odds_ratio / margin as odds_ratio_lower,
    odds_ratio * margin as odds_ratio_upper,
    if(is_shown and hospital_sd > 0, ceil(round(10 * place, 9))::bigint, null) as decile,
    case
        when odds_ratio / margin > 1 then 'high'
        when odds_ratio * margin < 1 then 'low'
        when odds_ratio is not null then 'none'
    end as outlier,
    hospital_sd,
    if(is_counted, status, 'small_cell') as status
from judged
order by outcome_id, period, provider_id
