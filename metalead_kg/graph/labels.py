"""Chooses the label of each shared thing among the spellings that the sources use."""

from collections import Counter
from functools import cache
from typing import Any, TypeVar

from metalead_kg.graph.index import Index
from metalead_kg.model.things import Board, Dataset, Metric, Named

_Thing = TypeVar("_Thing", Named, Metric)


class ThingLabels:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.winner = cache(self._winner)

    def board(self, board: Board) -> Board:
        train = board.train and self.dataset(board.train)
        return Board(
            self._chosen("task", board.task),
            train,
            self.dataset(board.test),
            self._chosen("metric", board.metric),
        )

    def dataset(self, dataset: Dataset) -> Dataset:
        if dataset.family is None:
            return dataset._replace(parts=tuple(map(self.dataset, dataset.parts)))
        subset = dataset.subset and self._chosen("subset", dataset.subset, dataset.id)
        return dataset._replace(family=self._chosen("family", dataset.family), subset=subset)

    def _chosen(self, kind: str, thing: _Thing, key: str | None = None) -> _Thing:
        fields = self.winner(f"{kind}/{key or thing.id}")
        return type(thing)(*fields) if fields else thing

    def _winner(self, path: str) -> tuple[Any, ...] | None:
        """A listed label wins, then one that states a direction, then the commonest."""
        votes: Counter[tuple[Any, ...]] = Counter()
        for fields, count in self._index.votes(path):
            votes[tuple(fields)] += count

        def weakness(fields: tuple[Any, ...]) -> tuple[Any, ...]:
            thing = Metric(*fields)
            return not thing.listed, thing.direction_assumed, -votes[fields], fields

        winner = min(votes, key=weakness, default=None)
        spellings = [Metric(*fields) for fields in votes]
        if winner and len({metric.direction for metric in spellings if not metric.direction_assumed}) > 1:
            return Metric(*winner)._replace(direction_assumed=True)  # one says ↑ and another ↓
        return winner
