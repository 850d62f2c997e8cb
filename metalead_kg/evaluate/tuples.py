"""Results as the tuples that are compared."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from metalead_kg.graph.results import Result
from metalead_kg.model.records import ExperimentType
from metalead_kg.model.things import Direction

OPTIONAL_FIELDS = ("train", "type")


class Fields(NamedTuple):
    task: str
    train: str | None
    test: str
    metric: str
    score: Decimal
    type: ExperimentType | None

    def without(self, ignored: Collection[str]) -> "Fields":
        return self._replace(**dict.fromkeys(ignored)) if ignored else self  # type: ignore[arg-type]


class ResultTuple(NamedTuple):
    compared: Fields
    folded: Fields  # equal for tuples that differ only in spelling or scale
    direction: Direction


Tuples = dict[str, list[ResultTuple]]  # by paper id


class TupleMaker:
    """Gives each folded thing one label and each metric one direction: the first that it meets."""

    def __init__(self, gold: Mapping[str | None, list[Result]], *, exact: bool) -> None:
        self._exact = exact
        # One stray value decides whether a side's fractions are scaled, so a score that a run writes as the gold
        # does takes the gold's scale. Otherwise folding could part two tuples that are equal as written.
        self._scaled = {
            (paper, result.board.metric.id, result.record.score): result.score
            for paper, results in gold.items()
            for result in results
        }
        self._labels: dict[tuple[str, str], str] = {}
        self._directions: dict[str, Direction] = {}
        self._folded_names: dict[str, tuple[str, str | None, str, str]] = {}

    def tuples(self, results: Mapping[str | None, list[Result]], papers: Collection[str]) -> Tuples:
        return {p: [self._tuple(p, result) for result in results[p]] for p in papers if p in results}

    def _tuple(self, paper: str, result: Result) -> ResultTuple:
        record, board = result.record, result.board
        if (key := board.key) not in self._folded_names:
            label = self._labels.setdefault
            self._folded_names[key] = (
                label(("task", board.task.id), board.task.label),
                board.train and label(("train", board.train.id), board.train.label),
                label(("test", board.test.id), board.test.label),
                label(("metric", board.metric.id), board.metric.label),
            )
        score = self._scaled.get((paper, board.metric.id, record.score), result.score)
        folded = compared = Fields(*self._folded_names[key], score, record.experiment_type)
        if self._exact:
            compared = Fields(
                record.task, record.train, record.test, record.metric, record.score, folded.type
            )
        return ResultTuple(
            compared, folded, self._directions.setdefault(compared.metric, board.metric.direction)
        )


def absent_fields(results: Iterable[list[Result]]) -> set[str]:
    """The fields that no result has. A side without results lacks none: it just found nothing."""
    records = [result.record for some in results for result in some]
    has = {
        "train": any(record.train for record in records),
        "type": any(record.experiment_type for record in records),
    }
    return {field for field in OPTIONAL_FIELDS if records and not has[field]}
