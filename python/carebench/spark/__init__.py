"""Runs the early warning subject on Spark: intake in Spark SQL, then the project's own models."""

FEEDS = ("encounters", "deterioration_events", "vitals", "external_scores")
