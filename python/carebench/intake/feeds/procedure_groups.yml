description: Groups of codes that get a procedure-specific risk model beside the universal one.
kind: seed
key: [model_id, procedure_code]
columns:
  model_id:
    description: The group's name. It is published in lower case.
    required: true
    derive: lower(model_id)
  procedure_code:
    description: A code in the group.
    required: true
  subtype:
    description: The kind of operation, which is a predictor in the group's model. Blank is `other`.
    derive: coalesce(subtype, 'other')

rules:
  - rule: unusable_name
    action: rejected
    column: model_id
    description: The name is `universal`, `complexity`, `all` or `none`.
    when: model_id in ('universal', 'complexity', 'all', 'none')
