"""Pairs each wrong tuple with its nearest gold tuple, and names the cause."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.distance import Indel

from metalead_kg.evaluate.tuples import Fields, ResultTuple

# A tuple with several wrong fields counts under the first of them here.
_CAUSE_OF_FIELD = {
    "test": "wrong dataset",
    "train": "wrong dataset",
    "metric": "wrong metric",
    "task": "wrong task",
    "conditions": "wrong conditions",
    "type": "wrong type",
}
SPELLING, NOT_IN_GOLD, MISSED = "spelling only", "score not in gold", "missed"
CAUSES = (
    *("wrong type", "wrong dataset", "wrong metric", "wrong task", "wrong conditions"),
    *(SPELLING, NOT_IN_GOLD, MISSED),
)


class Mistake(NamedTuple):
    cause: str
    run: Fields | None
    gold: Fields


def mistakes(
    gold: Sequence[ResultTuple], run: Sequence[ResultTuple], ignored: Collection[str]
) -> Iterator[Mistake]:
    """One paper's. A gold tuple is `missed` if the run has neither it nor its score under a wrong field."""
    truth, found = _distinct(gold, ignored), _distinct(run, ignored)
    paper = _GoldPaper(truth, unmatched=truth.keys() - found.keys())
    for compared, folded in found.items():
        if compared not in truth:
            yield paper.explain(compared, folded)
    yield from (Mistake(MISSED, None, compared) for compared in truth if compared in paper.unmatched)


class _GoldPaper:
    def __init__(self, truth: dict[Fields, Fields], unmatched: set[Fields]) -> None:
        self.unmatched = unmatched
        self._folded = truth
        self._by_score: dict[Decimal, list[Fields]] = defaultdict(list)
        self._by_names: dict[Fields, list[Fields]] = defaultdict(list)
        self._nearest_names: dict[Fields, Fields] = {}
        for compared, folded in truth.items():
            for score in {compared.score, folded.score}:
                self._by_score[score].append(compared)
            self._by_names[_names(folded)].append(compared)

    def explain(self, compared: Fields, folded: Fields) -> Mistake:
        same_score = [*self._by_score.get(compared.score, ()), *self._by_score.get(folded.score, ())]
        if not same_score:
            return Mistake(NOT_IN_GOLD, compared, self._nearest_score(folded))
        nearest = min(
            same_score,
            key=lambda other: (
                len(differing(folded, self._folded[other])),
                other not in self.unmatched,
                _unlikeness(compared, other),
            ),
        )
        self.unmatched.discard(nearest)
        wrong = differing(folded, self._folded[nearest])
        return Mistake(
            next((c for f, c in _CAUSE_OF_FIELD.items() if f in wrong), SPELLING), compared, nearest
        )

    def _nearest_score(self, folded: Fields) -> Fields:
        """The closest score on the gold's board whose names are most like these."""
        names = _names(folded)
        if names not in self._by_names and names not in self._nearest_names:
            self._nearest_names[names] = min(self._by_names, key=lambda other: _unlikeness(names, other))
        return min(
            self._by_names[self._nearest_names.get(names, names)],
            key=lambda other: (abs(self._folded[other].score - folded.score), other.type != folded.type),
        )


def _unlikeness(one: Fields, other: Fields) -> float:
    pairs = zip(one[:4], other[:4], strict=True)
    return sum(
        Indel.normalized_distance(a or "", b or "", processor=str.casefold) for a, b in pairs if a != b
    )


def differing(one: Fields, other: Fields) -> list[str]:
    return [field for field, a, b in zip(Fields._fields, one, other, strict=True) if a != b]


def _names(fields: Fields) -> Fields:
    return fields._replace(score=Decimal(0), type=None)


def _distinct(tuples: Iterable[ResultTuple], ignored: Collection[str]) -> dict[Fields, Fields]:
    """Each compared tuple with its folded one, in an order that doesn't depend on the file's."""
    distinct = {one.compared.without(ignored): one.folded.without(ignored) for one in tuples}
    return {fields: distinct[fields] for fields in sorted(distinct, key=_order)}


def _order(fields: Fields) -> tuple[str, str, str, str, Decimal, str, str]:
    task, train, test, metric, score, kind, conditions = fields
    return task or "", test, train or "", metric, score, kind or "", conditions or ""
