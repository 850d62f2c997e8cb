"""Plots of the catalogue's answers."""

from pathlib import Path

from metalead_kg._output.table import Table
from metalead_kg.errors import UsageError


def plot_answer(query: str, rows: Table, path: Path) -> None:
    raise UsageError(f"There is no plot for {query}.")
