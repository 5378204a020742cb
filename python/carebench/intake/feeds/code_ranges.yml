description: >
  The groups of CPT codes behind the `cpt_ranges` score. A code takes the narrowest range that holds
  it, so finer ranges can be added inside the shipped ones. A code in none is `other`.
kind: seed
key: [first_code, last_code]
columns:
  first_code:
    type: integer
    description: The lowest code in the range.
    required: true
  last_code:
    type: integer
    description: The highest code in the range.
    required: true
  range_id:
    description: The group's name. Several ranges may share one.
    required: true

rules:
  - rule: first_over_last
    action: rejected
    column: first_code
    description: The first code is over the last.
    when: first_code > last_code
