"""Reads a paper's PDF: its text in reading order and its tables, cell by cell."""
