"""Checks a query with Oxigraph's own parser, on an empty store, before it runs on a real one."""

import re

import pyoxigraph as ox

from metalead_kg._text import shorten
from metalead_kg.errors import QueryError

_UPDATE = re.compile(
    r"(?:^|[>\n])\s*(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\b", re.IGNORECASE
)


def check_query(query: str, *, allow_service: bool) -> None:
    """Refuses what is no query, and SERVICE, which makes requests from this machine.

    Misspelling a word harms neither a variable, a string nor a comment, but it does break a keyword. That finds
    SERVICE in every form that the parser accepts, `SERVICESILENT<…>` among them, without running it.
    """
    error = _syntax_error(_misspell("service", query))
    if error is None:
        return
    if _syntax_error(_as_graph_clauses(query)) is None:
        if allow_service:
            return
        raise QueryError(
            "SERVICE is refused, as it sends requests from this machine (`query` has --allow-service)."
        )
    if _UPDATE.search(query):
        raise QueryError(
            "This is an update, and queries only read. Change the store with `ingest` and `remove`."
        )
    raise QueryError(_explained(error, query))


def names_its_dataset(query: str) -> bool:
    """Whether the query has a FROM clause, which Oxigraph would silently override with the union of all graphs."""
    return _syntax_error(_misspell("from", _as_graph_clauses(query))) is not None


def _misspell(word: str, query: str) -> str:
    return re.sub(f"(?i)({word[:-1]}){word[-1]}", r"\1z", query)


def _as_graph_clauses(query: str) -> str:
    return re.sub(r"(?i)service(\s*silent)?", "GRAPH", query)


def _syntax_error(query: str) -> str | None:
    try:
        ox.Store().query(query)
    except SyntaxError as error:
        return " ".join(str(error).split())
    return None


def _explained(error: str, query: str) -> str:
    match = re.match(r"error at (\d+):(\d+): (.*)", error)
    if not match:
        return f"The query is not valid SPARQL: {shorten(error, 150)}"
    line, column = int(match[1]), int(match[2])
    text = query.split("\n")[line - 1][max(0, column - 25) : column + 15]
    # The first line declares the usual prefixes and is not the user's.
    place = f"line {max(1, line - 1)}, column {column}, near '{text}'"
    return f"The query is not valid SPARQL at {place}: {shorten(match[3], 90)}"
