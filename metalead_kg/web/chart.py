"""Lays out scores over time. Places are percentages, so one SVG fits any width with its text at full size."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from metalead_kg.model.text import shorten
from metalead_kg.show.formats import Row

_MOST_POINTS = 800
_LAYERS = {"baseline": 0, None: 1, "variation": 2, "proposed": 3}
_FENCE = 3  # interquartile ranges: a worse score than that would squash the rest into a line
_LETTER_WIDTH, _LABEL_HEIGHT, _POINT_HEIGHT = 1.2, 8, 3
_NUDGES = (0, 8, -8, 16, -16)


class Point(NamedTuple):
    x: float
    y: float
    row: Row
    nudge: int = 0  # pixels to the side, clear of a like score of the same date


class PointLabel(NamedTuple):
    point: Point
    name: str
    anchor: str  # the end of the text that is at the point


class Chart(NamedTuple):
    points: list[Point]
    records: list[Point]  # the proposed results that were the best so far
    labels: list[PointLabel]
    years: list[tuple[float, int]]
    levels: list[tuple[float, Decimal]]
    undated: int
    off_scale: int
    thinned: int


def chart(rows: Sequence[Row], direction: str) -> Chart | None:
    """`rows` come best first."""
    dated = [row for row in rows if row["date"]]
    if not dated:
        return None
    best = records((row for row in dated if row["experiment_type"] == "proposed"), direction)
    shown = _in_scale(dated, best, direction)
    levels = _levels(min(row["score"] for row in shown), max(row["score"] for row in shown))
    first, last = (int(pick(year_of(row["date"]) for row in dated)) for pick in (min, max))

    def across(year: float) -> float:
        return round(100 * (year - first) / (last + 1 - first), 2)

    def down(score: Decimal) -> float:
        return round(float(100 * (levels[-1] - score) / (levels[-1] - levels[0])), 2)

    def placed(row: Row) -> Point:
        return Point(across(year_of(row["date"])), down(row["score"]), row)

    kept = sorted(shown, key=lambda row: row["experiment_type"] != "proposed")[:_MOST_POINTS]
    frontier = list(map(placed, best))
    return Chart(
        points=sorted(_swarmed(map(placed, kept)), key=lambda point: _LAYERS[point.row["experiment_type"]]),
        records=frontier,
        labels=_labels(frontier[::-1]),
        years=[(across(year), year) for year in range(first, last + 2, math.ceil((last + 1 - first) / 7))],
        levels=[(down(level), level) for level in levels],
        undated=len(rows) - len(dated),
        off_scale=len(dated) - len(shown),
        thinned=len(shown) - len(kept),
    )


def records(rows: Iterable[Row], direction: str) -> list[Row]:
    """Of dated rows, those that beat all before them."""
    sign = -1 if direction == "lower" else 1
    found: list[Row] = []
    for row in sorted(rows, key=lambda row: (year_of(row["date"]), -sign * row["score"])):
        if not found or sign * row["score"] > sign * found[-1]["score"]:
            found.append(row)
    return found


def sparkline(best: Sequence[Row]) -> str | None:
    """The records as a path of steps, in a box of 100 by 24."""
    if len(best) < 2:
        return None
    years, scores = [year_of(row["date"]) for row in best], [float(row["score"]) for row in best]
    xs = [2 + 88 * (year - years[0]) / (years[-1] - years[0]) for year in years]
    ys = [22 - 20 * (score - min(scores)) / (max(scores) - min(scores) or 1) for score in scores]
    return (
        f"M2 {ys[0]:.1f}" + "".join(f"H{x:.1f}V{y:.1f}" for x, y in zip(xs[1:], ys[1:], strict=True)) + "H98"
    )


def year_of(date: str) -> float:
    """The middle of the month, or of the year where the month is unknown."""
    return int(date[:4]) + ((int(date[5:7]) - 0.5) / 12 if len(date) > 4 else 0.5)


def _in_scale(dated: list[Row], best: list[Row], direction: str) -> list[Row]:
    sign = -1 if direction == "lower" else 1
    merits = sorted(sign * row["score"] for row in dated)
    low, high = merits[len(merits) // 4], merits[3 * len(merits) // 4]
    if low == high:
        return dated
    least = min([low - _FENCE * (high - low), *(sign * row["score"] for row in best)])
    return [row for row in dated if sign * row["score"] >= least]


def _levels(low: Decimal, high: Decimal) -> list[Decimal]:
    """Round numbers that enclose the scores with some room."""
    span = high - low or abs(high) / 10 or Decimal(1)
    unit = Decimal(1).scaleb((span / 5).adjusted())
    step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
    first, last = math.floor((low - span / 30) / step), math.ceil((high + span / 12) / step)
    return [step * number for number in range(max(first, 0) if low >= 0 else first, last + 1)]


def _swarmed(points: Iterable[Point]) -> Iterator[Point]:
    taken: dict[tuple[float, int], list[float]] = defaultdict(list)
    for point in points:
        free = (n for n in _NUDGES if all(abs(point.y - y) > _POINT_HEIGHT for y in taken[point.x, n]))
        nudge = next(free, 0)
        taken[point.x, nudge].append(point.y)
        yield point._replace(nudge=nudge)


def _labels(points: list[Point]) -> list[PointLabel]:
    """A label for each point that has room for one, even in the narrowest plot that shows them all."""
    kept: list[tuple[PointLabel, float, float]] = []
    for point in points:
        name = shorten(point.row["method"] or point.row["title"] or point.row["paper"] or "", 24)
        width = _LETTER_WIDTH * (len(name) + len(str(point.row["score"])) + 3)
        left = point.x - width if point.x >= width else point.x
        if all(
            left > right or left + width < start or abs(point.y - other.point.y) > _LABEL_HEIGHT
            for other, start, right in kept
        ):
            kept.append((PointLabel(point, name, "start" if left == point.x else "end"), left, left + width))
    return [label for label, _, _ in kept]
