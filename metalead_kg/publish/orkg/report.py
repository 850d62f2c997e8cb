"""What an upload will do, or has done."""

from dataclasses import dataclass

from metalead_kg.show.table import Table

PAPER_COLUMNS = ("paper", "title", "status", "contributions", "results", "orkg_id", "reason")
THING_COLUMNS = ("kind", "label", "status", "orkg_id", "orkg_label")


@dataclass(frozen=True)
class OrkgReport:
    """`papers` has a row for each paper, whose `contributions` and `results` count what the server lacked.

    In a plan its `status` is "to create" or "to extend"; afterwards "created", "extended" or "failed"; in both
    "up to date" or "no title". `things` lists the problems, datasets, metrics, models and predicates.
    """

    host: str
    papers: Table
    things: Table
    notes: list[str]
    writes: int = 0  # the requests that created something

    def count(self, *statuses: str) -> int:
        return sum(row["status"] in statuses for row in self.papers)

    @property
    def complete(self) -> bool:
        """Whether the server now has every chosen result of every paper."""
        return self.count("created", "extended", "up to date") == len(self.papers)
