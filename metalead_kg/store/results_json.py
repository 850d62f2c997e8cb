"""Rows in the SPARQL 1.1 Query Results JSON Format."""

import pyoxigraph as ox

from metalead_kg.store.base import Solutions


def sparql_json(answer: Solutions | bool) -> str:
    """Oxigraph writes only answers that it has made or read, so it first reads this one as TSV."""
    if isinstance(answer, bool):
        lines = [str(answer).lower()]
    else:
        lines = ["\t".join(f"?{name}" for name in answer.variables)]
        lines += ("\t".join(map(_cell, row)) for row in answer.rows)
    read = ox.parse_query_results("\n".join(lines) + "\n", ox.QueryResultsFormat.TSV)
    return (read.serialize(format=ox.QueryResultsFormat.JSON) or b"").decode() + "\n"


def _cell(term: object) -> str:
    return f"<<( {term} )>>" if isinstance(term, ox.Triple) else "" if term is None else str(term)
