"""Chooses the label of each shared thing among the spellings that the sources use."""

from functools import cache
from typing import Any, TypeVar

from metalead_kg.graph.index import Index
from metalead_kg.model.things import Board, Dataset, Method, Metric, Named

_Thing = TypeVar("_Thing", Named, Metric)


class ThingLabels:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.winner = cache(self._winner)

    def board(self, board: Board) -> Board:
        return board._replace(
            task=board.task and self._chosen("task", board.task),
            train=board.train and self.dataset(board.train),
            test=self.dataset(board.test),
            metric=self._chosen("metric", board.metric),
        )

    def dataset(self, dataset: Dataset) -> Dataset:
        if dataset.family is None:
            return dataset._replace(parts=tuple(map(self.dataset, dataset.parts)))
        subset = dataset.subset and self._chosen("subset", dataset.subset, dataset.id)
        return dataset._replace(family=self._chosen("family", dataset.family), subset=subset)

    def method(self, method: Method) -> Method:
        winner = self.winner(f"method/{method.id}")
        return winner if isinstance(winner, Method) else method

    def _chosen(self, kind: str, thing: _Thing, key: str | None = None) -> _Thing:
        winner = self.winner(f"{kind}/{key or thing.id}")
        return winner if isinstance(winner, type(thing)) else thing

    def _winner(self, path: str) -> Named | Metric | Method | None:
        """A listed label wins, then one that states a direction, then the commonest."""
        votes = {_thing(path, fields): count for fields, count in self._index.votes(path)}

        def weakness(thing: Named | Metric | Method) -> tuple[Any, ...]:
            return (
                not thing.listed,
                isinstance(thing, Metric) and thing.direction_assumed,
                -votes[thing],
                repr(thing),
            )

        winner = min(votes, key=weakness, default=None)
        stated = {
            thing.direction for thing in votes if isinstance(thing, Metric) and not thing.direction_assumed
        }
        if isinstance(winner, Metric) and len(stated) > 1:
            return winner._replace(direction_assumed=True)  # one says ↑ and another ↓
        return winner


def _thing(path: str, fields: list[Any]) -> Named | Metric | Method:
    if path.startswith("method/"):
        method = Method(*fields)
        return method._replace(family=method.family and Named(*method.family))
    return Metric(*fields) if path.startswith("metric/") else Named(*fields)
