"""Answers a query's SERVICE clauses first, and puts their rows in their place.

Oxigraph would send them itself, but it names no endpoint when one fails, and takes a capped answer for whole.
"""

import time
from dataclasses import replace

from metalead_kg.errors import MetaleadError, QueryError
from metalead_kg.store.outline import QueryOutline, closing, is_variable, tokens_of, values_clause
from metalead_kg.store.remote.answers import Answers, GraphScope
from metalead_kg.store.remote.server import SparqlServer


def with_services_answered(outline: QueryOutline, deadline: float) -> QueryOutline:
    head, body = (_answered(outline, list(part), deadline) for part in (outline.head, outline.body))
    return replace(outline, head=head, body=body)


def _answered(outline: QueryOutline, tokens: list[str], deadline: float) -> list[str]:
    while (
        start := next((i for i, token in enumerate(tokens) if token.upper() == "SERVICE"), None)
    ) is not None:
        opening = tokens.index("{", start)
        end = closing(tokens, opening)
        *silent, endpoint = (token for token in tokens[start + 1 : opening] if not token.isspace())
        if is_variable(endpoint):
            raise QueryError(f"Give SERVICE its endpoint's address in the place of {endpoint}.")
        server = SparqlServer(outline.iri(endpoint), max(deadline - time.monotonic(), 0.01), is_store=False)
        query = f"SELECT * WHERE {''.join(tokens[opening : end + 1])}"
        try:
            solutions = Answers(server).select(query, GraphScope((), prologue=outline.prologue))
            rows = values_clause(solutions.variables, solutions.rows)
        except MetaleadError as error:
            if not silent:
                raise QueryError(f"SERVICE failed. {error}") from None
            rows = ""
        tokens[start : end + 1] = tokens_of(f"{{ {rows} }}")
    return tokens
