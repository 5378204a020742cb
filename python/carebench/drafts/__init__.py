"""First drafts of `mapping.yml` and `measures.csv`, for a person to check and finish."""
