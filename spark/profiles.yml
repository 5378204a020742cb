carebench:
  target: session
  outputs:
    # Whichever Spark pyspark is set up to start or reach.
    session:
      type: spark
      method: session
      host: unused
      schema: carebench
      threads: 1
      server_side_parameters:
        # Spark warns hundreds of times about windows over tables of a few rows.
        spark.log.level: ERROR
        spark.ui.showConsoleProgress: "false"
