"""Reads a paper's PDF: its text in reading order and its tables, cell by cell."""

from metalead_kg.read.pdf.document import read_document
from metalead_kg.model.document import Box, Cell, Document, Number, Row, Section, Table, UnreadTable
from metalead_kg.read.pdf.picture import Picture, render_table

__all__ = [
    "Box",
    "Cell",
    "Document",
    "Number",
    "Picture",
    "Row",
    "Section",
    "Table",
    "UnreadTable",
    "read_document",
    "render_table",
]
