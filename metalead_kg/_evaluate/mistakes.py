"""Pairs each wrong tuple with its nearest gold tuple, and names the cause."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from metalead_kg._evaluate.tuples import Fields, ResultTuple

# A tuple with several wrong fields counts under the first of them here.
_CAUSE_OF_FIELD = {
    "test": "wrong dataset",
    "train": "wrong dataset",
    "metric": "wrong metric",
    "task": "wrong task",
    "type": "wrong type",
}
SPELLING, NOT_IN_GOLD, MISSED = "spelling only", "score not in gold", "missed"
CAUSES = ("wrong type", "wrong dataset", "wrong metric", "wrong task", SPELLING, NOT_IN_GOLD, MISSED)


class Mistake(NamedTuple):
    cause: str
    run: Fields | None
    gold: Fields


def mistakes(
    gold: Sequence[ResultTuple], run: Sequence[ResultTuple], ignored: Collection[str]
) -> Iterator[Mistake]:
    """One paper's. A gold tuple is `missed` if the run has neither it nor a wrong version of it."""
    truth, found = _distinct(gold, ignored), _distinct(run, ignored)
    open_tuples = truth.keys() - found.keys()
    by_score: dict[Decimal, list[Fields]] = defaultdict(list)
    by_names: dict[Fields, list[Fields]] = defaultdict(list)
    for compared, folded in truth.items():
        for score in {compared.score, folded.score}:
            by_score[score].append(compared)
        by_names[_names(folded)].append(compared)

    def distance(compared: Fields, other: Fields) -> tuple[int, bool, int]:
        return (
            len(differing(found[compared], truth[other])),
            other not in open_tuples,
            len(differing(compared, other)),
        )

    for compared, folded in found.items():
        if compared in truth:
            continue
        if same_score := [*by_score.get(compared.score, ()), *by_score.get(folded.score, ())]:
            nearest = min(same_score, key=lambda other: distance(compared, other))
            open_tuples.discard(nearest)
            wrong = differing(folded, truth[nearest])
            cause = next((cause for field, cause in _CAUSE_OF_FIELD.items() if field in wrong), SPELLING)
            yield Mistake(cause, compared, nearest)
        else:
            names = _names(folded)
            near = (
                by_names.get(names) or by_names[min(by_names, key=lambda other: len(differing(names, other)))]
            )
            nearest = min(
                near, key=lambda other: (abs(truth[other].score - folded.score), other.type != folded.type)
            )
            yield Mistake(NOT_IN_GOLD, compared, nearest)
    yield from (Mistake(MISSED, None, compared) for compared in truth if compared in open_tuples)


def differing(one: Fields, other: Fields) -> list[str]:
    return [field for field, a, b in zip(Fields._fields, one, other, strict=True) if a != b]


def _names(fields: Fields) -> Fields:
    return Fields(*fields[:4], Decimal(0), None)


def _distinct(tuples: Iterable[ResultTuple], ignored: Collection[str]) -> dict[Fields, Fields]:
    """Each compared tuple with its folded one, in an order that doesn't depend on the file's."""
    distinct = {one.compared.without(ignored): one.folded.without(ignored) for one in tuples}
    return {
        fields: distinct[fields]
        for fields in sorted(
            distinct, key=lambda f: (f.task, f.test, f.train or "", f.metric, f.score, f.type or "")
        )
    }
