"""Results as the tuples that are compared."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from metalead_kg.graph.results import Result
from metalead_kg.model.records import ExperimentType
from metalead_kg.model.things import Board, Conditions, Direction
from metalead_kg.names.conditions import conditions_text, fold_conditions

OPTIONAL_FIELDS = ("task", "train", "type")


class Fields(NamedTuple):
    task: str | None
    train: str | None
    test: str
    metric: str
    score: Decimal
    type: ExperimentType | None
    conditions: str | None = None  # only as far as the gold states them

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
        # The sides may read a paper's fractions differently, so a score that a run writes as the gold does takes
        # the gold's scale. Otherwise folding could part two tuples that are equal as written.
        self._scaled = {
            (paper, result.board.metric.id, result.record.score): result.score
            for paper, results in gold.items()
            for result in results
        }
        self._labels: dict[tuple[str, str], str] = {}
        self._directions: dict[str, Direction] = {}
        self._folded_names: dict[Board, tuple[str | None, str | None, str, str]] = {}
        self._stated: dict[tuple[str | None, str, str, Decimal], set[Conditions]] = defaultdict(set)
        self._stated_names: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        for paper, results in gold.items():
            for result in results:
                board = result.board
                stated = fold_conditions(result.record.conditions) if exact else board.conditions
                self._stated[paper, board.test.id, board.metric.id, result.score].add(stated)
                self._stated_names[paper, board.test.id].update(name for name, _ in stated)
        self.has_conditions = any(self._stated_names.values())

    def tuples(self, results: Mapping[str | None, list[Result]], papers: Collection[str]) -> Tuples:
        return {p: [self._tuple(p, result) for result in results[p]] for p in papers if p in results}

    def _tuple(self, paper: str, result: Result) -> ResultTuple:
        record, board = result.record, result.board
        if board not in self._folded_names:
            label = self._labels.setdefault
            self._folded_names[board] = (
                board.task and label(("task", board.task.id), board.task.label),
                board.train and label(("train", board.train.id), board.train.label),
                label(("test", board.test.id), board.test.label),
                label(("metric", board.metric.id), board.metric.label),
            )
        score = self._scaled.get((paper, board.metric.id, record.score), result.score)
        conditions = self._conditions(paper, board, score) if self.has_conditions else None
        folded = compared = Fields(*self._folded_names[board], score, record.experiment_type, conditions)
        if self._exact:
            compared = Fields(
                record.task, record.train, record.test, record.metric, record.score, folded.type, conditions
            )
        return ResultTuple(
            compared, folded, self._directions.setdefault(compared.metric, board.metric.direction)
        )

    def _conditions(self, paper: str, board: Board, score: Decimal) -> str | None:
        """What the gold doesn't state is no mistake: of this result, or else on this dataset in this paper."""
        of_result = self._stated.get((paper, board.test.id, board.metric.id, score), ())
        met = [stated for stated in sorted(of_result) if set(stated) <= set(board.conditions)]
        names = self._stated_names.get((paper, board.test.id), ())
        kept = max(met, key=len) if met else tuple(pair for pair in board.conditions if pair[0] in names)
        return conditions_text(kept) or None


def absent_fields(results: Iterable[list[Result]]) -> set[str]:
    """The fields that no result has. A side without results lacks none: it just found nothing."""
    records = [result.record for some in results for result in some]
    has = {
        "task": any(record.task for record in records),
        "train": any(record.train for record in records),
        "type": any(record.experiment_type for record in records),
    }
    return {field for field in OPTIONAL_FIELDS if records and not has[field]}
