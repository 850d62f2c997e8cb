"""Reads each name of a record by the rest of it: short forms, and the task that a benchmark poses."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from metalead_kg.model.things import Dataset, Metric, Named
from metalead_kg.names.keys import dataset_key, dataset_tokens, is_language_or_version, name_key, tokens
from metalead_kg.names.vocabulary import Term, find_term, short_for
from metalead_kg.names.words import is_plain, language_codes, word_list

_SHORTEST_TELLING_FORM = 3


class Context:
    def __init__(self, task: Named | None, metric: Metric, has_shots: bool) -> None:
        self.task = task
        self.metric = metric
        self._has_shots = has_shots
        self._task = find_term("task", task.label) if task else None
        self._short_tasks = [term.label for term in short_for("task", task.label)] if task else []
        self._metric = find_term("metric", metric.label)
        self._metrics = _stems(filter(None, (self._metric, *short_for("metric", metric.label))))

    def dataset_meant(self, dataset: Dataset) -> str | None:
        """Another name for it, where its own is short for a benchmark that the record bears out better."""
        if dataset.family is None:
            return None
        written = dataset.family.label
        usual = find_term("dataset", written)
        support = {
            term: self._support(term, written) for term in (usual, *short_for("dataset", written)) if term
        }
        best = [term for term, level in support.items() if level == max(support.values()) and level[0]]
        return (
            dataset._replace(family=best[0].named).label if len(best) == 1 and best[0] is not usual else None
        )

    def _support(self, benchmark: Term, written: str) -> tuple[int, bool]:
        """How strongly the record points to a benchmark, and whether its metric is a usual one there."""
        measured = self._is_measured(benchmark)
        if self._task and self._task.label in benchmark.tasks:
            return 2, measured
        if not measured or (self.task and self._is_other_problem(benchmark.tasks)):
            return 0, False
        if set(self._short_tasks) & set(benchmark.tasks) and not is_plain(written):
            return 2, True
        if self._task and not (self._task.broad and any(task.broad for task in _tasks(benchmark))):
            return 0, False
        is_distinct = len(written) >= _SHORTEST_TELLING_FORM or self._task or self._has_shots
        is_telling = self._metric and not self._metric.broad
        return int(bool(is_telling or (is_distinct and not is_plain(written)))), True

    def task_meant(self, test: Dataset, written: str) -> Named | None:
        """The benchmark's task, unless the record poses another problem on it."""
        benchmark = benchmark_of(test)
        if benchmark is None or (self._task and self._task.label in benchmark.tasks):
            return self.task
        tasks = _tasks(benchmark)
        named = [task for task in tasks if task.label in self._short_tasks or self._is_part_of(task)]
        if not named and not self._may_be_its_task(benchmark, written):
            return self.task
        tasks = named or tasks
        if len(tasks) > 1:
            tasks = [task for task in tasks if self._is_measured(task)]
        return tasks[0].named if len(tasks) == 1 else self.task

    def _is_part_of(self, joint: Term) -> bool:
        """On ATIS, F1 is that of slot filling, so the F1 of intent detection must stay apart."""
        if not (self._task and self._metric and self._task.part_of == joint.label):
            return False
        return self._metric.label == self._task.metrics[0] or not self._metric.broad

    def _may_be_its_task(self, benchmark: Term, written: str) -> bool:
        measured, tasks = self._is_measured(benchmark), _tasks(benchmark)
        is_word = is_plain(dataset_key(benchmark.label)) and (
            benchmark.label.istitle() or benchmark.label not in written
        )
        if is_word and not measured:
            return False  # anyone may call their data Weather
        if self.task is None:
            return True
        is_part = name_key(self.task.label) in map(name_key, benchmark.subsets)
        has_parts = benchmark.umbrella or any(task.umbrella for task in tasks)
        if is_part or has_parts or self._is_other_problem(benchmark.tasks):
            return False
        is_broad = len(tasks) == 1 and tasks[0].broad
        if self._task is None:
            # The task may be all that tells FLORES into German from FLORES into French.
            fits = (measured or not self._metric) and _languages(self.task.label) <= _languages(written)
            return is_broad or (len(tasks) == 1 and fits)
        # Perplexity on XSum is language modelling, whatever XSum is for.
        is_borne_out = self._is_measured(self._task) and not measured
        if self._task.broad and is_broad:
            return not (is_borne_out and self._metric and not self._metric.broad)
        return (self._task.broad or is_broad) and not is_borne_out and not is_word

    def _is_other_problem(self, tasks: Sequence[str]) -> bool:
        assert self.task
        return bool(_problems(self.task.label) - _problems(" | ".join(tasks)))

    def metric_meant(self, task: Named | None, test: Dataset) -> str | None:
        """In summarization R-1 is ROUGE-1, and in re-identification Rank-1."""
        candidates = short_for("metric", self.metric.label)
        if not candidates:
            return None
        benchmark, own = benchmark_of(test), find_term("task", task.label) if task else None
        if own and (benchmark is None or len(benchmark.tasks) > 1):
            benchmark = own
        usual = _usual_metrics(benchmark) if benchmark else set()
        if self._metric and _stems([self._metric]) & usual:
            return None
        meant = [term for term in candidates if _stems([term]) & usual]
        return meant[0].label if len(meant) == 1 else None

    def _is_measured(self, term: Term) -> bool:
        return bool(self._metrics & _usual_metrics(term))


def benchmark_of(dataset: Dataset) -> Term | None:
    """The vocabulary's entry for a dataset, or for what it is an edition of: WMT, for "WMT'22 EN-DE"."""
    words = list(dataset_tokens(dataset.family.label)) if dataset.family else []
    term = find_term("dataset", dataset.family.label) if dataset.family else None
    while term is None and len(words) > 1 and is_language_or_version(words.pop()):
        term = find_term("dataset", " ".join(words))
    return term


def _tasks(benchmark: Term) -> list[Term]:
    return [task for label in benchmark.tasks if (task := find_term("task", label))]


@lru_cache(maxsize=4096)
def _usual_metrics(term: Term) -> set[str]:
    return {_stem(label) for owner in (term, *_tasks(term)) for label in owner.metrics}


def _stems(metrics: Iterable[Term]) -> set[str]:
    return {_stem(metric.label) for metric in metrics}


def _stem(metric: str) -> str:
    """Where Recall@10 is usual, so is Recall@50."""
    return re.sub(r"(?<=@)[\d.]+$|(?<=^Rank-)\d+$", "", metric)


@lru_cache(maxsize=4096)
def _problems(task: str) -> set[str]:
    text = f" {' '.join(tokens(task))} "
    return {words for words in word_list("other_problems") if f" {' '.join(tokens(words))} " in text}


def _languages(name: str) -> set[str]:
    """Those other than English. A lone code is taken for a word, as the ID of Re-ID is."""
    codes = language_codes()
    named = [word for word in tokens(name) if word in codes]
    return {codes[word] for word in named if len(named) > 1 or word != codes[word]} - {"en"}
