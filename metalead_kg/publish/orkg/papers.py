"""Streams a store's results in ORKG's shape, a paper at a time. What several sources agree on comes once."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import groupby
from typing import NamedTuple

from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.index import Index
from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.results import Result, results_by_paper
from metalead_kg.graph.summary import NO_PAPER
from metalead_kg.graph.terms import method_path
from metalead_kg.model.text import digest, plain
from metalead_kg.model.things import Direction
from metalead_kg.publish.orkg.model import UNKNOWN, Contribution, OrkgEvaluation, OrkgPaper, OrkgThing
from metalead_kg.query.view import View


class _Setting(NamedTuple):
    task: OrkgThing
    train: OrkgThing | None
    test: OrkgThing
    metric: OrkgThing
    cross_domain: bool


class _Report(NamedTuple):
    """What one source says of one paper."""

    source: Source
    paper: str
    results: list[Result]


def orkg_papers(view: View, sources: Iterable[Source] | None = None) -> Iterator[OrkgPaper]:
    """The papers that have results, by their ids; last, the results that name no paper."""
    with view.index() as index, ExitStack() as stack:
        shaper = _Shaper(view, index)
        streams = [
            _reports(view, source, stack.enter_context(view.records(source)), index)
            for source in sorted(view.sources if sources is None else sources, key=lambda source: source.name)
            if source.results
        ]
        for (_, paper_id), group in groupby(heapq.merge(*streams, key=_place), _place):
            reports = list(group)
            if contributions := shaper.contributions(reports):
                method = "AUTOMATIC" if any(report.source.runs for report in reports) else "UNKNOWN"
                yield OrkgPaper(index.paper(paper_id), contributions, method)


def _reports(view: View, source: Source, records: RecordFile, index: Index) -> Iterator[_Report]:
    corrections = view.catalogue.rules.corrections.get(source.name, {})
    papers = index.papers_of(source.name)
    for paper, results in results_by_paper(source.name, records, papers, view.names, corrections):
        if kept := [result for result in results if not result.excluded]:
            yield _Report(source, paper, kept)


def _place(report: _Report) -> tuple[bool, str]:
    return (True, "") if report.paper.startswith(NO_PAPER) else (False, report.paper)


class _Shaper:
    def __init__(self, view: View, index: Index) -> None:
        self._view, self._index, self._labels = view, index, ThingLabels(index)
        self._setting = cache(self._new_setting)

    def contributions(self, reports: Iterable[_Report]) -> list[Contribution]:
        claims: dict[tuple[str, _Setting, str, str], dict[str, list[Result]]] = defaultdict(dict)
        for report in reports:
            for result in report.results:
                record = result.record
                setting = self._setting(record.task, record.train, record.test, record.metric)
                score = plain(record.score if self._view.exact else result.score)
                claim = (report.paper, setting, score, record.experiment_type or UNKNOWN)
                claims[claim].setdefault(report.source.name, []).append(result)
        evaluations = defaultdict(list)
        links: dict[tuple[OrkgThing, str | None, str], set[str]] = defaultdict(set)
        for (_, setting, score, kind), by_source in claims.items():
            task, train, test, metric, cross_domain = setting
            for identity, method, code_links in _agreed(list(by_source.values())):
                evaluations[task, method, kind].append(
                    OrkgEvaluation(identity, test, train, metric, score, cross_domain)
                )
                links[task, method, kind] |= code_links
        contributions = [
            Contribution(
                task,
                OrkgThing(method_path(method), method) if method else None,
                kind,
                sorted(members, key=lambda e: (e.test.path, e.train.path if e.train else "", e.label, e.id)),
                sorted(links[task, method, kind]),
            )
            for (task, method, kind), members in evaluations.items()
        ]
        return sorted(contributions, key=lambda contribution: (contribution.label, contribution.task.path))

    def _new_setting(self, task: str, train: str | None, test: str, metric: str) -> _Setting:
        board = self._labels.board(self._view.names.board(task, train, test, metric))
        direction = None if board.metric.direction_assumed else board.metric.direction
        trained = board.train
        return _Setting(
            self._thing(f"task/{board.task.id}", board.task.label, task),
            self._thing(f"dataset/{trained.id}", trained.label, train) if trained and train else None,
            self._thing(f"dataset/{board.test.id}", board.test.label, test),
            self._thing(f"metric/{board.metric.id}", board.metric.label, metric, direction),
            board.relation == "other family",
        )

    def _thing(self, path: str, label: str, written: str, direction: Direction | None = None) -> OrkgThing:
        if self._view.exact:
            return OrkgThing(f"{path}#name-{digest(written, 10)}", written, (), direction)
        spellings = tuple(name for name in self._index.spellings(path) or () if name != label)
        return OrkgThing(path, label, spellings, direction)


def _agreed(by_source: list[list[Result]]) -> Iterator[tuple[str, str | None, set[str]]]:
    """The id, method and code links of equal results. There are as many as the fullest source has."""

    def methods(results: list[Result]) -> list[str]:
        return sorted(result.record.method for result in results if result.record.method)

    fullest = max(by_source, key=lambda results: (len(results), len(methods(results)), methods(results)))
    named = Counter[str]()
    for results in by_source:
        named |= Counter(methods(results))
    spare = (named - Counter(methods(fullest))).elements()
    everyone = [result.record for results in by_source for result in results]
    for result in fullest:
        method = result.record.method or next(spare, None)
        alike = (record for record in everyone if len(fullest) == 1 or record.method == method)
        yield result.id, method, {url for record in (result.record, *alike) for url in record.code_links}
