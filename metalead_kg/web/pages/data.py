"""The graph itself: its sources and dumps, its ontology, and any resource that has no page of its own kind."""

import gzip
from collections import ChainMap, defaultdict
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from metalead_kg.graph.terms import source_graph
from metalead_kg.namespaces import BASE, MLKG, ONTOLOGY, PREFIXES
from metalead_kg.publish.export.description import licence_iri
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.publish.formats import writer_for
from metalead_kg.query.listings import stats
from metalead_kg.store.values import python_value
from metalead_kg.web import linked_data
from metalead_kg.web.linked_data import dumps_of
from metalead_kg.web.nodes import Node, local_name, nodes, nothing_at, shared_nodes
from metalead_kg.web.request import PageRequest, Reply

_SOURCES_A_PAGE = 100
_TABLES_A_PAGE = 500
_FIRST = ("type", "label", "score", "printedScore", "method", "experimentType", "reportedIn", "onLeaderboard")


def overview(request: PageRequest) -> Reply:
    sources = sorted(request.edition.sources, key=lambda source: source.name)
    listed = [(source, source_graph(source.name), licence_iri(source.licence)) for source in sources]
    paged = request.paged(listed, _SOURCES_A_PAGE)
    return request.html("data", stats=stats(request.edition), paged=paged, dumps=dumps_of(request.site))


def dump(request: PageRequest) -> Reply:
    name = request.path.removeprefix("dumps/") + request.target.suffix
    dumps = dumps_of(request.site)
    if name not in dumps:
        raise nothing_at(f"dumps/{name}")

    def written() -> Path:
        path = request.edition.scratch / name
        with (
            path.open("wb") as file,
            gzip.GzipFile("", "wb", 6, file, mtime=0)
            if name.endswith(".gz")
            else nullcontext(file) as output,
        ):
            stream: Any = output
            writer_for(dumps[name][0])(request.edition, stream, ExportOptions(request.site.base))
        return path

    return request.edition.lasting.get(("dump", name), written)


@cache
def _terms() -> dict[str, Node]:
    terms: dict[str, Node] = {}
    for subject, predicate, value in linked_data.ontology():
        node = terms.setdefault(subject.value, Node(subject.value))
        node.values[local_name(predicate.value)].append(python_value(value))
    return terms


def ontology(request: PageRequest) -> Reply:
    terms = _terms()
    own = {iri: node for iri, node in terms.items() if iri.startswith(MLKG)}
    classes = {iri: node for iri, node in own.items() if f"{PREFIXES['owl']}Class" in node.all("type")}
    members: dict[str | None, list[Node]] = defaultdict(list)
    for node in (node for iri, node in own.items() if iri not in classes):
        members[next((iri for iri in (node["domain"], *node.all("type")) if iri in classes), None)].append(
            node
        )
    return request.html("ontology", about=terms[ONTOLOGY], classes=list(classes.values()), members=members)


def resource(request: PageRequest) -> Reply:
    iri = BASE + request.path
    return request.html("resource", node=nodes(request.edition, [iri])[iri], **facts(request))


def facts(request: PageRequest) -> dict[str, Any]:
    """Tables of what is said of the resource, and of the fragments of its IRI."""
    edition, iri = request.edition, BASE + request.path
    found = linked_data.described(edition, request.path)
    own = [s for s in found if s[0].value.partition("#")[0] == iri] or found
    tables: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list), {iri: defaultdict(list)})
    for subject, predicate, value in sorted(own, key=lambda s: (s[0].value, _place(s[1].value))):
        tables[subject.value][predicate.value].append((python_value(value), isinstance(value, ox.NamedNode)))
    paged = request.paged(list(tables.items()), _TABLES_A_PAGE)
    values = (
        value for _, table in paged.items for cell in table.values() for value, is_iri in cell if is_iri
    )
    linked = shared_nodes(edition, (value for value in values if value.startswith(BASE) and "#" not in value))
    return {
        "tables": paged,
        "names": ChainMap({iri: node.name for iri, node in linked.items()}, _term_names()),
    }


@cache
def _term_names() -> dict[str, str]:
    return {f"{PREFIXES['rdf']}type": "type"} | {iri: term.name for iri, term in _terms().items()}


def _place(predicate: str) -> int:
    name = local_name(predicate)
    return _FIRST.index(name) if name in _FIRST else len(_FIRST) + name.endswith("Key")
