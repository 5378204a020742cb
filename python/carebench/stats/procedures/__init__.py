"""Scores of procedure codes, from their cases and their words."""
