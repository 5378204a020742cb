"""Logistic regression: its terms, imputation, design matrices, solver and selection."""
