"""The one kind of model: a linear model for each view of an item's words, and boosted trees over all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Words = Sequence[str]


@dataclass
class Batch:
    """Items to classify, each with numbers that describe it, and a bag of words for each view."""

    items: list[Any] = field(default_factory=list)
    numbers: list[Sequence[float]] | Floats = field(default_factory=list)
    views: list[Sequence[Words]] = field(default_factory=list)

    def add(self, item: Any, numbers: Sequence[float], *views: Words) -> None:
        assert isinstance(self.numbers, list)
        self.items.append(item)
        self.numbers.append(numbers)
        self.views.append(views)


@dataclass(frozen=True)
class Linear:
    words: NDArray[np.uint8]
    """UTF-8, a word to a line."""
    weights: NDArray[np.float16]
    """A row for each word, and a last one that is the bias."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.tobytes().decode().split("\n"))}

    def scores(self, bags: Sequence[Words]) -> Floats:
        """Many items share one bag, which is then summed once."""
        distinct = {id(bag): bag for bag in bags}
        order = {key: index for index, key in enumerate(distinct)}
        return self._scores(list(distinct.values()))[[order[id(bag)] for bag in bags]]

    def _scores(self, bags: Sequence[Words]) -> Floats:
        rows, bias = self._rows, len(self.weights) - 1
        found = [[bias, *(rows[word] for word in bag if word in rows)] for bag in bags]
        starts = np.cumsum([0, *map(len, found[:-1])])
        weights = self.weights[np.fromiter(chain.from_iterable(found), np.intp)].astype(np.float32)
        sums = np.add.reduceat(weights, starts) - weights[0]
        lengths = np.sqrt(np.array([max(len(bag), 1) for bag in bags], np.float32))
        scores: Floats = sums / lengths[:, None] + weights[0]
        return scores


@dataclass(frozen=True)
class Trees:
    """Complete binary trees in heap order, so that all are walked at once. Tree t votes for class t mod k."""

    feature: NDArray[np.int16]
    threshold: Floats
    leaf: Floats

    def scores(self, numbers: Floats, classes: int) -> Floats:
        trees, inner = self.feature.shape
        roots = np.arange(trees, dtype=np.int32) * inner
        feature, threshold = self.feature.ravel().astype(np.int32), self.threshold.ravel()
        parts = []
        for part in np.array_split(numbers, len(numbers) * trees // 50_000 + 1):  # what fits in the cache
            rows = np.arange(len(part), dtype=np.int32)[:, None] * np.int32(part.shape[1])
            node = np.zeros((len(part), trees), np.int32)
            for _ in range(inner.bit_length()):
                at = node + roots
                node = 2 * node + 1 + (part.take(rows + feature.take(at)) > threshold.take(at))
            leaves = self.leaf.take(node - inner + roots + np.arange(trees, dtype=np.int32))
            parts.append(leaves.reshape(len(part), trees // classes, classes).sum(axis=1))
        return np.concatenate(parts)


@dataclass(frozen=True)
class Classifier:
    views: tuple[Linear, ...]
    trees: Trees
    outputs: int
    """One for a choice between two classes, else one for each."""

    def probabilities(self, question: Batch) -> Floats:
        columns = [np.asarray(question.numbers, np.float32)]
        for index, view in enumerate(self.views):
            columns.append(as_evidence(view.scores([views[index] for views in question.views])))
        return softmax(self.trees.scores(np.hstack(columns), self.outputs))


def softmax(scores: Floats) -> Floats:
    if scores.shape[1] == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def as_evidence(scores: Floats) -> Floats:
    """A linear model's opinion, as the trees get it."""
    return softmax(scores)[:, -scores.shape[1] :]


def save(classifiers: Mapping[str, Classifier], path: Path) -> None:
    arrays: dict[str, Any] = {}
    for name, it in classifiers.items():
        arrays |= {f"{name}.{part}": getattr(it.trees, part) for part in ("feature", "threshold", "leaf")}
        arrays[f"{name}.shape"] = np.array([len(it.views), it.outputs])
        for index, view in enumerate(it.views):
            arrays |= {f"{name}.words{index}": view.words, f"{name}.weights{index}": view.weights}
    np.savez_compressed(path, **arrays)


def load(path: Path) -> dict[str, Classifier]:
    with np.load(path, allow_pickle=False) as arrays:

        def classifier(name: str) -> Classifier:
            views, outputs = arrays[f"{name}.shape"].tolist()
            return Classifier(
                tuple(Linear(arrays[f"{name}.words{i}"], arrays[f"{name}.weights{i}"]) for i in range(views)),
                Trees(*(arrays[f"{name}.{part}"] for part in ("feature", "threshold", "leaf"))),
                outputs,
            )

        return {name: classifier(name) for name in (key[:-6] for key in arrays if key.endswith(".shape"))}
