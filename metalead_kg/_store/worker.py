"""The process that answers one query. It sets its own limits, so it ends even if its parent is killed.

A request is JSON on stdin. The answer, on stdout, is "G" and N-Triples, or "S" and SPARQL JSON.
"""

import json
import resource
import signal
import sys
from contextlib import suppress

import pyoxigraph as ox

from metalead_kg._store.base import Limits
from metalead_kg._store.embedded import dataset_options
from metalead_kg._store.guard import check_query, names_its_dataset
from metalead_kg.errors import QueryError


def main() -> None:
    request = json.load(sys.stdin)
    limits = Limits(**request["limits"])
    _apply(limits)
    query = request["query"]
    try:
        check_query(query, allow_service=limits.allow_service)
        options = (
            {}
            if request["graphs"] is None and names_its_dataset(query)
            else dataset_options(request["graphs"])
        )
        answer = ox.Store.read_only(request["database"]).query(query, **options)
        if isinstance(answer, ox.QueryTriples):
            sys.stdout.buffer.write(b"G")
            answer.serialize(sys.stdout.buffer, ox.RdfFormat.N_TRIPLES)
        else:
            sys.stdout.buffer.write(b"S")
            answer.serialize(sys.stdout.buffer, ox.QueryResultsFormat.JSON)
    except QueryError as error:
        sys.exit(str(error))
    except (OSError, RuntimeError, ValueError, SyntaxError) as error:
        sys.exit(f"The query failed: {' '.join(str(error).split())}")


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
