models:
  - name: risk_models
    description: One row for each surgical risk model and outcome, fitted or not.
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: outcome_name, data_type: varchar, description: The outcome's name.}
      - {name: case_count, data_type: bigint, description: "Cases whose outcome is known. NULL under `min_cell_size`."}
      - {name: event_count, data_type: bigint, description: "Those with the outcome. NULL with `case_count`."}
      - {name: hospital_count, data_type: bigint, description: The hospitals that those cases name.}
      - name: hospital_sd
        data_type: double
        description: >
          The SD of hospitals' log odds ratios. NULL with fewer than two hospitals.
      - {name: mean_risk, data_type: double, description: "The mean risk of those cases, at a typical hospital."}
      - name: new_procedure_linear_risk
        data_type: double
        description: >
          The universal model's linear risk for a code that `procedure_risks` lacks.
      - name: procedure_text
        data_type: varchar
        description: >
          What informs the linear risks beside the cases: `words`, `pieces` of words too, or NULL.
      - name: split_by
        data_type: varchar
        description: >
          What chose the validation cases: `split_column`, `latest_year` or `patient_hash`.
      - name: status
        data_type: varchar
        description: >
          `ok`, or why there is no model: `no_data`, `too_few_events` or `not_converged`.
    data_tests:
      - unique_key: {arguments: {columns: [model_id, outcome_id]}}

  - name: risk_coefficients
    description: One row for each fitted model, outcome and term, from the fit on all cases.
    config:
      meta: {headline: true}
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - name: term
        data_type: varchar
        description: >
          `intercept`, `linear_risk`, `subtype=<subtype>`, or a term in `risk_terms`.
      - {name: estimate, data_type: double, description: The log odds ratio for one unit of the term.}
      - {name: standard_error, data_type: double, description: The estimate's standard error.}
    data_tests:
      - unique_key: {arguments: {columns: [model_id, outcome_id, term]}}

  - name: risk_predictors
    description: >
      One row for each predictor, as the `predictors` seed stood for this build. It says how a new
      patient's values are read.
    columns:
      - {name: predictor_id, data_type: varchar, description: "The column of `surgical_cases`."}
      - {name: predictor_name, data_type: varchar, description: "The name to show, if it has one."}
      - {name: type, data_type: varchar, description: "`number`, `integer`, `yes_no` or `category`."}
      - {name: levels, data_type: varchar, description: "A category's levels, separated by `|`."}
      - {name: spellings, data_type: varchar, description: "Other spellings of the levels, such as `f=female|m=male`."}
      - {name: breaks, data_type: varchar, description: "Where a number's classes start, separated by `|`."}
      - {name: minimum, data_type: double, description: "The smallest valid value, if there is one."}
      - {name: maximum, data_type: double, description: "The largest valid value, if there is one."}
      - {name: model_id, data_type: varchar, description: "The models that have it, separated by `|`."}
    data_tests:
      - unique_key: {arguments: {columns: [predictor_id]}}

  - name: risk_terms
    description: >
      One row for each model and each class of each predictor, or for the predictor if it enters as
      a straight line. All outcomes share them.
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: term, data_type: varchar, description: "`<predictor_id>=<level>`, or the predictor's id for a straight line."}
      - name: term_number
        data_type: bigint
        description: >
          The term's place in the model's list, with a predictor's levels in order.
      - {name: predictor_id, data_type: varchar, description: "The column of `surgical_cases`."}
      - {name: predictor_name, data_type: varchar, description: The predictor's name.}
      - {name: predictor_type, data_type: varchar, description: "`number`, `integer`, `yes_no` or `category`."}
      - {name: minimum, data_type: double, description: "The predictor's smallest valid value, if it has one."}
      - {name: maximum, data_type: double, description: "The predictor's largest valid value, if it has one."}
      - {name: level, data_type: varchar, description: The class that makes the term 1. NULL if the term is the value itself.}
      - name: lower_bound
        data_type: double
        description: >
          The class holds values from this one on. A level's value is its place, from 0. NULL is no
          limit.
      - {name: upper_bound, data_type: double, description: The class holds values under this one. NULL is no limit.}
      - {name: is_reference, data_type: boolean, description: True for the class that the others are compared with.}
      - {name: mean, data_type: double, description: "The term's mean, for imputation. NULL unless the status is `ok`."}
      - name: status
        data_type: varchar
        description: >
          `ok` if the term has coefficients. Otherwise `reference`, `no_variation` (no case, or
          every case, is in the class), `too_few_values` or `no_data`.
    data_tests:
      - unique_key: {arguments: {columns: [model_id, term]}}

  - name: risk_term_covariances
    description: >
      One row for each model and ordered pair of its `ok` terms. With `risk_terms.mean`, they give
      the imputation for any set of missing predictors.
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: term, data_type: varchar, description: A term.}
      - {name: other_term, data_type: varchar, description: "Another term, or the same."}
      - {name: covariance, data_type: double, description: Their covariance. The matrix is positive definite.}
    data_tests:
      - unique_key: {arguments: {columns: [model_id, term, other_term]}}

  - name: procedure_groups
    description: One row for each procedure-specific model and code.
    columns:
      - {name: model_id, data_type: varchar, description: The procedure group.}
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - name: subtype
        data_type: varchar
        description: >
          The code's subtype. It adds the coefficient of `subtype=<subtype>`, if there is one.
    data_tests:
      - unique_key: {arguments: {columns: [model_id, procedure_code]}}

  - name: procedure_risks
    description: >
      One row for each outcome with a universal model, and each code in a case or in `procedures`.
    columns:
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - name: procedure_description
        data_type: varchar
        description: >
          From `procedures`, or else the commonest among the code's cases.
      - {name: work_rvu, data_type: double, description: "From `procedures`, or else the highest among the code's cases."}
      - name: case_count
        data_type: bigint
        description: >
          The code's cases whose outcome is known. NULL if over 0 and under `min_cell_size`.
      - name: linear_risk
        data_type: double
        description: >
          The code's shrunken logit of the outcome, which is the term `linear_risk`. With no case,
          the logit of the mean risk of codes like it.
      - name: basis
        data_type: varchar
        description: >
          What the linear risk rests on: `cases` (25 or more), `few_cases_and_words`, `few_cases`,
          or with no case its description's `words`, or else the `average` code.
      - name: mean_risk
        data_type: double
        description: >
          The risk of the average patient who has this procedure. For a code with under 25 cases, of
          all patients as if they had it.
      - {name: risk_sd, data_type: double, description: The SD of those patients' risks.}
      - name: as_new_linear_risk
        data_type: double
        description: >
          For a code under `min_cell_size`, its linear risk as a new code, learned without the cases
          of any such code. It repeats no small cell's outcomes, so the calculator page can hold it.
      - {name: as_new_basis, data_type: varchar, description: "What that rests on: `words` or `average`."}
      - {name: as_new_mean_risk, data_type: double, description: "`mean_risk` at that linear risk."}
      - {name: as_new_risk_sd, data_type: double, description: "`risk_sd` at that linear risk."}
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, procedure_code]}}
