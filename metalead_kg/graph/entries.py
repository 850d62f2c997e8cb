"""An entry is one result of a board, however many reports of it there are. Boards and summaries share these rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

LEADING = 250  # a board with more results lists this many of its best, so that its top is read alone
_CREDIT = {"proposed": 0, "variation": 1, None: 2, "baseline": 3}


class BoardEntry(NamedTuple):
    result: str
    merit: Decimal  # the score, signed so that more is better
    kind: str | None  # the experiment type
    paper: str | None
    method: str | None
    earliest: int | None  # the months that the paper's date allows
    latest: int | None

    @property
    def is_own(self) -> bool:
        """Proposed, or of unknown type, as all results of Papers with Code are."""
        return self.kind in ("proposed", None)

    def is_before(self, other: "BoardEntry") -> bool:
        return self.latest is not None and other.earliest is not None and self.latest < other.earliest


class Repeat(NamedTuple):
    """One system's score, which papers quote as a baseline."""

    origin: BoardEntry | None  # the result that they quote, where its paper is known
    quotations: list[BoardEntry]  # the earliest first


def precedence(entry: BoardEntry) -> tuple[object, ...]:
    """Sorts the best first, and of equal scores the earliest."""
    return (
        -entry.merit,
        entry.latest is None,
        entry.latest,
        _CREDIT[entry.kind],
        entry.paper or "",
        not entry.method,
        entry.method,
        entry.result,
    )


def repeats(tied: Iterable[BoardEntry]) -> Iterator[Repeat]:
    """The repeats among entries of one score on one board.

    Named entries are one system only if their methods are one. Entries without a name are taken for one system,
    unless the names of the others show that several have this score.
    """
    systems = defaultdict(list)
    for entry in sorted(tied, key=precedence):
        if entry.paper:
            systems[entry.method].append(entry)
    if len(systems.keys() - {None}) > 1:
        systems.pop(None, None)
    for entries in systems.values():
        if quotations := [entry for entry in entries if entry.kind == "baseline"]:
            origin = next((entry for entry in entries if _is_origin(entry, quotations)), None)
            if len({entry.paper for entry in (origin or quotations[0], *quotations)}) > 1:
                yield Repeat(origin, quotations)


def _is_origin(entry: BoardEntry, quotations: list[BoardEntry]) -> bool:
    if entry.method:
        return entry.kind in ("proposed", "variation")
    return entry.kind == "proposed" and any(map(entry.is_before, quotations))
