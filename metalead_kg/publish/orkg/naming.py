"""What tasks, datasets, metrics and methods are called in ORKG, where a label is all that tells them apart."""

from functools import cache

from metalead_kg.graph.index import Index
from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.results import Result
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.model.text import digest
from metalead_kg.model.things import CROSS_DOMAIN, Conditions, Dataset, Kind, Method, Metric, Named
from metalead_kg.names.conditions import conditions_text, fold_conditions, take_conditions
from metalead_kg.publish.orkg.model import OrkgThing
from metalead_kg.query.view import View


class OrkgNames:
    def __init__(self, view: View, index: Index) -> None:
        self._view, self._index, self._labels = view, index, ThingLabels(index)
        self.of_board = cache(self._of_board)
        self._thing = cache(self._new_thing)

    def of_method(self, result: Result, paper: str | None) -> OrkgThing | None:
        """A name such as "Ours" gets its paper's, or all papers would share one model."""
        if not (result.method and result.record.method):
            return None
        method = self._thing("method", self._labels.method(result.method), result.record.method)
        if result.method.paper is None:
            return method
        return method._replace(label=f"{method.label} ({paper})" if paper else method.label, spellings=())

    def _of_board(
        self, names: WrittenNames
    ) -> tuple[OrkgThing | None, OrkgThing | None, OrkgThing, OrkgThing]:
        """The task, the train and test datasets, and the metric."""
        board = self._labels.board(self._view.names.board(*names))
        direction = None if board.metric.direction_assumed else board.metric.direction
        train = board.train and self._thing("dataset", board.train, names.train or board.train.label)
        test = _under(board.conditions, self._thing("dataset", board.test, names.test))
        return (
            board.task and self._thing("task", board.task, names.task or board.task.label),
            train,
            _trained_on(train, test) if train and board.relation in CROSS_DOMAIN else test,
            self._thing("metric", board.metric, names.metric)._replace(direction=direction),
        )

    def _new_thing(self, kind: Kind, thing: Named | Dataset | Metric | Method, written: str) -> OrkgThing:
        path = f"{kind}/{thing.id}"
        if self._view.exact:
            return OrkgThing(f"{path}#name-{digest(written, 10)}", written)
        # "MMLU (5-shot)" is a spelling of MMLU here, and in ORKG another board.
        spellings = (name for name in self._index.spellings(path) or () if not take_conditions(name)[1])
        others = tuple(name for name in spellings if name != thing.label)
        return OrkgThing(path, thing.label, others, links=tuple(self._view.names.links(kind, thing)))


def _under(conditions: Conditions, test: OrkgThing) -> OrkgThing:
    """An ORKG board is a dataset and a problem, so each set of conditions makes a dataset of its own."""
    if fold_conditions(take_conditions(test.label)[1]) == conditions:
        return test._replace(conditions=conditions)
    text = conditions_text(conditions)
    usual = ", ".join(f"{value}-shot" if name == "shots" else f"{name}={value}" for name, value in conditions)
    spellings = dict.fromkeys(
        f"{name} ({form})" for name in (test.label, *test.spellings) for form in (text, usual)
    )
    label, *others = spellings
    return OrkgThing(_path(test, "under", text), label, tuple(others), conditions=conditions)


def _trained_on(train: OrkgThing, test: OrkgThing) -> OrkgThing:
    """ORKG's boards don't show the training data, so a cross-domain result needs a dataset of its own too."""
    label = f"{test.label} (trained on {train.label})"
    return OrkgThing(_path(test, "from", train.path), label, conditions=test.conditions)


def _path(test: OrkgThing, relation: str, other: str) -> str:
    return f"{test.path}{'-' if '#' in test.path else '#'}{relation}-{digest(other, 10)}"
