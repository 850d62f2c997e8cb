"""One ranking: the results on a task, test dataset, metric and conditions, whatever they were trained on."""

from dataclasses import dataclass

from metalead_kg.show.formats import Row


@dataclass(frozen=True)
class Ranking:
    """`results`, `papers`, `counts`, `best` and `best_proposed` describe it before any cut."""

    task: str | None
    test: str
    metric: str
    conditions: dict[str, str]
    direction: str
    direction_assumed: bool
    results: int
    papers: int
    counts: dict[str, int]  # of the baseline, proposed and variation results
    best: Row | None  # of any type
    best_proposed: list[Row]
    rows: list[Row]
    more: bool  # whether rows were cut off after these
    doubts: list[Row]  # the results that are withheld from it, each with its reason and its remedy
    boards: list[str]
    notes: list[str]
