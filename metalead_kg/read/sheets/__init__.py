"""Grids to records, by one set of rules for every kind of table."""
