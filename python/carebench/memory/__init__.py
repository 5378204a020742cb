"""The project's own models, run in memory with no dbt process: for notebooks and quick commands."""
