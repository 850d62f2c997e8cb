"""Cutting what a request holds into two halves of about equal weight."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

_T = TypeVar("_T")


def halves(
    items: Sequence[_T], weigh: Callable[[_T], int], cut: Callable[[_T], Sequence[_T]]
) -> list[tuple[_T, ...]]:
    """Keeps the order. An item is cut only where it outweighs the rest by far; [] if nothing can be."""
    total = sum(map(weigh, items))
    pieces = [piece for item in items for piece in ((3 * weigh(item) > 2 * total and cut(item)) or [item])]
    if len(pieces) < 2:
        return []
    sums = list(accumulate(map(weigh, pieces)))
    middle = min(range(1, len(pieces)), key=lambda index: abs(2 * sums[index - 1] - sums[-1]))
    return [tuple(pieces[:middle]), tuple(pieces[middle:])]
