"""Telling a system's name from the other labels of its row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from metalead_kg.extraction.rules import labels
from metalead_kg.model.document import Cell

SYSTEM_COLUMN = re.compile(r"model|method|system|approach|parser|tagger", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"[(#]?(?:[A-Z]?\d{1,2}|[A-Za-z])[.)]?")
_NUMBER_COLUMN = re.compile(r"#|no\.?|id|ind(?:ex)?|row|exp\.?|", re.IGNORECASE)
_TICK = re.compile(r"[✓✔√☑+]|[Yy]es|Y")
_DASH = re.compile(r"[–—−-]+")
_CROSS = re.compile(r"[✗✘×✕•·]|[Nn]o|N|[Nn]one|[Nn]/[Aa]")


class RowName(NamedTuple):
    name: str = ""
    detail: str = ""
    """What other columns add, such as a backbone or the features ticked."""
    group: str = ""
    """A label to its left that it shares with its neighbours."""


def name_rows(rows: Sequence[Sequence[Cell]]) -> list[RowName]:
    """Each row is given as those of its labels that name no dataset, task or metric."""
    rows = [[cell for cell in row if not _DASH.fullmatch(cell.text)] for row in rows]
    columns: dict[int, list[Cell]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row):
        columns[cell.column].append(cell)
    if len(columns) < 2:
        return [RowName(_worded(row[0]) if row else "") for row in rows]
    ticks = {column for column, cells in columns.items() if all(map(_is_sign, cells))}
    worded = {c: cells for c, cells in columns.items() if c not in ticks and not _numbers_rows(cells)}
    main = max(worded, key=lambda column: _names_systems(worded[column]), default=-1)
    groups = {
        c for c, cells in worded.items() if c < main and len({cell.text for cell in cells}) < len(cells)
    }
    names = [
        RowName(
            name="".join(cell.text for cell in row if cell.column == main),
            detail=", ".join(_worded(cell) for cell in row if cell.column in worded.keys() - groups - {main}),
            group=", ".join(_worded(cell) for cell in row if cell.column in groups),
        )
        for row in rows
    ]
    return [
        _tidied(name, _ticked(row, ticks) if names.count(name) > 1 or not name.name else "")
        for name, row in zip(names, rows, strict=True)
    ]


def _tidied(name: RowName, ticked: str) -> RowName:
    first, *others = [part for part in (name.name, name.detail, ticked) if part] or [""]
    return RowName(first, ", ".join(others), name.group) if first else RowName(name.group)


def _names_systems(cells: list[Cell]) -> tuple[bool, bool, int]:
    texts = {cell.text for cell in cells if cell.text[0].isalpha() or labels.has_citation(cell.text)}
    return (
        SYSTEM_COLUMN.search(" ".join(cells[0].header)) is not None,
        any(map(labels.has_citation, texts)),
        sum(not labels.continues(text) for text in texts),
    )


def _numbers_rows(cells: list[Cell]) -> bool:
    is_headed = _NUMBER_COLUMN.fullmatch(" ".join(cells[0].header)) is not None
    return is_headed and all(_ROW_NUMBER.fullmatch(cell.text) for cell in cells)


def _is_sign(cell: Cell) -> bool:
    return bool(_TICK.fullmatch(cell.text) or _CROSS.fullmatch(cell.text))


def _ticked(row: Sequence[Cell], columns: set[int]) -> str:
    ticked = (cell for cell in row if cell.column in columns and _TICK.fullmatch(cell.text))
    return " + ".join(cell.header[-1] for cell in ticked if cell.header)


def _worded(cell: Cell) -> str:
    """A bare number needs its header: `Layers 24`."""
    return cell.text if re.search(r"[^\W\d]", cell.text) else " ".join([*cell.header[-1:], cell.text])
