"""A table's columns, each with the labels that its header rows give it."""

import re
from dataclasses import dataclass

from metalead_kg.model.text import shorten
from metalead_kg.read.sheets.blocks import Header
from metalead_kg.read.sheets.header_names import HeaderNames
from metalead_kg.read.sheets.numbers import is_blank
from metalead_kg.read.sheets.profile import ColumnProfile, Profile

_UNIT = re.compile(r"[(\[]?(?:in )?(?:%|percent|points|[↑↓]|(?:lower|higher) is better)[)\]]?", re.IGNORECASE)
_MOST_LISTED = 8


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    groups: tuple[str, ...]  # the labels that span it, from the top
    profile: ColumnProfile
    unit: str = ""
    part: int = 0  # which of a cell's `parts` scores is this column's, as under "EM/F1"
    parts: int = 1

    @property
    def label(self) -> str:
        return " ".join((*self.groups, self.header)).strip() or f"column {self.index + 1}"


def columns_of(header: Header, profile: Profile, names: HeaderNames) -> list[Column]:
    columns = []
    spanning = [""] * len(header.rows)
    for index in range(max(len(row.cells) for row in header.rows)):
        cells = [row.cell(index) for row in header.rows]
        labels = []
        for level, cell in enumerate(cells):
            if cell:  # it spans the columns to its right, until a label at its level or above begins
                spanning[level:] = [cell] + [""] * (len(cells) - level - 1)
            if cell or (any(cells[level:]) and not names.labels_rows(spanning[level])):
                labels.append(spanning[level])
        units = [label for label in labels[1:] if _UNIT.fullmatch(label)]
        labels = [label for label in dict.fromkeys(labels) if label not in units and not is_blank(label)]
        if fields := [label for label in labels if names.labels_rows(label)]:
            labels = fields[-1:]
        *groups, last = labels or [""]
        columns.append(Column(index, last, tuple(groups), profile.columns[index], " ".join(units)))
    return columns


def listing(columns: list[Column]) -> str:
    labels = ", ".join(f"'{shorten(column.label, 30)}'" for column in columns[:_MOST_LISTED])
    more = len(columns) - _MOST_LISTED
    return f"{labels} and {more:,} more" if more > 0 else labels
