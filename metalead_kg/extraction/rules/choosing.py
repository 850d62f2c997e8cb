"""Choosing a cell's task, dataset, split and metric: by the table's words first, then by the text on it."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Generic, TypeVar

from metalead_kg.extraction.rules.axes import Said
from metalead_kg.extraction.rules.clues import Clues
from metalead_kg.extraction.rules.lexicon import Dataset
from metalead_kg.extraction.rules.naming import Setting, Unplaced
from metalead_kg.extraction.rules.narrowing import names_dataset, names_language, names_task, narrow
from metalead_kg.extraction.rules.paper import Experiment, Paper, Passage
from metalead_kg.model.document import Number

T = TypeVar("T")

_CLAUSE_END = re.compile(r"[,;.()]\s|\band (?=\S+(?: \S+){0,3} (?:for|on) )")
_THE_OTHERS = re.compile(r"\b(?:others?|rest|remaining|otherwise|elsewhere)\b")
_NO_TRANSFER = re.compile(r"\b(?:no|without|w/o) transfer|from scratch|target.only", re.IGNORECASE)
_SHOTS = re.compile(r"\b(\w+)[- ]shot\b", re.IGNORECASE)
_SPLIT_OF_ROW = re.compile(
    r"(?:^|[(,] ?)(?:on )?(?:dev|val|valid|validation|development|test)\.?(?: set)?(?:[):]|$)", re.IGNORECASE
)
_IN_TABLE = 0.99
_SHORT_COLUMN = 4
_LEAST_SHARE = 0.5
_VAGUE_METRICS = ("Accuracy", "Error Rate", "Top-1 Accuracy", "Top-5 Accuracy")


@dataclass(frozen=True, slots=True)
class Choice(Generic[T]):
    value: T
    source: str
    confidence: float = _IN_TABLE

    @property
    def is_printed(self) -> bool:
        """Whether the table itself says so."""
        return self.confidence >= _IN_TABLE


@dataclass
class Anchors:
    """The scores that a paper's other tables place beyond doubt. Ablations repeat them, or lie close."""

    scores: dict[Setting, set[float]] = field(default_factory=lambda: defaultdict(set))

    def support(self, numbers: Sequence[Number], experiment: Experiment, metric: str = "") -> float:
        known = self._known(experiment, metric, "")
        if not known or not numbers:
            return 0
        values = [float(number.value) for number in numbers]
        distance = median(
            min(abs(value - score) for score in known) / max(abs(value), 1e-9) for value in values
        )
        return 5 * bool(self.repeats(numbers, experiment, metric)) + 1.5 / (1 + (distance / 0.03) ** 2)

    def repeats(
        self, numbers: Sequence[Number], experiment: Experiment, metric: str = "", split: str = ""
    ) -> int:
        known = self._known(experiment, metric, split)
        return sum(len(number.text) > 3 and float(number.value) in known for number in numbers)

    def _known(self, experiment: Experiment, metric: str, split: str) -> set[float]:
        return {
            score
            for setting, scores in self.scores.items()
            if (setting.task, setting.dataset) == experiment
            and metric in ("", setting.metric)
            and split in ("", setting.split)
            for score in scores
        }


@dataclass(frozen=True)
class Context:
    """All that bears on one number, nearest first."""

    paper: Paper
    said: list[Said]
    """Header, row, section row, sub-caption and caption."""
    asides: Sequence[Said]
    passages: Sequence[Passage]
    stated_splits: set[str]
    anchors: Anchors
    column: Sequence[Number]
    """The numbers of the table that measure the same thing."""
    alike: Sequence[Number]
    """Those that are on the same data."""
    beside: Clues
    """The datasets and metrics that the table's other columns name."""

    def experiment(self) -> Choice[Experiment]:
        options, source = narrow(self.paper, self.said, self.asides, self.beside.metrics)
        if not options:
            raise Unplaced("the paper names no dataset that is known or that it calls one")
        if len(options) == 1 and source:
            return Choice(next(iter(options)), source)
        scores = self._weigh(options, 2, _mentions_experiment)
        for option in scores:
            is_repeated = self.anchors.repeats(self.alike, option) > 0
            scores[option] += self.anchors.support(self.column, option) + 3 * is_repeated
            if self.said[0].clues.tasks and names_dataset(self.beside, option):
                scores[option] /= 4  # `NER` beside `OntoNotes` is on other data.
        choice = _best(scores)
        if source:
            choice = Choice(choice.value, f"{source} and text", choice.confidence)
        if choice.confidence < _LEAST_SHARE:
            names = sorted({self.paper.lexicon.benchmark(option.dataset).name for option in options})
            raise Unplaced(f"nothing says which task and dataset it is on ({', '.join(names[:4])})")
        return choice

    def split(self, experiment: Experiment, metric: str) -> Choice[str]:
        for said in self.said:
            splits = said.clues.splits
            if len(splits) == 1 and not (splits == ("train",) and said.clues.rest):
                return Choice(splits[0], said.source)
        for said in self.asides:
            if said.source == "row" and (match := _SPLIT_OF_ROW.search(said.clues.text)):
                return Choice("test" if "test" in match[0].casefold() else "dev", said.source)
        cited = {split for clues in self.passages[0].clues for split in clues.splits}
        paragraph = {split for clues in self.passages[2].clues for split in clues.splits}
        repeated = {
            split
            for split in ("test", "dev")
            if self.anchors.repeats(self.column, experiment, metric, split) > 1
            or self.anchors.repeats(_telling(self.column), experiment, metric, split)
            or self.anchors.repeats(self.alike, experiment, split=split) > 1
        }
        for source, splits_named in (
            ("citing sentence", cited),
            ("repeated score", repeated),
            ("citing paragraph", paragraph),
            ("text", self.stated_splits),
        ):
            if len(splits_named) == 1:
                return Choice(
                    next(iter(splits_named)), source, 0.85 if source in ("citing paragraph", "text") else 0.95
                )
        return Choice("test", "default", 0.95)

    def metric(self, experiment: Experiment) -> Choice[str]:
        usual = self.paper.usual_metrics(experiment)
        for index, said in enumerate(self.said):
            if metric := self._printed_metric(said, experiment, usual):
                return Choice(self._sharpen(metric, self.said[index + 1 :], usual), said.source)
        mentioned = self.paper.metrics
        options = {
            metric: mentioned[metric]
            for metric in usual or mentioned
            if mentioned[metric] or metric == usual[0]
        }
        if not options:
            raise Unplaced("nothing names its metric")
        scores = self._weigh(options, 1.5, lambda clues, metric: metric in clues.metrics)
        near = self.paper.metrics_near(experiment.dataset)
        for metric in scores:
            scores[metric] += 3 * (metric in usual[:1]) + 2 * near[metric] / max(1, near.total())
            scores[metric] += self.anchors.support(self.column, experiment, metric)
        return _best(scores)

    def task(self, experiment: Experiment, metric: str) -> str:
        """A dataset's usual task, unless the paper never names it and the metric fits one that it does."""
        tasks, known = self.paper.tasks, self.paper.lexicon.tasks
        if experiment.task in tasks or metric in self.paper.usual_metrics(experiment):
            return experiment.task
        fitting = [task for task in tasks if metric in known[task].metrics]
        return max(fitting, key=tasks.__getitem__, default=experiment.task)

    def train(self, experiment: Experiment) -> Dataset | None:
        """Another dataset that the row or the caption gives as the training data."""
        if _NO_TRANSFER.search(self.said[0].clues.text):
            return None
        named = [said.trained_on for said in (*self.said, *self.asides)]
        if self.said[0].clues.datasets:
            named += [said.clues.datasets for said in self.said if said.source == "row"]
        weights = self.paper.experiments
        for datasets in filter(None, named):
            fitting = [
                other for other in weights if any(dataset.covers(other.dataset) for dataset in datasets)
            ]
            fitting = [other for other in fitting if other.task == experiment.task] or fitting
            if experiment in fitting:
                return None
            if len({other.dataset.corpus for other in fitting}) == 1:
                return max(fitting, key=weights.__getitem__).dataset
        return None

    def is_zero_shot(self) -> bool:
        if any(said.trained_on for said in self.said if said.source == "row"):
            return False
        shots = (_SHOTS.findall(said.clues.text) for said in (self.said[0], *self.asides, *self.said[1:]))
        return {number.casefold() for number in next(filter(None, shots), ["none"])} <= {"zero", "0"}

    def metrics_listed(self, experiment: Experiment) -> tuple[str, ...]:
        """Those of a sentence that gives several for this dataset, as in "we report F1/accuracy for MRPC"."""
        usual = set(self.paper.usual_metrics(experiment))
        read = [*(said.clues for said in self.said), *(c for passage in self.passages for c in passage.clues)]
        for clues in (clause for each in read if len(each.metrics) > 1 for clause in self._clauses(each)):
            is_about = names_dataset(clues, experiment) or not clues.datasets
            if is_about and len(clues.metrics) > 1 and usual.issuperset(clues.metrics):
                return clues.metrics
        return ()

    def _clauses(self, clues: Clues) -> list[Clues]:
        return [self.paper.read(clause, "caption") for clause in _CLAUSE_END.split(clues.text)]

    def _metric_by_clause(self, text: Clues, experiment: Experiment) -> str | None:
        """Reads "F1 for MRPC and QQP, accuracy for the others"."""
        metric, fallback = None, None
        for clause in self._clauses(text):
            metric = clause.metrics[0] if len(clause.metrics) == 1 else None if clause.metrics else metric
            if metric in self.paper.usual_metrics(experiment):
                if _mentions_experiment(clause, experiment):
                    return metric
                fallback = metric if _THE_OTHERS.search(clause.text) else fallback
        return None if _mentions_experiment(text, experiment) else fallback

    def _printed_metric(self, said: Said, experiment: Experiment, usual: tuple[str, ...]) -> str | None:
        metrics = [metric for metric in said.clues.metrics if metric != "AVG" or len(said.clues.metrics) == 1]
        if "caption" not in said.source and len(metrics) == 1:
            # Two letters that fit neither the task nor the caption stand for something else.
            stated = {
                metric for each in self.said if each.source == "caption" for metric in each.clues.metrics[:1]
            }
            is_stray = (
                len(said.clues.text) < 3 and metrics[0] not in (*usual, *stated) and stated & set(usual)
            )
            return None if is_stray else metrics[0]
        is_list = len(metrics) > 1 or len(said.clues.datasets) > 1
        if is_list and (metric := self._metric_by_clause(said.clues, experiment)):
            return metric
        fitting = [metric for metric in usual if metric in metrics]
        # Where the columns or the rows are on different data, the caption's metric may be that of another.
        is_one_of_several = any(
            each.clues.datasets or each.clues.tasks for each in self.said if each.source in ("header", "row")
        )
        if len(metrics) == 1 and not fitting:
            others = (
                self.paper.usual_metrics(other) for other in self.paper.experiments if other != experiment
            )
            return None if is_one_of_several and any(metrics[0] in each for each in others) else metrics[0]
        is_clear = len(fitting) == len(metrics) or not is_one_of_several
        return fitting[0] if fitting and (is_clear or fitting[0] == usual[0]) else None

    def _sharpen(self, metric: str, farther: Sequence[Said], usual: tuple[str, ...]) -> str:
        """`top-1` under a caption that says "error rates" is the top-1 error."""
        if metric not in _VAGUE_METRICS:
            return metric
        named = {other for said in farther for other in said.clues.metrics}
        for name, known in self.paper.lexicon.metrics.items():
            if metric in known.refines and name in usual and name != "Overall-Accuracy":
                joins = len(known.refines) == 2 and any(
                    {other, *self.paper.lexicon.metrics[other].refines} & (set(known.refines) - {metric})
                    for other in named
                )
                if named == {name} or joins:
                    return name
        return metric

    def _weigh(
        self, options: Mapping[T, float], prior: float, mentions: Callable[[Clues, T], float]
    ) -> dict[T, float]:
        total = sum(options.values()) or 1
        scores = {option: prior * weight / total for option, weight in options.items()}
        asides = Passage("row", 3, tuple(said.clues for said in self.asides))
        for passage in (asides, *self.passages):
            # The prior shares a vague mention out among the options that it can mean.
            counts = {
                option: sum(mentions(clues, option) for clues in passage.clues)
                * (0.05 + weight / total) ** 0.5
                for option, weight in options.items()
            }
            for option, count in counts.items():
                scores[option] += passage.weight * count / (sum(counts.values()) or 1)
        return scores


def _telling(column: Sequence[Number]) -> list[Number]:
    """The numbers that are unlikely to recur by chance: the long ones, and the best and the worst."""
    if len(column) <= _SHORT_COLUMN:
        return list(column)
    ordered = sorted(column, key=lambda number: number.value)
    return [*ordered[:1], *ordered[-1:], *(number for number in column if len(number.text) > 4)]


def _best(scores: Mapping[T, float]) -> Choice[T]:
    best = max(scores, key=scores.__getitem__)
    share = scores[best] ** 2 / (sum(score**2 for score in scores.values()) or 1)
    return Choice(best, "text", 0.95 * share)


def _mentions_experiment(clues: Clues, option: Experiment) -> float:
    return (
        names_dataset(clues, option) + 0.5 * names_task(clues, option) + 0.5 * names_language(clues, option)
    )
