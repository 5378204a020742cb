"""Procedure complexity (AMIA 2012): scores of each code, and how much they add to a risk model."""
