with scores as (
    select * from {{ ref('int_early_warning__scores') }}
),

follow_ups as (
    select * from {{ ref('int_early_warning__follow_ups') }}
),

totals as (
    select * from {{ ref('int_early_warning__totals') }}
    where step = 0 and snooze_hours = 0
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

value_counts as (
    select
        scores.score_key,
        follow_ups.population_key,
        scores.score,
        count(case when scores.is_due then 1 end) as due_count,
        count(case when not scores.is_due then 1 end) as other_count,
        sum(cast(scores.is_complete as int)) as complete_count
    from scores
    inner join follow_ups
        on scores.stay_key = follow_ups.stay_key and scores.horizon_key = follow_ups.horizon_key
    group by scores.score_key, follow_ups.population_key, scores.score
),

ranked as (
    select
        *,
        sum(other_count) over (
            partition by score_key, population_key order by score rows unbounded preceding
        ) as others_at_or_below
    from value_counts
),

-- The Mann-Whitney statistic, with ties as half. It is doubled so that the sum is exact.
summaries as (
    select
        score_key,
        population_key,
        {{ ratio(
            'sum(cast(due_count as decimal(38, 0)) * (2 * others_at_or_below - other_count))',
            '2 * cast(sum(due_count) as double) * sum(other_count)',
        ) }} as auroc,
        {{ ratio('sum(complete_count)', 'sum(due_count + other_count)') }} as complete_rate
    from ranked
    group by score_key, population_key
)

select
    totals.score_id,
    totals.horizon_hours,
    totals.cohort,
    case when totals.score_key < 0 then 'external' else 'bands' end as score_type,
    {%- for name in ['encounter_count', 'scored_encounter_count', 'observation_count',
        'patient_days', 'complete_rate'] %}
        {{ small_cell(name, 'patient_count') }} as {{ name }},
    {%- endfor %}
    {{ small_cell('event_count', 'outcome_patient_count') }} as event_count,
    {{ small_cell(ratio('event_count', 'patient_days'), 'outcome_patient_count') }}
        as events_per_patient_day,
    {{ small_cell('auroc', 'outcome_patient_count') }} as auroc,
    {{ ews_status('event_count', 'alert_count') }} as status
from totals
cross join stg_settings
left join summaries
    on totals.score_key = summaries.score_key and totals.population_key = summaries.population_key
order by totals.score_id, totals.horizon_hours, totals.cohort
