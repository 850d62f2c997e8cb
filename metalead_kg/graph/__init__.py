"""Derives the graph from records, names and rules, and keeps it in step with them."""
