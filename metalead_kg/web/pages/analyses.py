"""The query catalogue, with each query's answer and plot."""

import shlex
import tempfile
import threading
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from metalead_kg.errors import NotFoundError, QueryError, UsageError
from metalead_kg.evaluate.asking import run_query
from metalead_kg.evaluate.options import is_scoring
from metalead_kg.namespaces import TYPE_TERMS
from metalead_kg.query.catalogue import Query, named_query, query_names
from metalead_kg.query.lookup import role_of
from metalead_kg.query.queries import QueryResult, bound_text
from metalead_kg.query.query_notes import outcome
from metalead_kg.show.plots.queries import has_plot, plot_answer
from metalead_kg.web import directory
from metalead_kg.web.directory import Thing
from metalead_kg.web.nodes import nothing_at
from metalead_kg.web.request import PageRequest, Reply

ROWS = 100
_SUGGESTIONS = 300
_KINDS = {"train": "dataset", "test": "dataset", **{kind: kind for kind in directory.CLASSES}}
_OTHER_COLUMNS = {"origin": "paper", "reported_by": "paper"}
_DRAWING = threading.Lock()  # Matplotlib's settings are global


def catalogue(request: PageRequest) -> Reply:
    return request.html("catalogue", groups=query_groups(), has_plot=has_plot)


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
    required = required_of(query)
    context: dict[str, Any] = {"answer": None, "problem": None, "sparql": without_header(query.text)}
    if given.keys() >= set(required):
        try:
            answer = _answer(request, query, given)
        except (NotFoundError, QueryError, UsageError) as error:
            context["problem"] = str(error)
        else:
            said = list(outcome(query, answer)) if query.group == "analyses" else []
            context |= {
                "answer": answer,
                "paged": request.paged(answer, ROWS),
                "columns": [c for c in answer.columns if any(row[c] not in (None, []) for row in answer)],
                "things": _things_named(request, answer),
                "plotted": bool(answer) and has_plot(name) and request.site.extent.is_whole,
                "verdicts": Counter(
                    sorted(filter(None, (row.get("verdict") for row in answer)))
                ).most_common(),
                "notes": [note for note in answer.notes if note not in said],
                "said": said,
                "wider": None if answer else _wider(request, query, given),
            }
            if not is_scoring(query):
                context["sparql"] = without_header(bound_text(request.edition, query, given))
    settings = dict.fromkeys(required, "NAME") | given
    command = ["metalead-kg", "query", name, *(w for k, v in settings.items() for w in ("-p", f"{k}={v}"))]
    if has_plot(name) and not request.site.extent.is_whole:
        command += ["--plot", f"{name}.svg"]
    return request.html(
        "analysis",
        query=query,
        given=given,
        required=required,
        suggestions=suggestions(request, query),
        is_editable=not is_scoring(query),
        command=shlex.join(command),
        **context,
    )


def query_groups() -> dict[str, list[Query]]:
    groups = defaultdict(list)
    for query in map(named_query, query_names()):
        groups[query.group].append(query)
    return groups


def required_of(query: Query) -> list[str]:
    return [name for name, p in query.parameters.items() if not (p.optional or name in query.defaults)]


def suggestions(request: PageRequest, query: Query) -> dict[str, list[str]]:
    def values(role: str | None) -> list[str]:
        if role in _KINDS:
            labels = [thing.label for thing in directory.things(request.edition, _KINDS[role]).values()]
            return sorted(labels) if len(labels) <= _SUGGESTIONS else []
        return {"source": [*request.edition.catalogue.sources], "type": [*TYPE_TERMS]}.get(role or "", [])

    return {name: values(role_of(name)) for name in query.parameters}


def without_header(text: str) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("#+"))


def _answer(request: PageRequest, query: Query, given: dict[str, str]) -> QueryResult:
    return request.edition.answers.get(
        (query.name, *given.items()),
        lambda: run_query(request.whole_store, query, given, request.site.limits),
    )


def _wider(request: PageRequest, query: Query, given: dict[str, str]) -> dict[str, Any] | None:
    """For an empty answer, the choices that emptied it: those without which it has rows."""
    needed = {name: given[name] for name in required_of(query)}
    every_board = {"boards": "all"} if "all" in query.choices.get("boards", ()) else {}
    for wider in (given | every_board, needed, needed | every_board):
        if wider != given and (rows := _answer(request, query, wider)):
            return {
                "parameters": wider,
                "rows": len(rows),
                "dropped": sorted(given.keys() - wider.keys()),
                "on_every_board": wider.get("boards") != given.get("boards") and "boards" in wider,
            }
    return None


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


def _things_named(request: PageRequest, answer: QueryResult) -> dict[str, dict[str, Thing]]:
    """For the columns that name tasks, papers and the like, the thing of each label that only one has."""
    kinds = {
        column: _OTHER_COLUMNS.get(column) or _KINDS.get(role_of(column) or "") for column in answer.columns
    }
    kinds |= {column: "method" for column in answer.columns if column.endswith("method")}
    return {column: directory.by_label(request.edition, kind) for column, kind in kinds.items() if kind}
