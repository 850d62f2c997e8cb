"""One ranked board."""

from dataclasses import dataclass

from metalead_kg.show.formats import Row


@dataclass(frozen=True)
class Ranking:
    """One ranked (task, test, metric). `results`, `papers` and `best_proposed` describe it before any cut."""

    task: str
    test: str
    metric: str
    direction: str
    direction_assumed: bool
    results: int
    papers: int
    best_proposed: list[Row]
    rows: list[Row]
    notes: list[str]
