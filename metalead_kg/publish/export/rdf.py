"""The graph in the RDF formats."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, BinaryIO

import pyoxigraph as ox

from metalead_kg.graph import terms
from metalead_kg.namespaces import BASE, PREFIXES, SHARED_GRAPH
from metalead_kg.publish.export.description import DATASET_PATH, description
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.query.view import View

_TYPE = f"{PREFIXES['rdf']}type"
_STRING = f"{PREFIXES['xsd']}string"
_TRIPLES = ox.NamedNode(f"{PREFIXES['void']}triples")


def write_rdf(view: View, output: BinaryIO, options: ExportOptions, rdf_format: ox.RdfFormat) -> None:
    named = rdf_format.supports_datasets and rdf_format != ox.RdfFormat.JSON_LD
    write_quads(quads(view, options.base_iri, named=named), output, rdf_format)


def write_quads(statements: Iterable[ox.Quad], output: BinaryIO, rdf_format: ox.RdfFormat) -> None:
    if rdf_format == ox.RdfFormat.JSON_LD:
        write_json_ld(statements, output)
    else:
        ox.serialize(statements, output, rdf_format, prefixes=PREFIXES)


def quads(view: View, base: str = BASE, *, named: bool) -> Iterator[ox.Quad]:
    """The graph of the sources in view, in named graphs or in the default one. Its size comes last."""
    dataset = ox.NamedNode(base + DATASET_PATH)
    size = 1
    for graph, documents in _graphs(view, base):
        name = ox.NamedNode(graph.replace(BASE, base))
        for document in documents:
            for quad in ox.parse(terms.rebased(document, base), ox.RdfFormat.TURTLE):
                size += 1
                yield ox.Quad(quad.subject, quad.predicate, quad.object, name) if named else quad
    yield ox.Quad(dataset, _TRIPLES, ox.Literal(size), dataset if named else None)


def _graphs(view: View, base: str) -> Iterator[tuple[str, Iterable[str]]]:
    yield BASE + DATASET_PATH, terms.documents(description(view, base))
    yield from view.documents()
    rules = view.catalogue.rules
    if rules:
        about = [("mlkg:userRules", terms.text(rules.to_json()))]
        yield SHARED_GRAPH, terms.documents([terms.statement(f"<{SHARED_GRAPH}>", about)])
    for attachment in view.attachments:
        yield (
            attachment,
            terms.documents(sorted(_stored_statement(t) for t in view.snapshot.triples(attachment))),
        )


def _stored_statement(triple: ox.Triple) -> str:
    value = str(triple.object)
    if isinstance(triple.object, ox.Literal):
        content, quote, suffix = value.rpartition('"')
        value = content.replace("<", "\\u003C") + quote + suffix
    return f"{triple.subject} {triple.predicate} {value} .\n"


def write_json_ld(statements: Iterable[ox.Quad], output: BinaryIO) -> None:
    """Compact JSON-LD, a node a line. rdflib's writer needs the whole graph in memory, and its order varies."""
    output.write(f'{{"@context": {json.dumps(PREFIXES)},\n"@graph": ['.encode())
    separator = "\n"
    for subject, about in groupby(statements, lambda quad: quad.subject):
        values = defaultdict(list)
        for quad in about:
            if quad.predicate.value == _TYPE and isinstance(quad.object, ox.NamedNode):
                values["@type"].append(compact(quad.object.value))
            else:
                values[compact(quad.predicate.value)].append(_json_ld_value(quad.object))
        node = _json_ld_value(subject) | {
            key: found[0] if len(found) == 1 else found for key, found in values.items()
        }
        output.write((separator + json.dumps(node, ensure_ascii=False)).encode())
        separator = ",\n"
    output.write(b"\n]}\n")


def _json_ld_value(term: Any) -> Any:
    if not isinstance(term, ox.Literal):
        return {"@id": compact(term.value)}
    if term.language:
        return {"@value": term.value, "@language": term.language}
    return (
        term.value
        if term.datatype.value == _STRING
        else {"@value": term.value, "@type": compact(term.datatype.value)}
    )


@lru_cache(maxsize=4096)
def compact(iri: str) -> str:
    """The prefixed name, where one of the usual prefixes fits."""
    return next((f"{p}:{iri[len(space) :]}" for p, space in PREFIXES.items() if iri.startswith(space)), iri)
