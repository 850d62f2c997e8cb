"""Finds rows that only an unrecognised column tells apart, such as one method at two scales."""

from collections.abc import Hashable, Iterator

from metalead_kg.model.text import shorten
from metalead_kg.read.model import Notice
from metalead_kg.read.sheets.columns import Column
from metalead_kg.read.sheets.sheets import SheetRow

_MOST_REMEMBERED = 100_000


class Twins:
    def __init__(self, columns: list[Column], *, has_method: bool) -> None:
        self._columns, self._has_method = columns, has_method
        self._first: dict[int, tuple[int, tuple[str, ...]]] = {}
        self._reported: set[int] = set()

    def check(self, row: SheetRow, identity: Hashable, place: str) -> Iterator[Notice]:
        """`identity` is the row's method, paper and board. Each column is reported once."""
        if len(self._reported) == len(self._columns):
            return
        if len(self._first) >= _MOST_REMEMBERED:
            self._first.clear()
        cells = tuple(row.cell(column.index) for column in self._columns)
        number, earlier = self._first.setdefault(hash(identity), (row.number, cells))
        for column, one, other in zip(self._columns, earlier, cells, strict=True):
            if one != other and column.index not in self._reported:
                self._reported.add(column.index)
                yield Notice(place, self._message(column, number, one, other))

    def _message(self, column: Column, number: int, one: str, other: str) -> str:
        as_method = "" if self._has_method else f", and --column '{column.header}=method' names the methods"
        return (
            f"'{shorten(column.label)}' ('{shorten(other, 20)}', not '{shorten(one, 20)}') tells it from row"
            f" {number}, which has the same method, paper, dataset and metric. Such rows will be ranked together;"
            f" --column '{column.header}=subset' gives each value its own board{as_method}"
        )
