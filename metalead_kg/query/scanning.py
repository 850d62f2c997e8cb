"""Has Oxigraph answer an analysis by scans and hash joins.

Left alone it looks each triple up, which costs as much as scanning thirty. It never looks into a subquery, so each
triple pattern becomes one. Only the catalogue's queries come here, and their patterns are plain.
"""

from collections.abc import Iterator
from itertools import count

from metalead_kg.query.clauses import TRIPLES, Clause, with_groups
from metalead_kg.store.outline import OWN_VARIABLE, tokens_of

# Details that are wanted of a few results, and that a scan would read of all.
_DETAILS = {"mlkg:method", "mlkg:reportedIn", "mlkg:experimentType"}


def by_scans(query: str) -> str:
    """The same query, with Oxigraph's LATERAL in it."""
    steps = (f"?{OWN_VARIABLE}step{number}" for number in count())

    def rewrite(clauses: list[Clause]) -> str:
        return " ".join(map(planned, clauses))

    def planned(clause: Clause) -> str:
        if clause.keyword == TRIPLES:
            return " ".join(
                f"{{ SELECT * WHERE {{ {' '.join(triple)} }} }}" for triple in _triples(clause, steps)
            )
        if clause.keyword == "OPTIONAL" and "/" in clause.tokens and _is_detail(clause):
            return f"LATERAL {{ {clause} }}"
        return str(clause) if clause.keyword in ("FILTER", "VALUES") else with_groups(clause.tokens, rewrite)

    return with_groups(tokens_of(query), rewrite)


def _is_detail(optional: Clause) -> bool:
    return "SELECT" not in optional.tokens and not _DETAILS.isdisjoint(optional.tokens)


def _triples(clause: Clause, steps: Iterator[str]) -> Iterator[tuple[str, str, str]]:
    for statement in filter(str.strip, str(clause).split(" .")):
        subject, pairs = statement.split(maxsplit=1)
        for pair in pairs.split(";"):
            path, value = pair.split()
            start, (*first, last) = subject, path.split("/")
            for predicate in first:
                yield start, predicate, (start := next(steps))
            yield start, last, value
