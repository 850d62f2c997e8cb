"""Answers the catalogue's queries that score a run, on the very tuples that `evaluate` compares."""

import re
from collections.abc import Mapping
from contextlib import ExitStack

from metalead_kg.errors import UsageError
from metalead_kg.evaluate.options import Options, is_scoring
from metalead_kg.evaluate.pairing import Gold, Pairing, pair
from metalead_kg.evaluate.scoring_graph import ScoringGraph
from metalead_kg.evaluate.sides import Side
from metalead_kg.evaluate.tuples import OPTIONAL_FIELDS
from metalead_kg.graph.terms import source_graph
from metalead_kg.query import queries
from metalead_kg.query.catalogue import Query
from metalead_kg.query.queries import QueryResult
from metalead_kg.query.view import NamesLayer, View
from metalead_kg.store.base import Limits

_IGNORABLE = (*OPTIONAL_FIELDS, "conditions")


def run_query(
    view: View,
    query: Query,
    parameters: Mapping[str, object],
    limits: Limits,
    names: NamesLayer = Options.names,
) -> QueryResult:
    """Any other query runs on the store's graph."""
    if not is_scoring(query):
        return queries.run_query(view, query, parameters, limits)
    gold, run, ignored = _compared(view, query, parameters, names)
    if "type" in ignored and query.name.startswith("type-"):
        raise UsageError(f"{query.name} needs experiment types on both sides.")
    answer = QueryResult(
        ScoringGraph(gold.papers, gold.tuples, run.tuples).solutions(query.name, ignored), query
    )
    answer[:] = [row for row in answer if row.get("entity") not in ignored]
    answer.notes += [*gold.notes, *run.notes]
    return answer


def bound_text(view: View, query: Query, parameters: Mapping[str, object]) -> str:
    """A scoring query for use on an export. Raises UsageError if it would not give the figures of `evaluate` there."""
    gold, run, ignored = _compared(view, query, parameters, "exact")
    if not view.exact:
        obstacle = "folded names"
    elif gold.maker.has_conditions and "conditions" not in ignored:
        obstacle = "the gold's conditions"
    elif run.has_doubts:
        obstacle = "results in doubt"
    elif query.name == "average-overlap" and len(gold.papers) < len(gold.side.labels):
        obstacle = "the gold's papers without results"
    else:
        given = {"ignore": " ".join([*ignored, "conditions"])} if "ignore" in query.parameters else {}
        return queries.bound_text(view, query, {**parameters, **given})
    raise UsageError(
        f"On an export, {query.name} would not treat {obstacle} as `evaluate` does. Run it here, without --show."
    )


def _compared(
    view: View, query: Query, parameters: Mapping[str, object], names: NamesLayer
) -> tuple[Gold, Pairing, list[str]]:
    queries.bound_text(view, query, parameters)  # which refuses missing and unknown parameters
    asked = [field for field in re.findall(r"\w+", str(parameters.get("ignore") or "")) if field != "nothing"]
    if unknown := [field for field in asked if field not in _IGNORABLE]:
        raise UsageError(f"`ignore` takes {', '.join(_IGNORABLE)}, not '{unknown[0]}'.")
    options = Options(names)
    with ExitStack() as stack:
        gold_side, run_side = (_side(view, str(parameters[role]), stack) for role in ("gold", "run"))
        gold = Gold(gold_side, options)
        run = pair(gold, run_side, run_side.given, options)
    return gold, run, [*run.ignored, *asked]


def _side(view: View, name_or_iri: str, stack: ExitStack) -> Side:
    by_iri = {source_graph(name): name for name in view.catalogue.sources}
    source = view.catalogue.source(by_iri.get(name_or_iri.strip("<>"), name_or_iri))
    return Side.stored(view, source, stack.enter_context(view.records(source)))
