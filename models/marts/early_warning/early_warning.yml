models:
  - name: ews_scores
    description: >
      One row for each score, horizon and cohort: what the results rest on, and the AUROC.
    config: {meta: {headline: true}}
    columns:
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: horizon_hours, data_type: double, description: How soon the event must follow a score for it to be due.}
      - {name: cohort, data_type: varchar, description: "`all`, or `<attribute>=<value>`."}
      - {name: score_type, data_type: varchar, description: "`bands` if it is computed from vitals, else `external`."}
      - {name: encounter_count, data_type: bigint, description: Stays in the cohort.}
      - {name: scored_encounter_count, data_type: bigint, description: Stays that have this score at least once.}
      - {name: observation_count, data_type: bigint, description: Moments at which the score is known.}
      - {name: patient_days, data_type: double, description: Days at risk.}
      - {name: complete_rate, data_type: double, description: The share of observations that have all of the score's signs. NULL for an external score.}
      - {name: event_count, data_type: bigint, description: Stays with an event.}
      - {name: events_per_patient_day, data_type: double, description: "The prevalence: events over days at risk."}
      - {name: auroc, data_type: double, description: "The area under the ROC curve by observation, over all cutoffs. It says nothing of workload."}
      - {name: status, data_type: varchar, description: "`ok`, or why figures are NULL: `small_cell`, `small_outcome_group`, `no_events`, `no_observations` or `no_alerts`."}
    data_tests:
      - unique_key: {arguments: {columns: [score_id, horizon_hours, cohort]}}

  - name: ews_cutoffs
    description: >
      One row for each score, horizon, cohort, unit and cutoff: the confusion counts and their
      rates. For workload, use `ews_alerts`.
    columns:
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: horizon_hours, data_type: double, description: How soon the event must follow a score for it to be due.}
      - {name: cohort, data_type: varchar, description: "`all`, or `<attribute>=<value>`."}
      - {name: unit, data_type: varchar, description: "What is counted: `observation` or `encounter`."}
      - {name: cutoff, data_type: double, description: A score at or above this is positive.}
      - {name: true_positives, data_type: bigint, description: Due and positive.}
      - {name: false_positives, data_type: bigint, description: Positive but not due.}
      - {name: false_negatives, data_type: bigint, description: Due but not positive.}
      - {name: true_negatives, data_type: bigint, description: Neither due nor positive.}
      - {name: prevalence, data_type: double, description: The share of units that are due.}
      - {name: sensitivity, data_type: double, description: The share of due units that are positive.}
      - {name: sensitivity_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: sensitivity_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: specificity, data_type: double, description: "Of the units that are not due, the share that are not positive."}
      - {name: ppv, data_type: double, description: The share of positive units that are due.}
      - {name: ppv_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: ppv_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: npv, data_type: double, description: "Of the units that are not positive, the share that are not due."}
      - {name: nne, data_type: double, description: 1 / PPV. NULL with no true positive.}
      - {name: positive_likelihood_ratio, data_type: double, description: Sensitivity over 1 - specificity. NULL with no false positive.}
      - {name: negative_likelihood_ratio, data_type: double, description: "1 - sensitivity, over specificity. NULL with no true negative."}
      - {name: status, data_type: varchar, description: "`ok`, or why figures are NULL: `small_cell`, `small_outcome_group`, `no_events`, `no_observations` or `no_alerts`."}
    data_tests:
      - unique_key: {arguments: {columns: [score_id, horizon_hours, cohort, unit, cutoff]}}

  - name: ews_alerts
    description: >
      One row for each score, horizon, cohort, snooze and cutoff: the alerts that staff would get,
      and the events that those would catch.
    columns:
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: horizon_hours, data_type: double, description: How soon the event must follow a score for it to be due.}
      - {name: cohort, data_type: varchar, description: "`all`, or `<attribute>=<value>`."}
      - {name: snooze_hours, data_type: double, description: How long an alert silences its stay.}
      - {name: cutoff, data_type: double, description: A score at or above this is positive.}
      - {name: alert_count, data_type: bigint, description: Alerts fired.}
      - {name: patient_days, data_type: double, description: Days at risk.}
      - {name: alerts_per_100_patient_days, data_type: double, description: "The workload: alerts a day for every 100 patients."}
      - {name: alerts_per_100_patient_days_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: alerts_per_100_patient_days_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: true_alert_count, data_type: bigint, description: Alerts that were due.}
      - {name: event_count, data_type: bigint, description: Stays with an event.}
      - {name: detected_event_count, data_type: bigint, description: Events with a true alert.}
      - {name: sensitivity, data_type: double, description: The share of events that have a true alert.}
      - {name: sensitivity_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: sensitivity_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: ppv, data_type: double, description: The share of alerts that are true.}
      - {name: ppv_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: ppv_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: nne, data_type: double, description: "The number needed to evaluate: alerts for each detected event. NULL with none detected."}
      - {name: median_lead_hours, data_type: double, description: The median time from the first true alert to the event. NULL with fewer detected events than `min_cell_size`.}
      - {name: status, data_type: varchar, description: "`ok`, or why figures are NULL: `small_cell`, `small_outcome_group`, `no_events`, `no_observations` or `no_alerts`."}
    data_tests:
      - unique_key: {arguments: {columns: [score_id, horizon_hours, cohort, snooze_hours, cutoff]}}

  - name: ews_budgets
    description: >
      One row for each horizon, cohort, snooze, alert budget and score: the cutoff that detects the
      most events within the budget.
    config: {meta: {headline: true}}
    columns:
      - {name: horizon_hours, data_type: double, description: How soon the event must follow a score for it to be due.}
      - {name: cohort, data_type: varchar, description: "`all`, or `<attribute>=<value>`."}
      - {name: snooze_hours, data_type: double, description: How long an alert silences its stay.}
      - {name: alert_budget, data_type: double, description: The most alerts per 100 patient-days that can be answered.}
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: score_rank, data_type: bigint, description: "1 for the score that detects the most events within the budget, and then fires the fewest alerts."}
      - {name: cutoff, data_type: double, description: A score at or above this is positive.}
      - {name: alerts_per_100_patient_days, data_type: double, description: "The workload: alerts a day for every 100 patients."}
      - {name: alerts_per_100_patient_days_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: alerts_per_100_patient_days_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: sensitivity, data_type: double, description: The share of events that have a true alert.}
      - {name: sensitivity_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: sensitivity_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: ppv, data_type: double, description: The share of alerts that are true.}
      - {name: nne, data_type: double, description: "The number needed to evaluate: alerts for each detected event. NULL with none detected."}
      - {name: median_lead_hours, data_type: double, description: The median time from the first true alert to the event. NULL with fewer detected events than `min_cell_size`.}
      - {name: auroc, data_type: double, description: "The area under the ROC curve by observation, over all cutoffs. It says nothing of workload."}
      - {name: status, data_type: varchar, description: "As in `ews_scores`, or `no_cutoff_within_budget`."}
    data_tests:
      - unique_key: {arguments: {columns: [horizon_hours, cohort, snooze_hours, alert_budget, score_id]}}

  - name: ews_prevalences
    description: >
      Each row of `ews_alerts`, restated for wards where events are more or less common.
    columns:
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: horizon_hours, data_type: double, description: How soon the event must follow a score for it to be due.}
      - {name: cohort, data_type: varchar, description: "`all`, or `<attribute>=<value>`."}
      - {name: snooze_hours, data_type: double, description: How long an alert silences its stay.}
      - {name: cutoff, data_type: double, description: A score at or above this is positive.}
      - {name: prevalence, data_type: double, description: The supposed events per patient-day.}
      - {name: sensitivity, data_type: double, description: The share of events that have a true alert.}
      - {name: ppv, data_type: double, description: The share of alerts that are true.}
      - {name: nne, data_type: double, description: "The number needed to evaluate: alerts for each detected event. NULL with none detected."}
      - {name: alerts_per_100_patient_days, data_type: double, description: "The workload: alerts a day for every 100 patients."}
      - {name: auroc, data_type: double, description: "The area under the ROC curve by observation, over all cutoffs. It says nothing of workload."}
      - {name: status, data_type: varchar, description: "As in `ews_alerts`, or `too_many_events` where the data has one or more a patient-day."}
    data_tests:
      - unique_key: {arguments: {columns: [score_id, horizon_hours, cohort, snooze_hours, cutoff, prevalence]}}

  - name: ews_adjustments
    description: >
      One row for each way in which rows that intake kept were then left out, merged, closed or cut.
    columns:
      - {name: feed, data_type: varchar, description: The feed whose kept rows were affected.}
      - {name: action, data_type: varchar, description: "`left_out`, `merged`, `closed` or `cut`."}
      - {name: reason, data_type: varchar, description: Why.}
      - {name: horizon_hours, data_type: double, description: "The horizon, for a reason that depends on it."}
      - {name: row_count, data_type: bigint, description: "The rows affected, or the moments for `moments_with_differing_values`."}
    data_tests:
      - unique_key: {arguments: {columns: [feed, action, reason, horizon_hours]}}

  - name: observation_scores
    description: >
      One row for each stay, moment at risk and score, with the points for each sign.
    config: {meta: {patient_level: true}}
    columns:
      - {name: encounter_id, data_type: varchar, description: The stay.}
      - {name: observed_at, data_type: timestamp, description: "The moment, in UTC."}
      - {name: score_id, data_type: varchar, description: The score.}
      - {name: score, data_type: double, description: "The total, in which a missing sign counts 0."}
      - {name: is_complete, data_type: boolean, description: Whether the score has all of its signs.}
      - {name: is_triggered, data_type: boolean, description: Whether a sign is in a band that alone calls for help.}
      - {name: respiratory_rate_points, data_type: integer, description: Points for `respiratory_rate`. NULL if it is missing or not in the score.}
      - {name: spo2_points, data_type: integer, description: Points for `spo2`. NULL if it is missing or not in the score.}
      - {name: on_oxygen_points, data_type: integer, description: Points for `on_oxygen`. NULL if it is missing or not in the score.}
      - {name: systolic_bp_points, data_type: integer, description: Points for `systolic_bp`. NULL if it is missing or not in the score.}
      - {name: heart_rate_points, data_type: integer, description: Points for `heart_rate`. NULL if it is missing or not in the score.}
      - {name: temperature_c_points, data_type: integer, description: Points for `temperature_c`. NULL if it is missing or not in the score.}
      - {name: consciousness_points, data_type: integer, description: Points for `consciousness`. NULL if it is missing or not in the score.}
      - {name: gcs_points, data_type: integer, description: Points for `gcs`. NULL if it is missing or not in the score.}
      - {name: hours_to_event, data_type: double, description: Time until the stay's first event. NULL if it has none.}
