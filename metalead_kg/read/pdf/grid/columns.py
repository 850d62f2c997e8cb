"""Finds a table's columns from the phrases of its body."""

from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed
from metalead_kg.read.pdf.page.boxes import centre, overlap, width

_TOUCH = 0.3


@dataclass(slots=True, eq=False)
class GridColumn:
    x0: float
    x1: float
    phrases: list[Phrase] = field(default_factory=list)
    rows: set[int] = field(default_factory=set)
    room: tuple[float, float] = (-inf, inf)
    """How far it can grow before it meets the neighbours of its own cells."""
    is_setting: bool = False
    """Its numbers name the rows, as horizons and sizes do."""

    def absorb(self, other: "GridColumn") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.phrases += other.phrases
        self.rows |= other.rows
        self.room = max(self.room[0], other.room[0]), min(self.room[1], other.room[1])

    def has_room_for(self, other: "GridColumn") -> bool:
        return self.room[0] - 1 < other.x0 and other.x1 < self.room[1] + 1

    @property
    def is_numeric(self) -> bool:
        words = sum([not phrase.is_value for phrase in self.phrases])
        if self.is_setting or not words:
            return not self.is_setting
        numbers = sum([phrase.parsed is not None for phrase in self.phrases])
        return numbers >= words or 2 * sum([phrase.has_decimals for phrase in self.phrases]) >= words

    @property
    def is_of_changes(self) -> bool:
        """Whether it holds only what is printed beside scores: deviations, or gains and losses."""
        filled = [phrase.text for phrase in self.phrases if not phrase.is_blank]
        return all(text[0] in "(±+-–↑↓" for text in filled) and any(text[0] not in "-–" for text in filled)


def find_columns(rows: list[list[Phrase]], header: list[Printed], down: list[Box]) -> list[GridColumn]:
    """Narrow phrases go first, so that one that spans two columns is known for what it is."""
    columns: list[GridColumn] = []
    spanning: list[GridColumn] = []
    cells = [_alone(phrase, number, row) for number, row in enumerate(rows) for phrase in row]
    # The cells of a short row, such as a count of wins for each pair of columns, may stand between columns.
    fullest = max(map(len, rows), default=0)
    for cell in sorted(cells, key=lambda cell: (len(rows[min(cell.rows)]) < 0.6 * fullest, width(cell))):
        touched = [column for column in columns if overlap(column, cell) > _TOUCH]
        are_apart = any(left.rows & right.rows for left, right in pairwise(touched))
        if are_apart or not all(column.has_room_for(cell) for column in touched):
            spanning.append(cell)
            continue
        for column in touched:
            cell.absorb(column)
            columns.remove(column)
        columns.append(cell)
    columns.sort(key=lambda column: column.x0)
    heads = [phrase for line in header for phrase in line.phrases]
    merged = columns[:1]
    for column in columns[1:]:
        if _is_walled(merged[-1], column, down) or not _is_tail(merged[-1], column, heads, spanning):
            merged.append(column)
        else:
            merged[-1].absorb(column)
    for cell in spanning:
        touched = [column for column in merged if overlap(column, cell) > _TOUCH]
        if len(touched) == 1:
            touched[0].absorb(cell)
    return _with_empty(merged, header)


def _alone(phrase: Phrase, number: int, row: list[Phrase]) -> GridColumn:
    left = max((other.x1 for other in row if other.x1 < phrase.x0 + _TOUCH), default=-inf)
    right = min((other.x0 for other in row if other.x0 > phrase.x1 - _TOUCH), default=inf)
    return GridColumn(phrase.x0, phrase.x1, [phrase], {number}, (left, right))


def _is_walled(left: GridColumn, right: GridColumn, down: list[Box]) -> bool:
    first = right.phrases[0]
    return any(left.x1 - 1 < rule.x0 < right.x0 + 1 and rule.y0 < first.y1 - 2 < rule.y1 for rule in down)


def _is_tail(left: GridColumn, right: GridColumn, heads: list[Phrase], spanning: list[GridColumn]) -> bool:
    """Whether the right column is only the rest of the left one."""
    if all(phrase.is_turned for phrase in left.phrases) != all(phrase.is_turned for phrase in right.phrases):
        return False
    if overlap(left, right) > 0.5 * min(width(left), width(right)):
        return True
    own = [any(overlap(h, a) > 0 >= overlap(h, b) for h in heads) for a, b in ((left, right), (right, left))]
    if all(own):
        return False
    if (
        left.is_numeric
        and right.is_of_changes
        and not (own[1] and any(p.text[0] not in "(±" for p in right.phrases))
    ):
        return True
    if not left.is_numeric and right.rows <= left.rows and not any(p.has_decimals for p in right.phrases):
        # A label that is justified in a narrow column falls apart at its wide spaces.
        bridges = sum(overlap(cell, left) > 0 and overlap(cell, right) > 0 for cell in spanning)
        is_sparse = 2 * len(right.rows) <= len(left.rows) and bool(heads) and not right.is_numeric
        return is_sparse or (bridges > 0 and len(right.rows) <= 2 * bridges + 1)
    close = right.x0 - left.x1 < 1.5 * right.phrases[0].size
    return not left.rows & right.rows and left.is_numeric == right.is_numeric and close and bool(heads)


def _with_empty(columns: list[GridColumn], header: list[Printed]) -> list[GridColumn]:
    """Adds a column for each header of the last line that has nothing under it."""
    heads = header[-1].phrases if header else []
    if len(heads) <= sum(column.is_numeric for column in columns):
        return columns
    owners = [min(heads, key=lambda head: abs(centre(head) - centre(column))) for column in columns]
    empty = [head for head in heads if head not in owners and all(overlap(c, head) < 0 for c in columns)]
    return sorted(columns + [GridColumn(head.x0, head.x1) for head in empty], key=lambda column: column.x0)


def column_of(phrase: Phrase, columns: list[GridColumn]) -> int:
    """The column that a phrase is in; for a label that spans several, the first."""
    touched = [index for index, column in enumerate(columns) if overlap(column, phrase) > _TOUCH]
    if len(touched) == 1:
        return touched[0]
    for index in touched:
        if phrase in columns[index].phrases:
            return index
    if touched and not phrase.is_value:
        return touched[0]
    return max(range(len(columns)), key=lambda index: overlap(columns[index], phrase))


def borders(columns: list[GridColumn]) -> list[float]:
    """The middle of each gap between columns."""
    return [(left.x1 + right.x0) / 2 for left, right in pairwise(columns)]
