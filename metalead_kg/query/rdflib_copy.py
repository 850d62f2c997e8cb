"""The graph as an rdflib graph."""

from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from metalead_kg.namespaces import PREFIXES
from metalead_kg.query.view import View

if TYPE_CHECKING:
    import rdflib

_STRING = ox.NamedNode(f"{PREFIXES['xsd']}string")


def to_rdflib(view: View) -> "rdflib.Graph":
    import rdflib

    class Terms(dict[Any, Any]):
        """Each term is converted once."""

        def __missing__(self, term: Any) -> Any:
            if isinstance(term, ox.Literal):
                datatype = None if term.language or term.datatype == _STRING else self[term.datatype]
                self[term] = rdflib.Literal(term.value, term.language, datatype)
            else:
                self[term] = rdflib.URIRef(term.value)
            return self[term]

    graph, terms = rdflib.Graph(), Terms()
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    for name in view.all_graphs:
        for subject, predicate, value in view.snapshot.triples(name):
            graph.store.add((terms[subject], terms[predicate], terms[value]), graph)
    return graph
