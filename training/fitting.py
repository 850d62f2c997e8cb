"""Fits one stage's classifier, and answers each paper's question by models that never saw that paper."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from metalead_kg.extraction.learned.model import (
    Batch,
    Classifier,
    Floats,
    Linear,
    Trees,
    Words,
    as_evidence,
    softmax,
)

FOLDS = 5
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Recipe:
    classes: int = 2
    rounds: int = 200
    depth: int = 5
    rate: float = 0.05
    least_leaf: int = 20
    feature_share: float = 0.3
    inverse_penalty: float = 3.0


@dataclass
class Examples:
    """The items of all papers. `target` is -1 for one that has no label, or whose paper is not learnt from."""

    paper: NDArray[np.intp]
    target: NDArray[np.intp]
    weight: NDArray[np.float64]
    question: Batch


def fit(examples: Examples, recipe: Recipe, *, final: bool) -> tuple[Classifier | None, Floats]:
    """The classifier of all papers if `final`, and each item's probabilities from the other folds."""
    question, known = examples.question, examples.target >= 0
    folds = [examples.paper % FOLDS == fold for fold in range(FOLDS)]
    outputs = recipe.classes if recipe.classes > 2 else 1
    columns, views = [np.asarray(question.numbers, np.float32)], []
    for bags in zip(*question.views, strict=True):
        words, matrix = _matrix(bags, examples.paper, known)
        scores = np.zeros((len(known), outputs), np.float32)
        for fold in folds:
            weights = _linear(matrix, examples, known & ~fold, recipe)
            scores[fold] = matrix[fold] @ weights[:-1] + weights[-1]
        columns.append(as_evidence(scores))
        if final:
            text = np.frombuffer("\n".join(words).encode(), np.uint8)
            views.append(Linear(text, _linear(matrix, examples, known, recipe).astype(np.float16)))
    numbers = np.hstack(columns)
    binned = lightgbm.Dataset(
        numbers[known], examples.target[known], weight=examples.weight[known], params=_parameters(recipe)
    ).construct()
    scores = np.zeros((len(known), outputs), np.float32)
    for fold in folds:
        trees = _trees(binned.subset(np.flatnonzero(~fold[known]).tolist()), recipe)
        scores[fold] = trees.scores(numbers[fold], outputs)
    scale, shift = (
        _calibration(scores[known], examples.target[known], examples.weight[known])
        if outputs == 1
        else (1, 0)
    )
    if not final:
        return None, softmax(scores * scale + shift)
    trees = _trees(binned, recipe)
    trees = replace(trees, leaf=trees.leaf * np.float32(scale) + np.float32(shift / len(trees.leaf)))
    return Classifier(tuple(views), trees, outputs), softmax(scores * scale + shift)


def _calibration(
    scores: Floats, target: NDArray[np.intp], weight: NDArray[np.float64]
) -> tuple[float, float]:
    """Trees are too sure of themselves. This is Platt's scaling, on papers that they never saw."""
    model = LogisticRegression(C=1000).fit(scores, target, sample_weight=weight)
    return float(model.coef_[0, 0]), float(model.intercept_[0])


def _matrix(bags: Sequence[Words], paper: NDArray[np.intp], known: Mask) -> tuple[list[str], Any]:
    """Only words that two papers have: what one paper alone says teaches nothing about the next."""
    by_paper: dict[int, set[str]] = {}
    for bag, number, is_known in zip(bags, paper.tolist(), known.tolist(), strict=True):
        if is_known:
            by_paper.setdefault(number, set()).update(bag)
    spread = Counter(word for words in by_paper.values() for word in words)
    words = sorted(word for word, papers in spread.items() if papers > 1) or [""]
    column = {word: index for index, word in enumerate(words)}
    rows = [[column[word] for word in bag if word in column] for bag in bags]
    lengths = [len(row) for row in rows]
    values = np.repeat([max(len(bag), 1) ** -0.5 for bag in bags], lengths).astype(np.float32)
    parts = (values, [index for row in rows for index in row], np.cumsum([0, *lengths]))
    return words, sparse.csr_matrix(parts, shape=(len(bags), len(words)))


def _linear(matrix: Any, examples: Examples, chosen: Mask, recipe: Recipe) -> Floats:
    model = LogisticRegression(C=recipe.inverse_penalty, max_iter=50)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early regularises
        model.fit(matrix[chosen], examples.target[chosen], sample_weight=examples.weight[chosen])
    fitted: Floats = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    if recipe.classes == 2:
        return fitted
    weights = np.zeros((len(fitted), recipe.classes), np.float32)
    weights[-1] = -20
    weights[:, model.classes_] = fitted if len(model.classes_) > 2 else np.hstack([-fitted, fitted]) / 2
    return weights


def _parameters(recipe: Recipe) -> dict[str, Any]:
    objective = (
        {"objective": "multiclass", "num_class": recipe.classes}
        if recipe.classes > 2
        else {"objective": "binary"}
    )
    return {
        **objective,
        "max_depth": recipe.depth,
        "num_leaves": min(2**recipe.depth, 40),
        "learning_rate": recipe.rate,
        "min_data_in_leaf": recipe.least_leaf,
        "feature_fraction": recipe.feature_share,
        "lambda_l2": 10,
        "max_bin": 63,
        "use_missing": False,
        "force_col_wise": True,
        "deterministic": True,
        "verbose": -1,
    }


def _trees(data: lightgbm.Dataset, recipe: Recipe) -> Trees:
    dumped = lightgbm.train(_parameters(recipe), data, recipe.rounds).dump_model()["tree_info"]
    inner = 2**recipe.depth - 1
    feature = np.zeros((len(dumped), inner), np.int16)
    threshold = np.full((len(dumped), inner), np.inf, np.float32)
    leaf = np.zeros((len(dumped), inner + 1), np.float32)

    def place(tree: int, node: dict[str, Any], at: int) -> None:
        if "split_feature" in node:
            feature[tree, at], threshold[tree, at] = node["split_feature"], node["threshold"]
            place(tree, node["left_child"], 2 * at + 1)
            place(tree, node["right_child"], 2 * at + 2)
            return
        while at < inner:  # An infinite threshold always leads left.
            at = 2 * at + 1
        leaf[tree, at - inner] = node["leaf_value"]

    for tree, info in enumerate(dumped):
        place(tree, info["tree_structure"], 0)
    return Trees(feature, threshold, leaf)
