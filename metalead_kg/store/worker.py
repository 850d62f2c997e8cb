"""The process that answers one query. It sets its own limits, so it ends even if its parent is killed.

A request is JSON on stdin. The answer, on stdout, is "G" and N-Triples, or "S" and SPARQL JSON.
"""

import json
import resource
import signal
import sys
import time
from contextlib import suppress
from typing import Any, BinaryIO

import pyoxigraph as ox

from metalead_kg.errors import MetaleadError
from metalead_kg.store.base import Limits
from metalead_kg.store.embedded import dataset_options
from metalead_kg.store.guard import check_query, has_keyword
from metalead_kg.store.outline import QueryOutline, outline_of, unreadable


def main() -> None:
    request = json.load(sys.stdin)
    limits = Limits(**request["limits"])
    _apply(limits)
    # A little before the limit, so that the message can name an endpoint that stalls.
    deadline = time.monotonic() + limits.seconds - min(limits.seconds / 4, 5)
    try:
        check_query(request["query"], allow_service=limits.allow_service)
        if limits.allow_service and has_keyword(request["query"], "service"):
            request["query"] = _with_services_answered(request["query"], deadline)
        (_ask_server if "url" in request else _ask_database)(request, sys.stdout.buffer)
    except MetaleadError as error:
        sys.exit(str(error))
    except (OSError, RuntimeError, ValueError, SyntaxError) as error:
        sys.exit(f"The query failed: {' '.join(str(error).split())}")


def _with_services_answered(query: str, deadline: float) -> str:
    from metalead_kg.store.services import with_services_answered

    answered = with_services_answered(checked_outline(query), deadline).whole
    if has_keyword(answered, "service"):
        raise unreadable()
    return answered


def _ask_database(request: dict[str, Any], output: BinaryIO) -> None:
    database = ox.Store.read_only(request["database"])
    query, graphs = request["query"], request["graphs"]
    options = dataset_options(graphs)
    if has_keyword(query, "from"):  # Oxigraph would silently let the options override it
        visible = graphs or [graph.value for graph in database.named_graphs()]
        default, named = (list(map(ox.NamedNode, names)) for names in checked_outline(query).dataset(visible))
        options = {"default_graph": default, "named_graphs": named}
    answer = database.query(query, **options)
    if isinstance(answer, ox.QueryTriples):
        output.write(b"G")
        answer.serialize(output, ox.RdfFormat.N_TRIPLES)
    else:
        output.write(b"S")
        answer.serialize(output, ox.QueryResultsFormat.JSON)


def _ask_server(request: dict[str, Any], output: BinaryIO) -> None:
    from metalead_kg.store.remote import answers, querying, server
    from metalead_kg.store.results_json import sparql_json

    connection = answers.Answers(server.SparqlServer(request["url"], seconds=None))
    connection.server.product = request["product"]
    answer = querying.answer(connection, checked_outline(request["query"]), request["places"])
    if isinstance(answer, list):
        output.write(b"G")
        ox.serialize(answer, output, ox.RdfFormat.N_TRIPLES)
    else:
        output.write(b"S" + sparql_json(answer).encode())


def checked_outline(query: str) -> QueryOutline:
    """Refuses a query in which the parser sees a FROM or a GRAPH that the outline doesn't."""
    outline = outline_of(query)
    text = f"{outline.prologue} {outline.without_graph_names().text}"
    if has_keyword(text, "from") or has_keyword(text, "graph"):
        raise unreadable()
    return outline


def _apply(limits: Limits) -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, limits.seconds)
    for kind, size in (
        (resource.RLIMIT_DATA, limits.memory_bytes),
        (resource.RLIMIT_FSIZE, limits.answer_bytes),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(kind, (size, size))
