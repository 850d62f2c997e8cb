"""Sorts an answer by its own columns. Oxigraph reads both strings from disk for each comparison of ORDER BY."""

import re
from collections.abc import Sequence

from metalead_kg.store.base import Snapshot, Solutions
from metalead_kg.store.values import python_value

_KEY = re.compile(r"(DESC\()?\?(\w+)\)?")
_ORDER = re.compile(r"\nORDER BY((?:\s+(?:\?\w+|DESC\(\?\w+\)))+)\s*\Z")


def sorted_select(snapshot: Snapshot, query: str, graphs: Sequence[str] | None) -> Solutions:
    """The same answer as `snapshot.select`, for a query of the catalogue."""
    order = _ORDER.search(query)
    keys = _KEY.findall(order[1]) if order else []
    projection = re.search(r"^SELECT(.*?)^WHERE", query, re.DOTALL | re.MULTILINE)
    if not (order and projection and {name for _, name in keys} <= _columns(projection[1])):
        return snapshot.select(query, graphs)
    answer = snapshot.select(query[: order.start()], graphs)
    for descending, name in reversed(keys):
        column = answer.variables.index(name)
        terms = {row[column] for row in answer.rows}
        places = {
            term: place for place, term in enumerate([None, *sorted(filter(None, terms), key=python_value)])
        }
        answer.rows.sort(key=lambda row: places[row[column]], reverse=bool(descending))
    return answer


def _columns(projection: str) -> set[str]:
    computed = set(re.findall(r"AS \?(\w+)\)", projection))
    while (plain := re.sub(r"\([^()]*\)", "", projection)) != projection:
        projection = plain
    return computed | set(re.findall(r"\?(\w+)", projection))
