description: The risk factors in surgical models. Each is a column of `surgical_cases`.
kind: seed
key: [predictor_id]
columns:
  predictor_id:
    description: The column's name. It is published in lower case, with `_` between words.
    required: true
    derive: intake.column_name(predictor_id)
  type:
    type: category
    description: What the column holds.
    required: true
    levels:
      number: []
      integer: []
      yes_no: []
      category: []
  levels:
    description: A category's levels, separated by `|`, with the reference first.
  breaks:
    description: >
      Where a number's classes start, in rising order, such as `65|75|85`. With no breaks, the
      number enters the model as a straight line.
  minimum:
    type: number
    description: A smaller value is blanked and counted.
  maximum:
    type: number
    description: A larger value is blanked and counted.
  model_id:
    description: >
      The procedure groups whose models alone have this predictor, separated by `|`. Blank or
      `universal` means every model, `complexity` only those that test the text score, and `none`
      turns the predictor off.
    derive: coalesce(lower(model_id), 'universal')
  predictor_name:
    description: The name to show.
  reference_value:
    type: number
    description: A value in the class that is the reference. By default that is the lowest class.
  spellings:
    description: Other spellings of levels, such as `f=female|m=male`.
  is_laboratory:
    type: yes_no
    description: Whether it is a laboratory value. The text score is tested with and without those.

rules:
  - rule: unusable_name
    action: rejected
    column: predictor_id
    description: The id does not start with a letter, or is the name of another column or term.
    when: |
      not intake.is_free_case_column(predictor_id)
      or predictor_id in ('intercept', 'linear_risk', 'subtype', 'text_svm', 'cpt_ranges', 'rvu')
  - rule: not_a_number
    action: rejected
    column: type
    description: >
      The type is not numeric, though the row has breaks or limits, or the column is `age`, `bmi`,
      `height_cm`, `weight_kg` or `work_rvu`.
    when: |
      type not in ('number', 'integer') and (
          breaks is not null or minimum is not null or maximum is not null
          or predictor_id in ('age', 'bmi', 'height_cm', 'weight_kg', 'work_rvu')
      )
  - rule: bad_levels
    action: rejected
    column: levels
    description: A category has fewer than two levels or repeats one, or another type has levels.
    when: |
      if(
          type = 'category',
          list_unique(intake.items(lower(levels))) < greatest(2, len(intake.items(levels))),
          levels is not null
      )
  - rule: bad_spellings
    action: rejected
    column: spellings
    description: A spelling does not end in `=` and one of the levels.
    when: |
      not list_has_all(
          intake.items(levels),
          [trim(regexp_extract(item, '.=(.*)', 1)) for item in intake.items(spellings)]
      )
  - rule: bad_breaks
    action: rejected
    column: breaks
    description: The breaks are not numbers in rising order.
    when: |
      [try_cast(item as double) for item in intake.items(breaks)] is distinct from list_sort(list_distinct(
          [try_cast(item as double) for item in intake.items(breaks) if isfinite(try_cast(item as double))]
      ))
  - rule: minimum_over_maximum
    action: rejected
    column: minimum
    description: The minimum is over the maximum.
    when: minimum > maximum

notices:
  - level: warning
    query: |
      select 'The predictor ' || predictor_id || ' is for the model ' || model
          || ', which procedure_groups does not have, so it is not used there.'
      from (select predictor_id, unnest(intake.items(model_id)) as model from feeds.predictors)
      where model not in ('universal', 'complexity', 'none')
          and model not in (select model_id from feeds.procedure_groups)
      order by all
