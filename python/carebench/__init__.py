"""A health-care quality-reporting warehouse on dbt and DuckDB."""
