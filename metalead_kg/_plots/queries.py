"""Plots of the catalogue's answers."""

from collections.abc import Callable
from pathlib import Path

from metalead_kg._output.table import Table
from metalead_kg.errors import UsageError


def plot_answer(query: str, rows: Table, path: Path, sibling: Callable[[str], Table] | None = None) -> None:
    raise UsageError(f"There is no plot for {query}.")
