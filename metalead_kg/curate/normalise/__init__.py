"""Replaces a run's names by those of a list."""
