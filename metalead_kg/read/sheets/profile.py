"""A first look at all of a table's rows, which tells what its columns can be."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from metalead_kg.names.headings import value_parts
from metalead_kg.read.sheets.numbers import DecimalMarks, is_blank, is_number
from metalead_kg.read.sheets.sheets import SheetRow

_MOST_VALUES = 200
_LINK = re.compile(r"https?://|www\.|arxiv:|doi:", re.IGNORECASE)


@dataclass
class ColumnProfile:
    numbers: int = 0
    words: int = 0
    empty: int = 0
    slashed: int = 0  # cells such as 84.6/83.4
    repeats: int = 0  # cells that say what the last filled one said
    last: str = ""
    values: Counter[str] = field(default_factory=Counter)  # the first distinct words
    marks: DecimalMarks = field(default_factory=DecimalMarks)

    @property
    def is_numeric(self) -> bool:
        return self.numbers > 0 and self.numbers >= self.words

    @property
    def holds_links(self) -> bool:
        return (
            2 * sum(count for value, count in self.values.items() if _LINK.match(value)) > self.values.total()
        )

    @property
    def is_grouped(self) -> bool:
        """Each value stands once, at the top of its group, as merged cells are saved in a text file."""
        filled = self.numbers + self.words
        return filled > 0 and not self.repeats and self.empty >= max(2, filled / 2)

    def note(self, cell: str) -> None:
        if not cell:
            self.empty += 1
            return
        self.repeats += cell == self.last
        self.last = cell
        if is_number(cell):
            self.numbers += 1
            self.slashed += len(value_parts(cell)) > 1
            self.marks.note(cell)
        elif not is_blank(cell):
            self.words += 1
            if len(self.values) < _MOST_VALUES or cell in self.values:
                self.values[cell] += 1


class Profile:
    def __init__(self) -> None:
        self.columns: dict[int, ColumnProfile] = defaultdict(ColumnProfile)
        self.rows = 0

    def note(self, row: SheetRow) -> None:
        if len(row.filled) > 1:
            self.rows += 1
            for index, cell in enumerate(row.cells):
                self.columns[index].note(cell)
