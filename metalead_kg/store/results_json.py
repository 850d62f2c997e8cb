"""Writes the SPARQL 1.1 Query Results JSON Format."""

import json
from typing import Any

import pyoxigraph as ox

from metalead_kg.namespaces import PREFIXES
from metalead_kg.store.base import Solutions, Term


def sparql_json(answer: Solutions | bool) -> str:
    if isinstance(answer, bool):
        return json.dumps({"head": {}, "boolean": answer}) + "\n"
    bindings = [
        {name: _term(term) for name, term in zip(answer.variables, row, strict=True) if term is not None}
        for row in answer.rows
    ]
    return (
        json.dumps(
            {"head": {"vars": answer.variables}, "results": {"bindings": bindings}}, ensure_ascii=False
        )
        + "\n"
    )


def _term(term: Term) -> dict[str, Any]:
    if isinstance(term, ox.Triple):
        parts = {"subject": term.subject, "predicate": term.predicate, "object": term.object}
        return {"type": "triple", "value": {name: _term(part) for name, part in parts.items()}}
    if not isinstance(term, ox.Literal):
        return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    if term.language:
        return {"type": "literal", "value": term.value, "xml:lang": term.language}
    typed = term.datatype.value != f"{PREFIXES['xsd']}string"
    return {"type": "literal", "value": term.value, **({"datatype": term.datatype.value} if typed else {})}
