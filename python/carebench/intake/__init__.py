"""Intake: files become typed, marked and counted rows in the work database."""
