"""Finds the results that corrections are about. It looks at them as written, so a file applies twice alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from metalead_kg.curate.corrections.file import Correction
from metalead_kg.errors import InputError, MetaleadError
from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.results import Result, results_by_paper
from metalead_kg.model.text import counted, plain, shorten
from metalead_kg.names.keys import name_key
from metalead_kg.namespaces import BASE
from metalead_kg.query.lookup import node_for
from metalead_kg.query.view import View

_MOST_SHOWN = 3


class Match(NamedTuple):
    source: str
    result: Result


def paper_results(
    view: View, source: Source, rules: Mapping[str, Mapping[str, Any]]
) -> Iterator[tuple[str, list[Result]]]:
    """Each paper's id and its results in one source, under these corrections."""
    with view.records(source) as records:
        yield from results_by_paper(source.name, records, view.papers_of(source), view.names, rules)


def matches(view: View, corrections: Sequence[Correction]) -> list[list[Match]]:
    """The results of each correction. InputError names one that finds none, or another number than it says."""
    by_id, by_paper = defaultdict(list), defaultdict(list)
    for number, correction in enumerate(corrections):
        for identity in correction.ids:
            by_id[identity].append(number)
        if correction.where:
            by_paper[_paper_id(view, correction)].append(number)
    found: list[list[Match]] = [[] for _ in corrections]
    for source in view.sources:
        for paper_id, results in paper_results(view, source, {}):
            candidates = [
                number
                for number in (*by_paper.get(paper_id, ()), *by_paper.get(None, ()))
                if corrections[number].where.get("source", source.name) == source.name
            ]
            for result in results:
                described = (n for n in candidates if _describes(view, corrections[n].where, result))
                for number in (*by_id.get(result.id, ()), *described):
                    found[number].append(Match(source.name, result))
    for correction, own in zip(corrections, found, strict=True):
        _check(correction, own)
    return found


def _paper_id(view: View, correction: Correction) -> str | None:
    where = correction.where
    try:
        if "source" in where:
            view.catalogue.source(where["source"])
        paper = node_for(view, "paper", where["paper"]) if "paper" in where else None
    except MetaleadError as error:
        raise InputError(f"{correction.place}: {error}") from None
    return paper.value.removeprefix(f"{BASE}paper/") if paper else None


def _describes(view: View, where: Mapping[str, Any], result: Result) -> bool:
    record, board, names = result.record, result.board, view.names
    return (
        ("score" not in where or where["score"] in (record.score, result.score))
        and where.get("experiment_type", record.experiment_type) == record.experiment_type
        and ("task" not in where or names.task(where["task"]).id == board.task.id)
        and ("test" not in where or names.dataset(where["test"]).id == board.test.id)
        and ("metric" not in where or names.metric(where["metric"]).id == board.metric.id)
        and (
            "train" not in where
            or (where["train"] and names.train(where["train"]).id) == (board.train and board.train.id)
        )
        and ("method" not in where or name_key(where["method"] or "") == name_key(record.method or ""))
    )


def _check(correction: Correction, found: list[Match]) -> None:
    if missing := set(correction.ids) - {match.result.id for match in found}:
        raise InputError(
            f"{correction.place}: no result has the id {shorten(min(missing))}."
            " Ids are in `audit` and in `leaderboard --format json`."
        )
    if not found:
        raise InputError(
            f"{correction.place}: no result matches `where`. It describes results as their source has them,"
            " before any correction."
        )
    by_source = defaultdict(list)
    for match in found if correction.where else ():
        by_source[match.source].append(match.result)
    for source, results in by_source.items():
        if len(results) != correction.count:
            shown = "; ".join(
                f"{r.id} ({r.record.metric} {plain(r.record.score)} on {r.record.test})"
                for r in results[:_MOST_SHOWN]
            )
            raise InputError(
                f"{correction.place}: `where` matches {counted(len(results), 'result')} of the source {source},"
                f" not {correction.count}: {shown}{'; …' * (len(results) > _MOST_SHOWN)}.\n"
                f"Narrow it, use `id`, or write `count: {len(results)}`."
            )
