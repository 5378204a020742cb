description: >
  What each procedure code means. A case's code needs no row here. A code that one file gives
  twice takes the description that sorts first and the higher RVU, and is counted in
  `procedure_descriptions`.
kind: lookup
key: [procedure_code]
on_conflict: keep
columns:
  procedure_code:
    description: The code, in any code system, kept exactly as written.
    required: true
  procedure_description:
    description: The procedure in words.
    required: true
    if_blank: skipped
  work_rvu:
    type: number
    description: The work relative value units.
    minimum: 0
