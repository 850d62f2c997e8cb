"""Finds the results that corrections are about. It looks at them as written, so a file applies twice alike."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from metalead_kg.curate.corrections.file import Correction
from metalead_kg.errors import InputError, MetaleadError
from metalead_kg.graph.carrying import is_same_result
from metalead_kg.graph.corrections import TablePlace
from metalead_kg.graph.results import NO_PAPER, Corrections, Result, results_by_paper
from metalead_kg.model.records import Record
from metalead_kg.model.text import counted, plain, shorten
from metalead_kg.model.things import Dataset, Named
from metalead_kg.namespaces import BASE
from metalead_kg.query.lookup import node_for
from metalead_kg.query.view import View

_MOST_SHOWN = 3
_MOST_LABELS = 12


class Match(NamedTuple):
    source: str
    paper: str | None  # its name in that source
    result: Result


def matches(view: View, corrections: Sequence[Correction]) -> list[list[Match]]:
    """The results of each correction. InputError names one that finds none, or another number than it says."""
    ids = {identity for correction in corrections for identity in correction.ids}
    by_id = {m.result.id: m for source in view.sources for m in results_with_ids(view, source.name, ids)}
    found = [
        [by_id[identity] for identity in correction.ids if identity in by_id] for correction in corrections
    ]
    papers = [_paper_id(view, correction) for correction in corrections]
    for source in view.sources:
        by_paper = defaultdict(list)
        for number, correction in enumerate(corrections):
            if correction.where and correction.where.get("source", source.name) == source.name:
                by_paper[papers[number]].append(number)
        wanted = None if None in by_paper else set(filter(None, by_paper))
        for paper_id, match in _as_written(view, source.name, wanted):
            for number in (*by_paper.get(paper_id, ()), *by_paper.get(None, ())):
                if _describes(view, corrections[number], match.result):
                    found[number].append(match)
    for correction, paper, own in zip(corrections, papers, found, strict=True):
        _check_ids(view, correction, own)
        if correction.where:
            if not own:
                raise InputError(
                    f"{correction.entry}: no result matches `where`. {_advice(view, correction, paper)}"
                )
            _check_reach(correction, own)
    return found


def results_with_ids(view: View, source: str, ids: Collection[str]) -> list[Match]:
    """Reads only their papers."""
    with view.index() as index:
        papers = index.papers_with(source, ids)
    wanted = set(ids)
    return [match for _, match in _as_written(view, source, papers) if match.result.id in wanted]


def home_of(
    view: View, correction: Correction, record: Record, layer: Mapping[str, Corrections]
) -> tuple[str, str | None]:
    """The source that is to get an added result, and that source's name for its paper."""
    paper = _paper_id(view, correction) or NO_PAPER
    homes = [
        source
        for source in view.sources
        if correction.where.get("source", source.name) == source.name
        and (paper == NO_PAPER or paper in view.papers_of(source))
    ]
    if len(homes) != 1:
        raise InputError(
            f"{correction.entry}: say which `source` gets the result: {', '.join(s.name for s in homes)}."
            if homes
            else f"{correction.entry}: the source doesn't have this paper. Name one that has, or use `ingest`."
        )
    (source,) = homes
    papers = view.papers_of(source)
    with view.records(source) as records:
        for _, results in results_by_paper(
            source.name, records, papers, view.names, layer.get(source.name, {}), {paper}
        ):
            for result in results:
                if (
                    result.stored
                    and not result.excluded
                    and is_same_result(record, result.record, view.names)
                ):
                    raise InputError(
                        f"{correction.entry}: the source {source.name} has this result, as {result.id}."
                    )
        return source.name, None if paper == NO_PAPER else records.mentions[papers.index(paper)].key


def _as_written(view: View, name: str, papers: Collection[str] | None) -> Iterator[tuple[str, Match]]:
    if papers is not None and not papers:
        return
    source = view.catalogue.source(name)
    with view.records(source) as records:
        for paper_id, results in results_by_paper(
            name, records, view.papers_of(source), view.names, {}, papers
        ):
            for result in results:
                mention = records.paper(result.mention)
                yield paper_id, Match(name, mention.key if mention else None, result)


def _paper_id(view: View, correction: Correction) -> str | None:
    where = correction.where
    try:
        if "source" in where and view.catalogue.source(where["source"]) not in view.sources:
            raise InputError(f"it is for the source {where['source']}, which --source leaves out.")
        paper = node_for(view, "paper", where["paper"]) if "paper" in where else None
    except MetaleadError as error:
        raise InputError(f"{correction.entry}: {error}") from None
    return paper.value.removeprefix(f"{BASE}paper/") if paper else None


def _describes(view: View, correction: Correction, result: Result) -> bool:
    where, record, board, names = correction.where, result.record, result.board, view.names
    if not (
        ("score" not in where or where["score"] in (record.score, result.score))
        and where.get("experiment_type", record.experiment_type) == record.experiment_type
        and (not any(correction.place) or correction.place.holds(record.evidence))
    ):
        return False
    # These two are folded with the rest, since one may hold a condition, or mean something only beside another.
    asked = names.board(
        record.task, record.train, where.get("test", record.test), where.get("metric", record.metric)
    )
    return (
        (asked.test.id, asked.metric.id) == (board.test.id, board.metric.id)
        and set(asked.conditions if where.keys() & {"test", "metric"} else ()) <= set(board.conditions)
        and ("task" not in where or _is_called(where["task"], names.task, record.task, board.task))
        and ("train" not in where or _is_called(where["train"], names.train, record.train, board.train))
        and ("conditions" not in where or _states(dict(board.conditions), where["conditions"]))
        and ("method" not in where or _method_id(view, where["method"]) == _method_id(view, record.method))
    )


def _is_called(
    name: str | None,
    fold: Callable[[str], Named | Dataset],
    written: str | None,
    on_board: Named | Dataset | None,
) -> bool:
    """By its source or by its board: a benchmark's own task stands in for whatever a record calls it."""
    return (name and fold(name).id) in (written and fold(written).id, on_board and on_board.id)


def _states(conditions: Mapping[str, str], wanted: Mapping[str, Any]) -> bool:
    return all(conditions.get(name) == value for name, value in wanted.items()) if wanted else not conditions


def _method_id(view: View, name: str | None) -> str | None:
    return view.names.method(name).id if name else None


def _check_ids(view: View, correction: Correction, found: list[Match]) -> None:
    if missing := set(correction.ids) - {match.result.id for match in found}:
        identity = min(missing)
        if any("add" in rules.get(identity, ()) for rules in view.catalogue.rules.corrections.values()):
            raise InputError(
                f"{correction.entry}: a correction added the result {identity}."
                " Take it away with `corrections remove`, and add it as it should be."
            )
        raise InputError(
            f"{correction.entry}: no result has the id {shorten(identity)}."
            " Ids are in `audit` and in `leaderboard --format json`."
        )


def _advice(view: View, correction: Correction, paper: str | None) -> str:
    """For a place that matches nothing, the labels that there are at its first level that fails."""
    asked = [field for field, label in correction.place._asdict().items() if label]
    if paper and asked:
        cells = [
            match.result.record.evidence
            for source in view.sources
            if correction.where.get("source", source.name) == source.name
            for _, match in _as_written(view, source.name, {paper})
        ]
        for field in asked:
            inside = [cell for cell in cells if TablePlace(**{field: correction.where[field]}).holds(cell)]
            if not inside:
                labels = sorted(
                    {str(getattr(cell, field)) for cell in cells if cell and getattr(cell, field)}
                )
                shown = "; ".join(labels[:_MOST_LABELS]) + "; …" * (len(labels) > _MOST_LABELS)
                return f"Its {field} is one of: {shown}." if labels else f"These results name no {field}."
            cells = inside
    return "It describes results as their source has them, before any correction."


def _check_reach(correction: Correction, found: list[Match]) -> None:
    by_source = defaultdict(list)
    for match in found:
        by_source[match.source].append(match.result)
    if correction.is_local and len(by_source) > 1:
        raise InputError(
            f"{correction.entry}: `where` matches in the sources {', '.join(by_source)}. Say which `source` you mean."
        )
    if (
        any(correction.place)
        and "paper" not in correction.where
        and len({match.paper for match in found}) > 1
    ):
        raise InputError(
            f"{correction.entry}: `where` matches the tables of several papers. Give the `paper`."
        )
    for source, results in by_source.items():
        if correction.count not in (None, len(results)):
            shown = "; ".join(
                f"{r.id} ({r.record.metric} {plain(r.record.score)} on {r.record.test})"
                for r in results[:_MOST_SHOWN]
            )
            raise InputError(
                f"{correction.entry}: `where` matches {counted(len(results), 'result')} of the source {source},"
                f" not {correction.count}: {shown}{'; …' * (len(results) > _MOST_SHOWN)}.\n"
                f"Narrow it, use `id`, or write `count: {len(results)}` or `count: all`."
            )
