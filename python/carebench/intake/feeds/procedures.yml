description: What each procedure code means. A case's code needs no row here.
kind: lookup
key: [procedure_code]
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
