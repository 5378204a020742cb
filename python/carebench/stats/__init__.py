"""Statistics as pure functions of arrays. Nothing here knows of dbt, DuckDB or files."""
