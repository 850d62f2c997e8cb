"""The SPARQL 1.1 Protocol's query operation, and the endpoint's description of itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl

import mimeparse
import pyoxigraph as ox

from metalead_kg.graph.terms import iri, statement
from metalead_kg.model.text import shorten
from metalead_kg.namespaces import BASE
from metalead_kg.publish.export.description import DATASET_PATH, description
from metalead_kg.query.queries import MAX_QUERY_BYTES
from metalead_kg.query.users_queries import users_answer
from metalead_kg.store.base import Answer, Limits
from metalead_kg.store.outline import with_dataset
from metalead_kg.store.results_json import sparql_json
from metalead_kg.web.edition import Edition
from metalead_kg.web.linked_data import parsed, serialised

MAX_BODY_BYTES = 3 * MAX_QUERY_BYTES  # percent-encoding can triple a query
_Results, _Rdf = ox.QueryResultsFormat, ox.RdfFormat
RESULT_TYPES = {
    "application/sparql-results+json": _Results.JSON,
    "application/sparql-results+xml": _Results.XML,
    "text/csv": _Results.CSV,
    "text/tab-separated-values": _Results.TSV,
    "application/json": _Results.JSON,
    "application/xml": _Results.XML,
}
GRAPH_TYPES = {
    "text/turtle": _Rdf.TURTLE,
    "application/ld+json": _Rdf.JSON_LD,
    "application/n-triples": _Rdf.N_TRIPLES,
    "application/rdf+xml": _Rdf.RDF_XML,
    "text/n3": _Rdf.TURTLE,
    "application/json": _Rdf.JSON_LD,
    "application/xml": _Rdf.RDF_XML,
}
# A link can't set a header, so `format=` stands in for Accept.
_FORMAT_NAMES = {
    "json": "application/sparql-results+json, application/ld+json",
    "xml": "application/sparql-results+xml, application/rdf+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdfxml": "application/rdf+xml",
}
_SD = "http://www.w3.org/ns/sparql-service-description#"
_READ_ONLY = "This endpoint only reads. Change the store with `metalead-kg ingest` and `remove`."


class ProtocolRefusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Operation:
    query: str | None
    default_graphs: Sequence[str]
    named_graphs: Sequence[str]
    format: str


def operation(query_string: bytes, content_type: str | None, body: bytes | None) -> Operation:
    """What a GET, which has no body, or a POST asks for."""
    media_type = (content_type or "").partition(";")[0].strip().lower()
    try:
        fields = parse_qsl(query_string.decode(), keep_blank_values=True, errors="strict")
        if body is not None and media_type == "application/x-www-form-urlencoded":
            fields += parse_qsl(body.decode(), keep_blank_values=True, errors="strict")
        elif body is not None and media_type == "application/sparql-query":
            fields.append(("query", body.decode("utf-8-sig")))
        elif body is not None and media_type != "application/sparql-update":
            raise ProtocolRefusal(
                415, "Post a query as application/sparql-query or application/x-www-form-urlencoded."
            )
    except UnicodeDecodeError:
        raise ProtocolRefusal(400, "The request is not valid UTF-8.") from None

    def values(*names: str) -> list[str]:
        return [value for name, value in fields if name in names]

    if values("update") or media_type == "application/sparql-update":
        raise ProtocolRefusal(403, _READ_ONLY)
    queries = values("query")
    if len(queries) > 1 or (not queries and body is not None):
        raise ProtocolRefusal(400, "A request has exactly one `query`.")
    if queries and len(queries[0].encode()) > MAX_QUERY_BYTES:
        raise too_long()
    default, named = (list(filter(None, values(f"{role}-graph-uri"))) for role in ("default", "named"))
    return Operation(next(iter(queries), None), default, named, next(iter(values("format", "output")), ""))


def too_long() -> ProtocolRefusal:
    return ProtocolRefusal(413, f"The query is longer than the limit of {MAX_QUERY_BYTES // 2**20} MiB.")


def answer(edition: Edition, asked: Operation, accept: str | None, limits: Limits) -> tuple[bytes, str]:
    """The body of the response, and its media type."""
    query = asked.query or ""
    if asked.default_graphs or asked.named_graphs:
        query = with_dataset(query, _graphs(asked.default_graphs), _graphs(asked.named_graphs))
    found, _ = users_answer(edition.snapshot, query, None, limits)
    offers = GRAPH_TYPES if isinstance(found, list) else RESULT_TYPES
    named = _FORMAT_NAMES.get(asked.format, asked.format.replace(" ", "+"))
    media_type = ("/" in named and preferred(named, list(offers))) or acceptable(accept, list(offers))
    return _written(found, media_type), media_type


def preferred(accept: str | None, offers: Sequence[str]) -> str | None:
    """The offer that the client likes best; of equals, the first. A malformed header counts as none."""
    try:
        return str(mimeparse.best_match(offers[::-1], (accept or "*/*").lower())) or None
    except mimeparse.MimeTypeParseException:
        return offers[0]


def acceptable(accept: str | None, offers: Sequence[str]) -> str:
    if media_type := preferred(accept, offers):
        return media_type
    raise ProtocolRefusal(406, f"This can be had as {', '.join(offers)}.")


def service_description(edition: Edition, endpoint: str, media_type: str) -> bytes:
    service, dataset = f"<{endpoint}>", f"<{endpoint}#dataset>"
    formats = sorted({f.iri for f in RESULT_TYPES.values()} | {f.iri for f in GRAPH_TYPES.values()})
    about = [
        ("a", "sd:Service"),
        ("sd:endpoint", service),
        ("sd:supportedLanguage", "sd:SPARQL11Query"),
        ("sd:feature", "sd:UnionDefaultGraph"),
        ("sd:resultFormat", ", ".join(f"<{address}>" for address in formats)),
        ("sd:defaultDataset", dataset),
    ]
    graphs = [
        (f"<{endpoint}#graph-{number}>", f"<{name}>") for number, name in enumerate(edition.all_graphs, 1)
    ]
    contents = [("sd:defaultGraph", iri(DATASET_PATH)), *(("sd:namedGraph", node) for node, _ in graphs)]
    turtle = [
        f"@prefix sd: <{_SD}> .\n",
        statement(service, about),
        statement(dataset, [("a", "sd:Dataset"), *contents]),
        *(statement(node, [("a", "sd:NamedGraph"), ("sd:name", name)]) for node, name in graphs),
        statement(iri(DATASET_PATH), [("a", "sd:Graph"), ("void:sparqlEndpoint", service)]),
        *description(edition, BASE),
    ]
    return serialised(parsed(["".join(turtle)]), GRAPH_TYPES[media_type])


def _graphs(names: Sequence[str]) -> list[ox.NamedNode]:
    try:
        return [ox.NamedNode(name) for name in dict.fromkeys(names)]
    except ValueError:
        raise ProtocolRefusal(
            400, f"A graph's name is an absolute IRI: {shorten(', '.join(names), 200)}"
        ) from None


def _written(found: Answer, media_type: str) -> bytes:
    if isinstance(found, list):
        return serialised(((t.subject, t.predicate, t.object) for t in found), GRAPH_TYPES[media_type])
    text = sparql_json(found).encode()
    if RESULT_TYPES[media_type] == _Results.JSON:
        return text
    return ox.parse_query_results(text, _Results.JSON).serialize(format=RESULT_TYPES[media_type]) or b""
