"""The query catalogue with its answers and plots, and the page on which people write their own queries."""

import shlex
import tempfile
import threading
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from metalead_kg.curate.audit import checks
from metalead_kg.errors import NotFoundError, QueryError, UsageError
from metalead_kg.namespaces import TYPE_TERMS
from metalead_kg.query.catalogue import Query, named_query, query_names
from metalead_kg.query.lookup import role_of
from metalead_kg.query.queries import QueryResult, bound_text, run_query
from metalead_kg.show.plots.queries import has_plot, plot_answer
from metalead_kg.store.binding import with_usual_prefixes
from metalead_kg.web import directory
from metalead_kg.web.nodes import nothing_at
from metalead_kg.web.request import PageRequest, Reply

_ROWS = 200
_SUGGESTIONS = 300
_KINDS = {"train": "dataset", "test": "dataset", **{kind: kind for kind in directory.CLASSES}}
_STARTER = """SELECT ?task (COUNT(DISTINCT ?claim) AS ?results) (COUNT(DISTINCT ?paper) AS ?papers)
WHERE {
  ?result mlkg:task/rdfs:label ?task ;
          mlkg:claimKey ?claim ;  # equal where several sources agree on a result
          mlkg:reportedIn ?paper .
}
GROUP BY ?task
ORDER BY DESC(?results) ?task
"""
_DRAWING = threading.Lock()  # Matplotlib's settings are global


def catalogue(request: PageRequest) -> Reply:
    return request.html("catalogue", groups=_groups(), has_plot=has_plot)


def analysis(request: PageRequest) -> Reply:
    name = request.path.partition("/")[2]
    if name not in query_names():
        raise nothing_at(request.path)
    query = named_query(name)
    given = {key: value for key, value in request.parameters.items() if key != "page"}
    if request.target.suffix == ".svg" and has_plot(name):
        return _plot(request, query, given)
    if request.target.suffix:
        return request.download(_answer(request, query, given))
    required = [n for n, p in query.parameters.items() if not (p.optional or n in query.defaults)]
    context: dict[str, Any] = {"answer": None, "problem": None, "plotted": False}
    if given.keys() >= set(required):
        try:
            answer = _answer(request, query, given)
        except (NotFoundError, QueryError, UsageError) as error:
            context["problem"] = str(error)
        else:
            context |= {
                "answer": answer,
                "paged": request.paged(answer, _ROWS),
                "pages": _pages(request, answer),
            }
            context["plotted"] = bool(answer) and has_plot(name)
    settings = dict.fromkeys(required, "NAME") | given
    command = ["metalead-kg", "query", name, *(w for k, v in settings.items() for w in ("-p", f"{k}={v}"))]
    return request.html(
        "analysis",
        query=query,
        given=given,
        required=required,
        suggestions={parameter: _suggestions(request, parameter) for parameter in query.parameters},
        command=shlex.join(command),
        sparql=_without_header(
            bound_text(request.edition, query, given) if context["answer"] is not None else query.text
        ),
        **context,
    )


def audit(request: PageRequest) -> Reply:
    findings = request.edition.answers.get("audit", lambda: checks.audit(request.whole_store))
    if request.target.suffix:
        return request.download(findings)
    return request.html("audit", paged=request.paged(findings, _ROWS))


def editor(request: PageRequest) -> Reply:
    example = request.choice("example", query_names())
    text = request.parameters.get("query")
    context: dict[str, Any] = {"answer": None, "problem": None}
    if text:
        try:
            found = request.edition.snapshot.run_limited(with_usual_prefixes(text), None, request.site.limits)
        except QueryError as error:
            context["problem"] = str(error)
        else:
            answer, is_graph = QueryResult(found, Query("the query", text)), isinstance(found, list)
            formats = (
                {"Turtle": "turtle", "JSON-LD": "jsonld"} if is_graph else {"CSV": "csv", "JSON": "json"}
            )
            context |= {"answer": answer, "rows": answer[:_ROWS], "formats": formats}
    elif example:
        text = _example_text(request, named_query(example))
    return request.html("query", text=text or _STARTER, example=example, groups=_groups(), **context)


def _groups() -> dict[str, list[Query]]:
    groups = defaultdict(list)
    for query in map(named_query, query_names()):
        groups[query.group].append(query)
    return groups


def _answer(request: PageRequest, query: Query, given: dict[str, str]) -> QueryResult:
    return request.edition.answers.get(
        (query.name, *given.items()),
        lambda: run_query(request.whole_store, query, given, request.site.limits),
    )


def _plot(request: PageRequest, query: Query, given: dict[str, str]) -> bytes:
    def sibling(name: str) -> QueryResult:
        other = named_query(name)
        return _answer(
            request, other, {key: value for key, value in given.items() if key in other.parameters}
        )

    def draw() -> bytes:
        answer = _answer(request, query, given)
        with _DRAWING, tempfile.TemporaryDirectory(prefix="metalead-kg-") as folder:
            try:
                plot_answer(query.name, answer, path := Path(folder, "plot.svg"), sibling)
            except UsageError as error:  # the page doesn't wait for its plot, so the picture itself explains
                return request.html("no_plot", message=str(error)).encode()
            return path.read_bytes()

    return request.edition.recent.get(("plot", query.name, *given.items()), draw)


def _pages(request: PageRequest, answer: QueryResult) -> dict[str, dict[str, str]]:
    """For the columns that name tasks, papers and the like, the IRI of each name that only one thing has."""
    pages = {}
    for column in answer.columns:
        if kind := _KINDS.get(role_of(column) or ""):
            things = directory.things(request.edition, kind).values()
            uses = Counter(thing.label for thing in things)
            pages[column] = {thing.label: thing.iri for thing in things if uses[thing.label] == 1}
    return pages


def _suggestions(request: PageRequest, parameter: str) -> list[str]:
    role = role_of(parameter)
    if role in _KINDS:
        labels = [thing.label for thing in directory.things(request.edition, _KINDS[role]).values()]
        return sorted(labels) if len(labels) <= _SUGGESTIONS else []
    return (
        [*request.edition.catalogue.sources] if role == "source" else [*TYPE_TERMS] if role == "type" else []
    )


def _example_text(request: PageRequest, query: Query) -> str:
    """Ready to run: with the defaults filled in, or else with a word on what to fill in."""
    lead = f"# {query.header['summary']}\n"
    try:
        return lead + _without_header(bound_text(request.edition, query, {}))
    except (NotFoundError, UsageError):
        return f"{lead}# Put a value in the place of each ?_parameter.\n{_without_header(query.text)}"


def _without_header(text: str) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("#+"))
