"""Keeps the evaluations of stored sources in the store, each as a graph that goes when its sources change."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from metalead_kg.errors import StoreError
from metalead_kg.evaluate.metrics import MEASURES, Scores, percent
from metalead_kg.evaluate.options import Options
from metalead_kg.evaluate.pairing import Gold
from metalead_kg.evaluate.scoring import ScoredRun
from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.terms import decimal, iri, source_path, statement, text
from metalead_kg.graph.update import updating
from metalead_kg.model.text import counted, digest
from metalead_kg.names.rules import Rules
from metalead_kg.namespaces import BASE
from metalead_kg.store.base import Store
from metalead_kg.version import VERSION


class Saved(NamedTuple):
    graph: str
    statements: list[str]
    fingerprint: str  # of all that the graph says but its time
    sources: tuple[Source, Source]


def describe(gold: Gold, run: ScoredRun, options: Options) -> Saved:
    sources = run.pairing.side.source, gold.side.source
    conditions = _conditions(gold, run, options)
    path = f"evaluation/{digest(repr(([source.name for source in sources], conditions, options.board_key)))}"
    run_iri, gold_iri = (iri(source_path(source.name)) for source in sources)
    pairs = [
        ("a", "mlkg:Evaluation"),
        ("rdfs:label", text(f"{sources[0].name} against {sources[1].name} ({conditions})")),
        ("mlkg:scoredSource", run_iri),
        ("mlkg:goldSource", gold_iri),
        ("mlkg:conditions", text(conditions)),
        ("mlkg:boardKey", text(options.board_key)),
        ("mlkg:softwareVersion", text(VERSION)),
        ("mlkg:papersScored", str(len(gold.papers))),
    ]
    statements = [statement(iri(path), pairs), *_measurements(path, gold, run)]
    fingerprint = digest("".join(statements))
    now = f'"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"^^xsd:dateTime'
    statements.append(
        statement(iri(path), [("dcterms:identifier", text(fingerprint)), ("prov:endedAtTime", now)])
    )
    return Saved(BASE + path, statements, fingerprint, sources)


def save(store: Store, evaluations: Sequence[Saved], rules: Rules) -> None:
    with updating(store) as update:
        used = (source for one in evaluations for source in one.sources)
        if update.rules != rules or any(update.sources.get(source.name) != source for source in used):
            raise StoreError("The store changed while the runs were scored.")
        for one in evaluations:
            update.attach(one.graph, one.statements, {source.name for source in one.sources})


def _conditions(gold: Gold, run: ScoredRun, options: Options) -> str:
    """Equal for two evaluations exactly when their scores may be compared."""
    subset = f"{counted(len(gold.papers), 'paper')} (set {digest(' '.join(sorted(gold.papers)), 8)})"
    parts = [
        f"{options.names} names",
        subset if gold.is_subset else "all papers",
        *(f"no {field}" for field in run.pairing.ignored),
        *(["gold tasks only"] if options.gold_tasks_only else []),
    ]
    return ", ".join(parts)


def _measurements(path: str, gold: Gold, run: ScoredRun) -> Iterator[str]:
    def measurement(measure: str, value: float | None, *about: tuple[str, str]) -> str:
        pairs = [
            ("a", "mlkg:Measurement"),
            ("mlkg:ofEvaluation", iri(path)),
            ("mlkg:measure", text(measure)),
            ("mlkg:percent", decimal(Decimal(repr(value)))),
        ]
        return statement(iri(f"{path}#{digest(repr((measure, about)), 12)}"), [*pairs, *about])

    for measure, value in _figures(run.measured.overall):
        yield measurement(measure, value)
    task_ids = {
        one.compared.task: result.board.task.id
        for paper in gold.papers
        for one, result in zip(gold.tuples[paper], gold.results[paper], strict=True)
        if result.board.task
    }
    for key in MEASURES:
        for row in run.measured.by_task:
            task = ("mlkg:forTask", iri(f"task/{task_ids[row['task']]}")), ("rdfs:label", text(row["task"]))
            yield measurement(f"tuples.{key}", row[key], *task, ("mlkg:papersScored", str(row["papers"])))
        for paper in gold.papers:
            figure = percent(run.measured.by_paper[paper][key])
            yield measurement(f"tuples.{key}", figure, ("mlkg:forPaper", iri(f"paper/{paper}")))


def _figures(scores: Scores, prefix: str = "") -> Iterator[tuple[str, float]]:
    """Each percentage with its path, such as entities.task.f1. Counts are integers, and so left out."""
    for key, value in scores.items():
        if isinstance(value, dict):
            yield from _figures(value, f"{prefix}{key}.")
        elif isinstance(value, float):
            yield prefix + key, value
