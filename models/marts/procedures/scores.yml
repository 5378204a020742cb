models:
  - name: procedure_complexities
    description: >
      One row for each outcome, method and code that the method can score. Scores are learned from
      training cases only. Higher is riskier, and each method has a scale of its own.
    columns:
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - name: method
        data_type: varchar
        description: >
          `text_svm`, `cpt_svm`, `cpt_ranges` or `rvu`; or a linear risk from the `code` alone,
          `code_and_words` or `code_and_pieces`.
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - {name: procedure_description, data_type: varchar, description: The description that was used.}
      - name: description_status
        data_type: varchar
        description: "`ok`; or `no_description` or `no_known_word`, where the `text_svm` score says nothing."
      - name: score
        data_type: double
        description: >
          An SVM's score with no intercept, the range's event rate, the work RVU, or a logit. A code
          with no known word has a `text_svm` of 0.
      - {name: status, data_type: varchar, description: "`ok`, or `small_cell` for the rate of a range with too few cases."}
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, method, procedure_code]}}

  - name: procedure_descriptions
    description: One row for each code, with what the text scores can make of its description.
    columns:
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - {name: procedure_description, data_type: varchar, description: The description that was used.}
      - {name: range_id, data_type: varchar, description: "The code's group in `code_ranges`. NULL if the codes are not CPT."}
      - name: description_count
        data_type: bigint
        description: >
          The descriptions in `procedures` and the cases that differ in more than case, spaces and
          punctuation.
      - {name: word_count, data_type: bigint, description: The distinct words in the description.}
      - {name: known_word_count, data_type: bigint, description: Those of them that a training case's code has.}
      - {name: status, data_type: varchar, description: "`ok`, `no_description` or `no_known_word`."}
    data_tests:
      - unique_key: {arguments: {columns: [procedure_code]}}

  - name: word_complexities
    description: One row for each outcome, and each word that a training case's code has.
    columns:
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - {name: word, data_type: varchar, description: "The word, case-folded."}
      - {name: weight, data_type: double, description: What each use of the word adds to a code's `text_svm` score.}
      - {name: procedure_count, data_type: bigint, description: "The codes that have the word, with or without cases."}
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, word]}}

  - name: word_procedures
    description: One row for each word, and each code whose description has it.
    columns:
      - {name: word, data_type: varchar, description: "The word, case-folded."}
      - {name: procedure_code, data_type: varchar, description: "The code, as written in the input."}
      - {name: procedure_description, data_type: varchar, description: The code's description.}
      - {name: code_number, data_type: bigint, description: "The code as a number, if it is a CPT code of five digits."}
      - {name: range_id, data_type: varchar, description: "The code's group in `code_ranges`. NULL if the codes are not CPT."}
    data_tests:
      - unique_key: {arguments: {columns: [word, procedure_code]}}

  - name: word_spans
    description: One row for each word, with how widely it spreads over the codes.
    columns:
      - {name: word, data_type: varchar, description: "The word, case-folded."}
      - {name: word_rank, data_type: bigint, description: 1 for the word in most codes. Ties go in the words' order.}
      - {name: procedure_count, data_type: bigint, description: "The codes that have the word, with or without cases."}
      - {name: first_code, data_type: varchar, description: The one of them that sorts first.}
      - {name: last_code, data_type: varchar, description: The one of them that sorts last.}
      - {name: range_count, data_type: bigint, description: "The groups in `code_ranges` that they fall in. NULL if the codes are not CPT."}
      - {name: examples, data_type: varchar, description: "The descriptions of the first, middle and last of them, separated by `|`."}
    data_tests:
      - unique_key: {arguments: {columns: [word]}}
