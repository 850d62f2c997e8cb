"""Fills in papers' titles, authors and dates. What it finds is a source of its own, which has no results."""
