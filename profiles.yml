carebench:
  target: local
  outputs:
    local:
      type: duckdb
      # The plugin moves this file into the output folder.
      path: work.duckdb
      threads: 2
      plugins:
        - module: carebench.plugin
          config:
            use_work_database: true
