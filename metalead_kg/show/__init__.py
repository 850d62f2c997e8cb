"""Rows as text and as plots."""
