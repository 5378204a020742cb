models:
  - name: int_procedures__codes
    description: >
      One row for each code, with its count of descriptions. If most cases have a code of five
      digits, the codes are taken as CPT, and each has its number and range.
    data_tests:
      - unique_key: {arguments: {columns: [procedure_code]}}
  - name: int_procedures__further_values
    description: One row for each case with a value of a predictor that no surgical risk model uses.
  - name: int_procedures__fits
    description: >
      One row, or none without codes. Each column is a table of results, as a list, which the
      `complexity_fit` macro reads. `carebench.fits.procedures.schemas` declares them.
