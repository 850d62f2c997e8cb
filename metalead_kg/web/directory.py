"""Lists of the boards and the named things. None reads a result, and a complete one is made once for an edition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pyoxigraph as ox

from metalead_kg.namespaces import BASE, MLKG
from metalead_kg.query.boards import is_cross_domain
from metalead_kg.show.formats import Row
from metalead_kg.web.edition import Edition
from metalead_kg.web.nodes import pointing

CLASSES = {
    "task": "Task",
    "dataset": "Dataset",
    "family": "DatasetFamily",
    "metric": "Metric",
    "paper": "Paper",
    "method": "Method",
}
BOARD_PROPERTIES = {
    "task": ("boardTask",),
    "metric": ("boardMetric",),
    "dataset": ("boardTest", "boardTrain"),
}


@dataclass
class Thing:
    iri: str
    label: str
    title: str | None
    authors: str | None
    date: str | None
    spellings: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.title or self.label


def boards_at(edition: Edition, iris: Iterable[str]) -> list[Row]:
    """These boards, those with most papers first."""
    rows = edition.select("page-boards", iri=sorted(set(iris)))
    return _by_size(row | {"cross_domain": is_cross_domain(row)} for row in rows)


def boards_with(edition: Edition, parts: Iterable[str], properties: Sequence[str]) -> list[Row]:
    found = (iri for part in parts for name in properties for iri in pointing(edition, part, name))
    return boards_at(edition, (iri for iri in found if iri.startswith(f"{BASE}leaderboard/")))  # not settings


def sizes(edition: Edition, by: str = "boardTask") -> list[Row]:
    """Every board that has this property, with no more than its value and its size, those with most papers first."""
    values = {"property": ox.NamedNode(MLKG + by)}
    return edition.lasting.get(("sizes", by), lambda: _by_size(edition.select("page-board-sizes", values)))


def _by_size(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda board: (-board["papers"], -board["results"], board["iri"]))


def things(edition: Edition, kind: str) -> dict[str, Thing]:
    def read() -> dict[str, Thing]:
        found: dict[str, Thing] = {}
        for row in edition.select("page-names", {"class": ox.NamedNode(MLKG + CLASSES[kind])}):
            spelling = row.pop("spelling")
            thing = found.setdefault(row["iri"], Thing(**row))
            thing.spellings.update([spelling] if spelling else [])
        return dict(sorted(found.items()))

    return edition.lasting.get(("things", kind), read)
