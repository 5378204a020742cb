models:
  - name: hospital_outcomes
    description: >
      One row for each outcome, period and hospital that has cases whose outcome is known.
    config:
      meta: {headline: true}
    columns:
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: period, data_type: varchar, description: "`all`, or a calendar year."}
      - {name: provider_id, data_type: varchar, description: The hospital.}
      - {name: case_count, data_type: bigint, description: Cases whose outcome is known.}
      - {name: observed_count, data_type: bigint, description: Those with the outcome.}
      - name: expected_count
        data_type: double
        description: >
          The events that the case mix predicts. Over a period's hospitals they sum to those
          observed.
      - name: odds_ratio
        data_type: double
        description: >
          The hospital's shrunken odds of the outcome, over a typical hospital's. Lower is better.
      - {name: odds_ratio_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: odds_ratio_upper, data_type: double, description: The upper end of its 95% interval.}
      - name: decile
        data_type: bigint
        description: >
          The odds ratio's decile in the period, where 1 is best. NULL if `hospital_sd` is 0.
      - {name: outlier, data_type: varchar, description: "`high` or `low` if the interval excludes 1, otherwise `none`."}
      - name: hospital_sd
        data_type: double
        description: >
          The SD of the period's log odds ratios. At 0, hospitals differ no more than by chance.
      - name: status
        data_type: varchar
        description: >
          `ok`, `small_cell`, `one_hospital`, `too_few_events` or `not_converged`.
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, period, provider_id]}}

  - name: surgeon_agreements
    description: One row for each scenario that surgeons rated.
    columns:
      - {name: scenario_id, data_type: varchar, description: The scenario.}
      - {name: rater_count, data_type: bigint, description: The surgeons who rated it.}
      - name: modal_rating
        data_type: bigint
        description: >
          The commonest rating. Of several, the one with most agreement, then the lowest.
      - {name: agreement_rate, data_type: double, description: The share of ratings within one point of the mode.}
    data_tests:
      - unique_key: {arguments: {columns: [scenario_id]}}

  - name: case_risks
    description: One row for each case and each outcome with a universal model, known or not.
    config:
      meta: {patient_level: true}
    columns:
      - {name: case_id, data_type: varchar, description: The operation's id.}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - {name: risk, data_type: double, description: The predicted risk at a typical hospital.}
      - name: risk_sas2
        data_type: double
        description: >
          The risk at Surgeon Adjustment Score 2: at least the code's mean risk plus one SD.
      - name: risk_sas3
        data_type: double
        description: >
          The risk at Surgeon Adjustment Score 3: at least the code's mean risk plus two SDs.

  - name: case_group_risks
    description: >
      One row for each case, fitted procedure-specific model that covers it, and outcome.
    config:
      meta: {patient_level: true}
    columns:
      - {name: case_id, data_type: varchar, description: The operation's id.}
      - {name: model_id, data_type: varchar, description: The procedure group.}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: risk, data_type: double, description: The predicted risk at a typical hospital.}
