"""Where servers usually take updates and uploads, given where they take queries."""

import re
from typing import NamedTuple


class WritePaths(NamedTuple):
    update: str
    graph_store: str


def usual_paths(query_path: str, product: str) -> list[WritePaths]:
    """The likeliest first. A proxy may hide the product, so the others are tried after a 404."""
    path = query_path.rstrip("/")
    if re.search("/repositories/[^/]+$", path):  # GraphDB and RDF4J
        return [WritePaths(f"{path}/statements", f"{path}/rdf-graphs/service")]
    folder, _, name = path.rpartition("/")
    dataset = folder if name in ("query", "sparql") else path
    paths = {
        "oxigraph": WritePaths(f"{folder}/update", f"{folder}/store"),
        "fuseki": WritePaths(f"{dataset}/update", f"{dataset}/data"),
        "virtuoso": WritePaths(f"{folder}/sparql-auth", f"{folder}/sparql-graph-crud-auth"),
    }
    likeliest = product if product in paths else "virtuoso" if name.startswith("sparql") else "oxigraph"
    return [paths.pop(likeliest), *paths.values()]
