"""The one rule on scales: whether a score of at most 1 is a fraction, a small percentage, or can't be told.

A score is converted only on its own paper's evidence. Without any, it is `unsure`: it is ranked as written among
its like, and withheld from a ranking that has scores on a known scale.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from metalead_kg.model.things import Board, BoardKey, Metric
from metalead_kg.names.vocabulary import find_term

if TYPE_CHECKING:
    from metalead_kg.model.records import Record

Verdict = Literal["as written", "fraction", "unsure"]

DOUBT = "it may be a fraction or a small percentage, and its paper doesn't show which"
REMEDY = "Set its `scale` to fraction or percent with `metalead-kg corrections`."
_GAP = 10  # scores this many times apart, with none between them, may be on two scales
_FRACTION_PLACES = 3  # 0.931 has the digits of 93.1
_ENOUGH_SCORES = 3
_WORST_ERROR_RATE = Decimal("0.5")  # an error rate of 0.85 is far likelier to be 0.85% than 85%
_LEAST_TELLING = Decimal("0.1")  # beside percentages, 0.025 is likelier to be one of them than 2.5%


class _Percentages(NamedTuple):
    """What some scores that are plainly percentages show of how their paper prints them."""

    least: Decimal
    places: int


def verdicts(scores: Sequence[tuple[Record, Board]]) -> list[Verdict]:
    """The scale of each of one paper's scores."""
    found: list[Verdict] = ["as written"] * len(scores)
    small: dict[BoardKey, list[int]] = defaultdict(list)
    for number, (record, board) in enumerate(scores):
        if not _may_be_a_share(board.metric):
            continue
        if record.scale == "fraction":
            found[number] = "fraction"
        elif record.score and not _is_percentage(record):
            small[board.key].append(number)
    if not small:
        return found
    plain = [(record, board) for record, board in scores if _is_percentage(record)]
    on_board, of_metric = defaultdict(list), defaultdict(list)
    for record, board in plain:
        on_board[board.key].append(record)
        of_metric[board.metric.id].append(record)
    in_metric = {metric: _percentages(records) for metric, records in of_metric.items()}
    in_paper = _percentages([record for record, board in plain if board.metric.percentage])
    for key, numbers in small.items():
        records, metric = [scores[n][0] for n in numbers], scores[numbers[0]][1].metric
        verdict = _verdict(records, metric, _percentages(on_board[key]), in_metric.get(metric.id), in_paper)
        for number in numbers:
            found[number] = verdict
    return found if in_paper else _with_the_papers_fractions(found, scores)


def withholds(unsure: Collection[Decimal], others: Iterable[Decimal], metric: Metric) -> bool:
    """Whether a ranking's other scores put its unsure ones in doubt.

    An error rate or an unknown metric may well be below 1, so there it takes a gap.
    """
    known = [score for score in others if score]
    if metric.percentage or not known:
        return bool(known)
    return 0 < _GAP * max(unsure) <= min(known) and min(unsure) > 0 and max(known) <= 100


@lru_cache(maxsize=4096)
def _may_be_a_share(metric: Metric) -> bool:
    """A percentage, an error rate, or a metric of which nothing is known. An MSE of 0.4 is just that."""
    term = find_term("metric", metric.label)
    return metric.percentage or term is None or term.scale == "error"


def _verdict(
    small: list[Record],
    metric: Metric,
    on_board: _Percentages | None,
    in_metric: _Percentages | None,
    in_paper: _Percentages | None,
) -> Verdict:
    """For a paper's scores of at most 1 on one board, beside its percentages there, for the metric, and at all."""
    if not metric.percentage:
        return "as written" if in_metric else "unsure"
    sizes = {abs(record.score) for record in small}
    places = max(map(_places, small))
    if on_board and on_board.least < _GAP * max(sizes):
        return "as written"
    if in_metric and places <= in_metric.places:
        return "as written"
    if in_paper and places <= 1:
        return "as written"
    if metric.direction == "lower":
        telling = places >= _FRACTION_PLACES and max(sizes) < _WORST_ERROR_RATE
    else:
        telling = places >= _FRACTION_PLACES or (
            places > 1 and len(sizes) >= _ENOUGH_SCORES and not in_metric
        )
    return "fraction" if telling and not (in_metric and max(sizes) < _LEAST_TELLING) else "unsure"


def _with_the_papers_fractions(found: list[Verdict], scores: Sequence[tuple[Record, Board]]) -> list[Verdict]:
    """A paper that prints fractions, and no percentage at all, prints its other shares as fractions too."""
    if "fraction" not in found:
        return found
    return [
        "fraction" if verdict == "unsure" and board.metric.percentage else verdict
        for verdict, (_, board) in zip(found, scores, strict=True)
    ]


def _is_percentage(record: Record) -> bool:
    if record.scale:
        return record.scale == "percent"
    return abs(record.score) > 1 or "%" in record.printed or "%" in record.metric


def _percentages(records: list[Record]) -> _Percentages | None:
    if not records:
        return None
    return _Percentages(min(abs(record.score) for record in records), max(1, *map(_places, records)))


def _places(record: Record) -> int:
    """The decimal places as printed, since the number has lost its trailing zeros."""
    printed = re.search(r"[.,](\d+)", record.printed)
    return max(len(printed[1]) if printed else 0, -int(record.score.as_tuple().exponent))
