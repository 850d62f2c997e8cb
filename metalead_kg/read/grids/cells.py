"""Turns typed and merged cells into rows of text, within limits."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.grids.model import Sheet, SheetRow, rich
from metalead_kg.read.model import Notice

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 5_000_000  # blank ones count too, up to each row's last
HIDDEN_SHEET = "it is hidden, and was not read"
_NOT_FORMAT_CODE = re.compile(r'"[^"]*"|[\\_*].')

Span = tuple[int, int, int, int]  # first column, first row, last column, last row


def cell_text(value: Any, number_format: str | None = None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # a spreadsheet's precision; beyond it is binary noise
        if number_format and "%" in _NOT_FORMAT_CODE.sub("", number_format):
            return f"{number.scaleb(2):f}%"
        return f"{number:f}"
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return "" if value is None else tidy(str(value))


class Budget:
    """Counts cells and text, since a small file can repeat them without end."""

    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: int, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        if self._cells > MAX_CELLS:
            raise too_large(f"{MAX_CELLS:,} cells")
        if self._characters > MAX_UNPACKED_BYTES:
            raise too_large(f"{MAX_UNPACKED_BYTES // 2**20} MiB of text")


def too_large(limit: str) -> InputError:
    return InputError(f"it is over the limit of {limit}. Save its table as CSV.")


def damaged(error: Exception) -> InputError:
    cause = shorten(tidy(str(error)), 80) or type(error).__name__
    return InputError(f"it is not a workbook, or is damaged or has a password ({cause}). Save it again.")


@dataclass
class CellGrid:
    """A sheet as its file holds it. Rows count from 1, and columns from 0."""

    name: str = ""
    rows: dict[int, list[str]] = field(default_factory=dict)
    merged: list[Span] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    warning: str = ""

    def put(self, number: int, index: int, text: str) -> None:
        cells = self.rows.setdefault(number, [])
        cells.extend([""] * (index + 1 - len(cells)))
        cells[index] = text

    def sheet(self, budget: Budget) -> Sheet:
        for left, top, right, bottom in self.merged:
            budget.spend(max(0, bottom - top))
            if not (text := SheetRow(top, self.rows.get(top, [])).cell(left)):
                continue
            for number in filter(self.rows.__contains__, range(top, bottom + 1)):
                budget.spend(left, len(text))
                self.put(number, left, rich(text).but(width=right - left + 1, is_repeat=number > top))
        name, rows = tidy(self.name), [SheetRow(*row) for row in sorted(self.rows.items())]
        notices = (Notice(f"sheet '{name}'", self.warning),) if self.warning else ()
        return Sheet(partial(iter, rows), name, "", notices, self.hidden_rows, self.hidden_columns)
