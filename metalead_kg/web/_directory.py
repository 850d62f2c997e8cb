"""Lists of the boards and the named things. They read no results, and are made once for an edition."""

from collections import defaultdict
from dataclasses import dataclass, field

import pyoxigraph as ox

from metalead_kg._answers.boards import is_cross_domain
from metalead_kg._namespaces import MLKG
from metalead_kg._output.table import Row
from metalead_kg.web._edition import Edition

CLASSES = {
    "task": "Task",
    "dataset": "Dataset",
    "family": "DatasetFamily",
    "metric": "Metric",
    "paper": "Paper",
    "method": "Method",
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


def boards(edition: Edition, test: str | None = None) -> list[Row]:
    """The boards on a test dataset, or all of them: those with most papers first."""

    def read() -> list[Row]:
        rows = edition.select("page-boards", {"test": ox.NamedNode(test) if test else None})
        return by_size([row | {"cross_domain": is_cross_domain(row)} for row in rows])

    return read() if test else edition.lasting.get("boards", read)


def by_size(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda b: (-b["papers"], -b["results"], b["test"], b["metric"], b["iri"]))


def boards_of(edition: Edition, iri: str) -> list[Row]:
    """The boards that have this task, metric, or train or test dataset."""

    def index() -> dict[str, list[Row]]:
        found = defaultdict(list)
        for board in boards(edition):
            for part in {board[f"{role}_iri"] for role in ("task", "train", "test", "metric")}:
                found[part].append(board)
        return found

    return edition.lasting.get("boards by part", index).get(iri, [])


def things(edition: Edition, kind: str) -> dict[str, Thing]:
    def read() -> dict[str, Thing]:
        found: dict[str, Thing] = {}
        for row in edition.select("page-names", {"class": ox.NamedNode(MLKG + CLASSES[kind])}):
            spelling = row.pop("spelling")
            thing = found.setdefault(row["iri"], Thing(**row))
            thing.spellings.update([spelling] if spelling else [])
        return dict(sorted(found.items()))

    return edition.lasting.get(("things", kind), read)
