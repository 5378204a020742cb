models:
  - name: builds
    description: One row for the build that made this publication.
    config: {meta: {headline: true}}
    columns:
      - {name: build_id, data_type: varchar, description: The build's unique id. Each Parquet file's metadata holds it too.}
      - {name: built_at, data_type: timestamp, description: "When the build started, in UTC."}
      - {name: version, data_type: varchar, description: The release of carebench.}
      - {name: format_version, data_type: bigint, description: The version of the published format.}
      - {name: libraries, data_type: varchar, description: "The release of Python and of each library, as JSON."}
      - {name: is_demo, data_type: boolean, description: True if every figure is simulated.}
      - {name: settings, data_type: varchar, description: "Every setting's value, as JSON."}

  - name: input_files
    description: One row for each feed and file. Read equals kept plus skipped plus rejected.
    config: {meta: {headline: true}}
    columns:
      - {name: feed, data_type: varchar, description: The feed or seed that took the file.}
      - name: file_name
        data_type: varchar
        description: >
          The path within the data folder, then the sheet or archive member if there are several.
          A mapping's query over several files lists them all.
      - {name: sha256, data_type: varchar, description: The SHA-256 of each file's bytes.}
      - {name: read_count, data_type: bigint, description: "Rows under the header, empty ones aside."}
      - {name: kept_count, data_type: bigint, description: Rows that the results rest on.}
      - {name: skipped_count, data_type: bigint, description: Rows that are not data for this job.}
      - {name: rejected_count, data_type: bigint, description: Rows that break a rule.}
    data_tests:
      - unique_key: {arguments: {columns: [feed, file_name]}}

  - name: data_issues
    description: >
      One row for each feed, file, column and rule: why rows were not kept, values were blanked or
      a file was not used.
    columns:
      - {name: feed, data_type: varchar, description: "The feed or seed, or `none` for a file that was not used."}
      - {name: file_name, data_type: varchar, description: "The file, as in `input_files`."}
      - {name: column_name, data_type: varchar, description: The column at fault. NULL where the rule is about the whole row.}
      - {name: rule, data_type: varchar, description: The rule's name.}
      - {name: action, data_type: varchar, description: "`skipped` or `rejected` for rows, `blanked` for values, `ignored` for a file."}
      - {name: row_count, data_type: bigint, description: The rows affected.}
    data_tests:
      - unique_key: {arguments: {columns: [feed, file_name, column_name, rule]}}
