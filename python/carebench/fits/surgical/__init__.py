"""Surgical risk (Bilimoria 2013): from the prepared tables to fitted models and their checks."""
