"""Reads a paper's PDF: its text in reading order and its tables, cell by cell."""

from metalead_kg._pdf.model import Box, Cell, Document, Number, Row, Section, Table, UnreadTable

__all__ = ["Box", "Cell", "Document", "Number", "Row", "Section", "Table", "UnreadTable"]
