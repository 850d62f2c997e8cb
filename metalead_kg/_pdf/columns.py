"""Finds a table's columns from the phrases of its body."""

from dataclasses import dataclass, field
from itertools import pairwise

from metalead_kg._pdf.boxes import centre, overlap, width
from metalead_kg._pdf.phrases import Phrase, Printed


@dataclass(slots=True, eq=False)
class Column:
    x0: float
    x1: float
    phrases: list[Phrase] = field(default_factory=list)
    lines: set[Printed] = field(default_factory=set)

    def add(self, phrase: Phrase, line: Printed) -> None:
        self.x0, self.x1 = min(self.x0, phrase.x0), max(self.x1, phrase.x1)
        self.phrases.append(phrase)
        self.lines.add(line)

    def absorb(self, other: "Column") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.phrases += other.phrases
        self.lines |= other.lines

    @property
    def is_numeric(self) -> bool:
        numbers = sum(phrase.parsed is not None for phrase in self.phrases)
        decimals = sum(phrase.has_decimals for phrase in self.phrases)
        words = sum(not phrase.is_value for phrase in self.phrases)
        return numbers >= words or (decimals > 0 and 2 * decimals >= words)


def find_columns(lines: list[Printed], header: list[Printed]) -> list[Column]:
    """Narrow phrases go first, so that one that spans two columns is known for what it is."""
    columns: list[Column] = []
    placed = sorted(((phrase, line) for line in lines for phrase in line.phrases), key=lambda p: width(p[0]))
    for phrase, line in placed:
        touched = [column for column in columns if overlap(column, phrase) > 0.3]
        if not touched:
            columns.append(Column(phrase.x0, phrase.x1, [phrase], {line}))
        elif not any(_side_by_side(a, b) for a in touched for b in touched if a.x0 < b.x0):
            for other in touched[1:]:
                touched[0].absorb(other)
                columns.remove(other)
            touched[0].add(phrase, line)
    columns.sort(key=lambda column: column.x0)
    heads = [phrase for line in header for phrase in line.phrases]
    merged = columns[:1]
    for column in columns[1:]:
        if _is_one(merged[-1], column, heads):
            merged[-1].absorb(column)
        else:
            merged.append(column)
    return _with_empty(merged, header)


def _side_by_side(left: Column, right: Column) -> bool:
    """Whether two columns are filled in the same rows. One label with a wide gap in it is not enough."""
    shared = len(left.lines & right.lines)
    if left.is_numeric or right.is_numeric:
        return shared > 0
    return shared > 0


def _is_one(left: Column, right: Column, heads: list[Phrase]) -> bool:
    """Whether the right column is only the tail of the left one: a change in brackets, or a stray dash."""
    own = [head for head in heads if overlap(head, right) > 0 and overlap(head, left) <= 0]
    if own and any(overlap(head, left) > 0 and overlap(head, right) <= 0 for head in heads):
        return False
    if left.is_numeric and all(
        phrase.text.startswith(("(", "±")) or phrase.is_blank for phrase in right.phrases
    ):
        return not all(phrase.is_blank for phrase in right.phrases) or not left.lines & right.lines
    close = right.x0 - left.x1 < 1.5 * right.phrases[0].size
    return not left.lines & right.lines and left.is_numeric == right.is_numeric and close and bool(heads)


def _with_empty(columns: list[Column], header: list[Printed]) -> list[Column]:
    """Adds a column for each header of the last line that has nothing under it."""
    if not header or len(header[-1].phrases) <= len(columns):
        return columns
    for phrase in header[-1].phrases:
        owners = [
            min(header[-1].phrases, key=lambda p: abs(centre(p) - centre(column))) for column in columns
        ]
        if phrase not in owners and all(overlap(column, phrase) < 0 for column in columns):
            columns.append(Column(phrase.x0, phrase.x1))
    return sorted(columns, key=lambda column: column.x0)


def column_of(phrase: Phrase, columns: list[Column]) -> int:
    """The column that a phrase is in; for a label that spans several, the first."""
    touched = [index for index, column in enumerate(columns) if overlap(column, phrase) > 0.3]
    if touched and not phrase.is_value:
        return touched[0]
    return max(range(len(columns)), key=lambda index: overlap(columns[index], phrase))


def borders(columns: list[Column]) -> list[float]:
    """The middle of each gap between columns."""
    return [(left.x1 + right.x0) / 2 for left, right in pairwise(columns)]
