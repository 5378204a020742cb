"""Glue between the Arrow tables of Python models and the functions in `carebench.stats`."""
