"""What a source adds to the shared things, in brief: gathered while it is derived, and kept in the index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from metalead_kg.graph.terms import WrittenNames
from metalead_kg.model.text import plain
from metalead_kg.model.things import Board, Metric, Named

NO_PAPER = "?"  # starts the stand-in for the paper id of a result that has no paper
TYPE_LETTERS = {"baseline": "b", "proposed": "p", "variation": "v", None: "u"}


class BoardTally(NamedTuple):
    """The results of one paper in one setting."""

    paper: str
    setting: int
    converted: bool
    values: str  # for each result its type's letter and its score as written: "b90.1 p91.21"


def canonical_values(written: list[str]) -> list[str]:
    """The values of a converted cell, as percentages."""
    return [value[0] + plain(Decimal(value[1:]) * 100) for value in written]


@dataclass
class Summary:
    settings: list[WrittenNames] = field(default_factory=list)
    boards: list[str] = field(default_factory=list)  # the board key of each setting
    methods: set[str] = field(default_factory=set)
    cells: list[BoardTally] = field(default_factory=list)
    # A thing's path -> [its fields as one spelling gives them, that spelling's uses]; and its names as written.
    votes: dict[str, list[tuple[Sequence[Any], int]]] = field(default_factory=dict)
    spellings: dict[str, list[str]] = field(default_factory=dict)

    def note_things(self, uses: Iterable[tuple[WrittenNames, Board, int]]) -> None:
        votes: dict[str, Counter[Named | Metric]] = defaultdict(Counter)
        spellings: dict[str, set[str]] = defaultdict(set)
        for (task, train, test, metric), board, count in uses:
            for path, thing in labelled_things(board):
                votes[path][thing] += count
            spellings[f"task/{board.task.id}"].add(task)
            spellings[f"metric/{board.metric.id}"].add(metric)
            for name, dataset in ((train, board.train), (test, board.test)):
                if name and dataset:
                    spellings[f"dataset/{dataset.id}"].add(name)
                    for part in dataset.parts:
                        spellings[f"dataset/{part.id}"].update()
        self.votes = {path: list(counts.items()) for path, counts in votes.items()}
        self.spellings = {path: sorted(names) for path, names in spellings.items()}


def labelled_things(board: Board) -> Iterator[tuple[str, Named | Metric]]:
    """The parts of a board whose labels are chosen among spellings."""
    yield f"task/{board.task.id}", board.task
    yield f"metric/{board.metric.id}", board.metric
    for dataset in (*(board.train.members if board.train else ()), *board.test.members):
        if dataset.family:
            yield f"family/{dataset.family.id}", dataset.family
        if dataset.subset:
            yield f"subset/{dataset.id}", dataset.subset
