"""Which numbers a model's addresses, such as `T2 c4-c6 r3:c7`, stand for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metalead_kg.extraction.llm.grid import Spot

_RANGE = re.compile(r"(?P<axis>[rct])(?P<first>[0-9]{1,9})(?:-(?P=axis)?(?P<last>[0-9]{1,9}))?")
_TABLE = re.compile(r"t[a-z0-9]+")


class Area(NamedTuple):
    """Where a part is None, the area is not narrowed by it."""

    tables: frozenset[str] | None = None
    rows: range | None = None
    columns: range | None = None

    @property
    def rank(self) -> int:
        """The narrower kind of area has the higher rank."""
        if self.rows is not None:
            return 3 if self.columns is None else 4
        return 2 if self.columns is not None else int(self.tables is not None)

    def covers(self, spot: Spot) -> bool:
        return (
            (self.tables is None or spot.table.casefold() in self.tables)
            and (self.rows is None or spot.row in self.rows)
            and (self.columns is None or spot.column in self.columns)
        )


def areas_in(addresses: str) -> Iterator[tuple[str, Area | None]]:
    """Each address with its area, or None where it is no address."""
    text = re.sub(r"\s*([-:])\s*", r"\1", re.sub("[–—−]", "-", addresses.casefold()))
    for address in re.findall(r"[^\s,;]+", text):
        yield address, _area(address)


def _area(address: str) -> Area | None:
    if address == "all":
        return Area()
    parts: dict[str, range] = {}
    tables = None
    for part in address.split(":"):
        if (match := _RANGE.fullmatch(part)) and match["axis"] not in parts:
            parts[match["axis"]] = range(int(match["first"]), int(match["last"] or match["first"]) + 1)
        elif _TABLE.fullmatch(part) and not tables:
            tables = frozenset([part])
        else:
            return None
    if "t" in parts:
        tables = frozenset(f"t{number}" for number in parts["t"][:1000])
    return Area(tables, parts.get("r"), parts.get("c"))
