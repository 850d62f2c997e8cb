"""What every kind of table file is turned into: sheets of numbered rows of text."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from metalead_kg.read.model import Notice

MAX_COLUMNS = 16_384  # as in Excel


class SheetRow(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Sheet(NamedTuple):
    rows: Callable[[], Iterable[SheetRow]]  # each call starts again, so a large file is never held in memory
    name: str = ""  # a text file's only sheet has none
    separator: str = ""
    notices: tuple[Notice, ...] = ()

    def place(self, row: SheetRow) -> str:
        return f"sheet '{self.name}', row {row.number}" if self.name else f"line {row.number}"
