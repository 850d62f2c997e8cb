"""Turns a workbook's typed and merged cells into rows of text, within limits."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.model import Notice
from metalead_kg.read.sheets.sheets import Sheet, SheetRow

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 5_000_000  # blank ones count too, up to each row's last
_NOT_FORMAT_CODE = re.compile(r'"[^"]*"|[\\_*].')

Span = tuple[int, int, int, int]  # first column, first row, last column, last row; counted from 1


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
    return InputError(f"the workbook is over the limit of {limit}. Save its table as CSV.")


def damaged(error: Exception) -> InputError:
    cause = shorten(tidy(str(error)), 80) or type(error).__name__
    return InputError(f"it is not a workbook, or is damaged or has a password ({cause}). Save it again.")


def merged_sheet(
    name: str, rows: list[SheetRow], merged: Iterable[Span], warnings: list[str], budget: Budget
) -> Sheet:
    by_number = {row.number: row for row in rows}
    for left, top, _, bottom in merged:
        budget.spend(max(0, bottom - top))
        text = by_number[top].cell(left - 1) if top in by_number else ""
        # Only a label is repeated down its rows: a merged score is one result.
        if not re.fullmatch(r"[\d.%-]*", text) or re.fullmatch(r"\d{4}(\.\d+)?", text):
            for row in filter(None, map(by_number.get, range(top + 1, bottom + 1))):
                budget.spend(left, len(text))
                row.cells.extend([""] * (left - len(row.cells)))
                row.cells[left - 1] = text
    name = tidy(name)
    return Sheet(
        partial(iter, rows), name, notices=tuple(Notice(f"sheet '{name}'", text) for text in warnings)
    )
