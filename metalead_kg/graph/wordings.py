"""A wording is a setting or a method as written, with what it folds to. It has a say in the labels of its parts."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from metalead_kg.graph import terms
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.model.things import Board, Dataset, Method, Metric, Named


class Part(NamedTuple):
    """A shared thing that a wording uses."""

    path: str
    vote: Named | Metric | Method | None = None  # the thing as this wording spells it
    spelling: str | None = None


def wording_id(written: WrittenNames | str, folded: Board | Method) -> int:
    """It changes with the folding, so a rule's effect is found by working it out again."""
    return int.from_bytes(hashlib.blake2s(repr((written, folded)).encode(), digest_size=8).digest()) >> 1


def ranking_of(board: Board) -> str:
    """Equal for the boards that are ranked together, which differ in their training data alone."""
    return str(board.key._replace(train=""))


def setting_parts(names: WrittenNames, board: Board) -> Iterator[Part]:
    if board.task:
        yield Part(f"task/{board.task.id}", board.task, names.task)
    yield Part(f"metric/{board.metric.id}", board.metric, names.metric)
    for name, dataset in ((names.train, board.train), (names.test, board.test)):
        if dataset:
            yield from _dataset_parts(name, dataset)
    if board.conditions:
        yield Part(terms.conditions_path(board.conditions))
        yield from (Part(terms.condition_path(*condition)) for condition in board.conditions)


def method_parts(name: str, method: Method) -> Iterator[Part]:
    yield Part(f"method/{method.id}", method, name)
    if method.family:
        yield Part(f"method-family/{method.family.id}", method.family)


def _dataset_parts(name: str | None, dataset: Dataset) -> Iterator[Part]:
    yield Part(f"dataset/{dataset.id}", None, name)
    yield from (Part(f"dataset/{part.id}") for part in dataset.parts)
    for part in dataset.members:
        if part.family:
            yield Part(f"family/{part.family.id}", part.family)
        if part.subset:
            yield Part(f"subset/{part.id}", part.subset)
