"""Checks the stored graph against the SHACL shapes."""

from typing import TYPE_CHECKING

import pyoxigraph as ox

from metalead_kg.assets import ASSETS
from metalead_kg.namespaces import PREFIXES
from metalead_kg.query.view import View
from metalead_kg.show.table import Table

if TYPE_CHECKING:
    import rdflib


def to_rdflib(view: View) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    for name in view.all_graphs:
        graph.parse(
            data=ox.serialize(view.snapshot.triples(name), format=ox.RdfFormat.N_TRIPLES), format="nt"
        )
    return graph


def violations(graph: "rdflib.Graph") -> Table:
    import pyshacl
    import rdflib

    shapes = rdflib.Graph().parse(ASSETS / "ontology" / "shapes.ttl")
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes)
    terms = {"node": "focusNode", "property": "resultPath", "value": "value", "message": "resultMessage"}
    rows = [
        {column: str(report.value(result, rdflib.SH[term]) or "") or None for column, term in terms.items()}
        for result in report.objects(None, rdflib.SH.result)
    ]
    return Table(list(terms), sorted(rows, key=str))
