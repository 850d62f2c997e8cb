"""How much of a score is the luck of which papers were chosen: intervals, and a test between two runs.

The draws come from NumPy's RandomState, whose stream is frozen, so a seed gives one answer in every release.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

LEVEL = 95
ALPHA = 0.05
_CELLS = 2**20  # bounds the memory that one batch of draws takes
_ROUNDING = 1e-9

Values: TypeAlias = Sequence[Decimal | float]


def intervals(columns: Sequence[Values], resamples: int, seed: int) -> list[tuple[float, float] | None]:
    """The percentile bootstrap interval of each column's mean. All columns hold the same papers."""
    values = np.array(columns, dtype=float)
    papers = values.shape[1]
    if papers < 2:
        return [None] * len(columns)
    random = np.random.RandomState(seed)
    means = []
    for size in _batches(resamples, papers):
        drawn = random.randint(papers, size=(size, papers), dtype=np.int64)
        means.append(np.array([column[drawn].mean(axis=1) for column in values]))
    tail = (100 - LEVEL) / 2
    lows, highs = np.percentile(np.hstack(means), [tail, 100 - tail], axis=1)
    return [(float(low), float(high)) for low, high in zip(lows, highs, strict=True)]


def paired_p_value(differences: Values, resamples: int, seed: int) -> float:
    """Two-sided: how often swapping the two runs' scores, paper by paper, gives a gap at least as wide."""
    gaps = np.array([gap for gap in differences if gap], dtype=float)
    observed = abs(gaps.sum()) - _ROUNDING

    def as_wide(swapped: NDArray[np.int64]) -> int:
        return int((np.abs(((1 - 2 * swapped) * gaps).sum(axis=1)) >= observed).sum())

    ways: int = 2 ** len(gaps)
    if ways <= resamples:  # few enough to try them all
        return as_wide(np.arange(ways)[:, None] >> np.arange(len(gaps)) & 1) / ways
    random = np.random.RandomState(seed)
    batches = (
        random.randint(2, size=(size, len(gaps)), dtype=np.int64) for size in _batches(resamples, len(gaps))
    )
    return (1 + sum(map(as_wide, batches))) / (1 + resamples)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised to allow for how many tests there are."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted


def _batches(resamples: int, papers: int) -> Iterator[int]:
    step = max(1, _CELLS // papers)
    return (min(step, resamples - start) for start in range(0, resamples, step))
