"""Checks a query with Oxigraph's own parser, on an empty store, before it runs on a real one."""

import re
import secrets

import pyoxigraph as ox

from metalead_kg.errors import QueryError
from metalead_kg.model.text import shorten

_UPDATE = re.compile(
    r"(?:^|[>\n])\s*(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\b", re.IGNORECASE
)


def check_query(query: str, *, allow_service: bool) -> None:
    """Refuses what is no query, and SERVICE, which makes requests from the machine that runs it.

    Misspelling a word harms neither a variable, a string nor a comment, but it does break a keyword. That finds
    SERVICE in every form that the parser accepts, `SERVICESILENT<…>` among them, without running it.
    """
    if _syntax_error(_misspell("service", query)) is None:
        return
    if error := _syntax_error(_without_services(query)):
        if _UPDATE.search(query):
            raise QueryError(
                "This is an update, and queries only read. Change the store with `ingest` and `remove`."
            )
        raise QueryError(_explained(error, query))
    if not allow_service:
        raise QueryError("SERVICE is refused, as it sends requests elsewhere (`query` has --allow-service).")


def has_keyword(query: str, keyword: str) -> bool:
    """Whether the parser reads this word as a keyword in a valid query."""
    if keyword not in query.lower():
        return False
    return _syntax_error(_without_services(_misspell(keyword, query))) is not None


def _misspell(word: str, query: str) -> str:
    # A misspelling that a query could foresee, or that made two spellings one, could be declared as a prefix.
    letters = "".join(secrets.choice("jkqvwxyz") for _ in range(12))
    return re.sub(f"(?i)({word[:-1]})({word[-1]})", rf"\1{letters}\2", query)


def _without_services(query: str) -> str:
    """GRAPH has the grammar of SERVICE, and sends nothing."""
    return re.sub(r"(?i)service((?:\s|#[^\n]*\n)*+silent)?", "GRAPH", query)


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
