"""Runs a query over some of a store's graphs, with the answer that the embedded store would give."""

from collections.abc import Iterator
from dataclasses import replace

import pyoxigraph as ox

from metalead_kg.store.base import Answer, Solutions
from metalead_kg.store.outline import OWN_VARIABLE, QueryOutline, closing, is_variable, values_clause
from metalead_kg.store.remote import virtuoso
from metalead_kg.store.remote.answers import Answers, GraphScope

# An empty dataset would mean "everything" to a server, so it gets a graph that nobody fills.
_NOWHERE = "https://w3id.org/metalead-kg/store#nowhere"
_DESCRIBED_AT_ONCE = 1000
_BINDINGS_AT_ONCE = 1000


def answer(answers: Answers, outline: QueryOutline, places: dict[str, str]) -> Answer:
    """`places` says where on the server each visible graph is."""
    default, named = outline.dataset(list(places))
    named_places = {name: places[name] for name in named} if outline.uses("GRAPH") else {}
    scope = GraphScope(
        [places[name] for name in default] or [_NOWHERE],
        [*named_places.values(), _NOWHERE],
        outline.prologue,
    )
    outline = outline.with_graphs_at(named_places, _NOWHERE)
    if answers.server.is_virtuoso:
        outline = virtuoso.rewritten(outline)
        scope = replace(scope, prologue=virtuoso.plan_option(outline) + scope.prologue)
    if outline.form == "ASK":
        return answers.ask(outline.text, scope)
    if outline.form == "SELECT":
        return _without_additions(answers.select(outline.text, scope))
    # A cap on triples leaves no sign, so the server only finds the solutions, which can be counted.
    solutions = Solutions([], [()])
    if "{" in outline.body:
        solutions = _without_additions(
            answers.select(replace(outline, form="SELECT", head=["*"]).text, scope)
        )
    if outline.form == "CONSTRUCT":
        return list(dict.fromkeys(_constructed(outline, solutions)))
    return list(_described(answers, outline, solutions, scope))


def triples_of(solutions: Solutions) -> Iterator[ox.Triple]:
    for subject, predicate, value in solutions.rows:
        assert isinstance(subject, ox.NamedNode) and isinstance(predicate, ox.NamedNode) and value is not None
        yield ox.Triple(subject, predicate, value)


def _without_additions(solutions: Solutions) -> Solutions:
    """Virtuoso adds `_star_fake` to an answer without variables."""
    kept = [
        i for i, name in enumerate(solutions.variables) if not name.startswith((OWN_VARIABLE, "_star_fake"))
    ]
    if len(kept) == len(solutions.variables):
        return solutions
    return Solutions(
        [solutions.variables[i] for i in kept], [tuple(row[i] for i in kept) for row in solutions.rows]
    )


def _constructed(outline: QueryOutline, solutions: Solutions) -> Iterator[ox.Triple]:
    opening = outline.body.index("{")
    template = "".join(outline.head).strip() or "".join(
        outline.body[opening : closing(outline.body, opening) + 1]
    )
    filler = ox.Store()
    for start in range(0, len(solutions.rows), _BINDINGS_AT_ONCE):
        values = values_clause(solutions.variables, solutions.rows[start : start + _BINDINGS_AT_ONCE])
        triples = filler.query(f"{outline.prologue} CONSTRUCT {template} WHERE {{ {values} }}")
        assert isinstance(triples, ox.QueryTriples)
        yield from triples


def _described(
    answers: Answers, outline: QueryOutline, solutions: Solutions, scope: GraphScope
) -> Iterator[ox.Triple]:
    """What is said of each thing. Servers differ in what else DESCRIBE adds."""
    terms = [token for token in outline.head if not token.isspace()]
    wanted = solutions.variables if terms == ["*"] else [term[1:] for term in terms if is_variable(term)]
    columns = [i for i, name in enumerate(solutions.variables) if name in wanted]
    things = {str(row[i]) for row in solutions.rows for i in columns if isinstance(row[i], ox.NamedNode)}
    if solutions.rows:
        things |= {f"<{outline.iri(term)}>" for term in terms if term != "*" and not is_variable(term)}
    ordered = sorted(things)
    for start in range(0, len(ordered), _DESCRIBED_AT_ONCE):
        subjects = " ".join(ordered[start : start + _DESCRIBED_AT_ONCE])
        yield from triples_of(
            answers.select(f"SELECT ?s ?p ?o WHERE {{ VALUES ?s {{ {subjects} }} ?s ?p ?o }}", scope)
        )
