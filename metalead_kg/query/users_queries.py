"""Runs a query that the project didn't write, under limits, and says what is wrong with it."""

from collections.abc import Sequence
from dataclasses import replace

from metalead_kg.errors import QueryError, QueryLimitError
from metalead_kg.query.early_optional import early_optional
from metalead_kg.query.mistakes import named_mistake, unknown_terms
from metalead_kg.store.base import Answer, Limits, Snapshot
from metalead_kg.store.binding import with_usual_prefixes

PATIENCE_SECONDS = 3.0  # for a query with an early OPTIONAL, before that is taken to be why it is slow


def users_answer(
    snapshot: Snapshot, query: str, graphs: Sequence[str] | None, limits: Limits
) -> tuple[Answer, list[str]]:
    """The answer, and notes on the query."""

    def run(text: str, seconds: float = limits.seconds) -> Answer:
        return snapshot.run_limited(with_usual_prefixes(text), graphs, replace(limits, seconds=seconds))

    notes, move = unknown_terms(query), early_optional(query)
    try:
        if not move or limits.allow_service:
            return run(query), notes
        try:
            return run(query, min(PATIENCE_SECONDS, limits.seconds / 2)), notes
        except QueryLimitError:
            done = " It was run that way, which gives the same answer." * bool(move.query)
            return run(move.query or query), [
                *notes,
                f"An early OPTIONAL slows this query. {move.advice}{done}",
            ]
    except QueryLimitError as error:
        raise QueryLimitError(f"{error}\n{move.advice}") if move else error from None
    except QueryError as error:
        raise QueryError(named_mistake(query) or str(error)) from None
