"""Whole answers. Servers cut theirs off at a row cap or a time limit, and still say 200 OK."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyoxigraph as ox

from metalead_kg.errors import StoreError
from metalead_kg.namespaces import PREFIXES
from metalead_kg.store.base import Solutions, Term, solutions_of
from metalead_kg.store.outline import OWN_VARIABLE
from metalead_kg.store.remote.server import SparqlServer

_BOOLEAN, _DOUBLE = (ox.NamedNode(PREFIXES["xsd"] + name) for name in ("boolean", "double"))
_FIRST_PROBE = 100


@dataclass(frozen=True)
class GraphScope:
    """What goes with a query's text."""

    default: Sequence[str]
    named: Sequence[str] = ()
    prologue: str = ""


class Answers:
    def __init__(self, server: SparqlServer) -> None:
        self.server = server
        self._longest = 0  # the server has been seen to return this many rows

    def ask(self, query: str, scope: GraphScope) -> bool:
        answer, _ = self._fetch(query, scope)
        if not isinstance(answer, bool):
            raise self._not_an_answer("it has rows, and not true or false")
        return answer

    def select(self, query: str, scope: GraphScope) -> Solutions:
        solutions = self._all_rows(query, scope)
        return self._with_all_digits(solutions, query, scope) if self.server.is_virtuoso else solutions

    def count(self, pattern: str, scope: GraphScope) -> int:
        solutions, _ = self._rows(f"SELECT (COUNT(*) AS ?{OWN_VARIABLE}count) WHERE {{ {pattern} }}", scope)
        match solutions.rows:
            case [(ox.Literal(count),)] if count.isdecimal():
                return int(count)
        raise self._not_an_answer("a count is not a number")

    def _all_rows(self, query: str, scope: GraphScope) -> Solutions:
        solutions, capped = self._rows(query, scope)
        size = len(solutions.rows)
        if not size or not (capped or self._is_cap(size, scope)):
            return solutions
        total = self.count(f"{{ {query} }}", scope)
        if total == size:
            return solutions
        # The order is inside and the paging outside, since Virtuoso refuses to sort past its cap otherwise.
        names = " ".join(f"?{name}" for name in solutions.variables)
        rows: list[tuple[Term | None, ...]] = []
        for offset in range(0, total, size):
            page = f"SELECT {names} WHERE {{ {{ {query} }} }} LIMIT {size} OFFSET {offset}"
            rows += self._rows(page, scope)[0].rows
        # Nothing obliges a server to keep one order from page to page.
        distinct = self.count(f"{{ SELECT DISTINCT {names} WHERE {{ {{ {query} }} }} }}", scope)
        if (len(rows), len(set(rows))) != (total, distinct):
            raise StoreError(
                f"{self.server.shown} cuts answers off at {size:,} rows, and its pages don't add up to this"
                f" one's {total:,}. Raise its cap (Virtuoso: ResultSetMaxRows), or narrow the request."
            )
        return Solutions(solutions.variables, rows)

    def _is_cap(self, size: int, scope: GraphScope) -> bool:
        """Not every server admits to its cap, so this asks for a longer answer that needs no data."""
        if not self.server.is_store:  # someone else's endpoint is taken at its word
            return False
        if size >= self._longest:
            wanted = max(size + 1, _FIRST_PROBE)
            digits = " ".join(f"VALUES ?d{i} {{ 0 1 2 3 4 5 6 7 8 9 }}" for i in range(len(str(wanted - 1))))
            probe, _ = self._rows(
                f"SELECT ?d0 WHERE {{ {digits} }} LIMIT {wanted}", GraphScope(scope.default[:1])
            )
            self._longest = max(self._longest, len(probe.rows))
        return size >= self._longest

    def _with_all_digits(self, solutions: Solutions, query: str, scope: GraphScope) -> Solutions:
        """Virtuoso writes six digits of a double, and sixteen of its string."""
        names = solutions.variables
        rounded = sorted({i for row in solutions.rows for i, term in enumerate(row) if _is_double(term)})
        if not rounded:
            return solutions
        columns = [f"?{name}" for name in names] + [
            f"(STR(?{names[i]}) AS ?{OWN_VARIABLE}s{i})" for i in rounded
        ]
        rows = []
        for row in self._all_rows(f"SELECT {' '.join(columns)} WHERE {{ {{ {query} }} }}", scope).rows:
            terms = list(row[: len(names)])
            for i, digits in zip(rounded, row[len(names) :], strict=True):
                if _is_double(terms[i]) and isinstance(digits, ox.Literal):
                    terms[i] = ox.Literal(digits.value, datatype=_DOUBLE)
            rows.append(tuple(terms))
        return Solutions(names, rows)

    def _rows(self, query: str, scope: GraphScope) -> tuple[Solutions, bool]:
        answer, capped = self._fetch(query, scope)
        if isinstance(answer, bool):
            raise self._not_an_answer("it has no rows")
        return Solutions(answer.variables, [tuple(map(_canonical, row)) for row in answer.rows]), capped

    def _fetch(self, query: str, scope: GraphScope) -> tuple[Solutions | bool, bool]:
        """An answer, and whether the server says that it is capped."""
        response = self.server.query(f"{scope.prologue} {query}", scope.default, scope.named)
        if "X-SQL-State" in response.headers:
            raise StoreError(
                f"{self.server.shown} ran out of time and gave only part of an answer. Raise its limit"
                " (Virtuoso: MaxQueryExecutionTime), or narrow the request."
            )
        kind = response.headers.get("Content-Type", "of no type").partition(";")[0]
        syntax = ox.QueryResultsFormat.XML if kind.endswith("results+xml") else ox.QueryResultsFormat.JSON
        try:
            answer = ox.parse_query_results(response.content, syntax)
            parsed = solutions_of(answer) if isinstance(answer, ox.QuerySolutions) else bool(answer)
        except (SyntaxError, ValueError):
            if response.content.lstrip().startswith(b"{"):
                raise self._not_an_answer("it breaks off, as at a server's time limit") from None
            raise self._not_an_answer(f"it is {kind}. Is this the URL of the query endpoint?") from None
        return parsed, "X-SPARQL-MaxRows" in response.headers

    def _not_an_answer(self, cause: str) -> StoreError:
        ending = "" if cause.endswith("?") else "."
        return StoreError(f"What {self.server.shown} sent is not a whole SPARQL answer: {cause}{ending}")


def _is_double(term: Term | None) -> bool:
    return isinstance(term, ox.Literal) and term.datatype == _DOUBLE


def _canonical(term: Term | None) -> Term | None:
    if isinstance(term, ox.Literal) and term.value in ("0", "1") and term.datatype == _BOOLEAN:
        return ox.Literal(term.value == "1")
    return term
