"""Reads the SHACL shapes, which use only the parts of SHACL Core that are here."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pyoxigraph as ox

from metalead_kg.assets import ASSETS

_Said = dict[str, list[Any]]  # the local name of a predicate -> its objects


class PropertyShape(NamedTuple):
    path: ox.NamedNode
    constraints: dict[str, Any]  # such as "minCount": a literal, or "in": a list


class NodeShape(NamedTuple):
    targets: list[str]  # a pattern for each, that binds ?node
    properties: list[PropertyShape]
    exactly_one: list[PropertyShape]  # sh:xone


@cache
def node_shapes() -> list[NodeShape]:
    nodes: dict[Any, _Said] = defaultdict(lambda: defaultdict(list))
    for quad in ox.parse(path=ASSETS / "ontology" / "shapes.ttl"):
        nodes[quad.subject][quad.predicate.value.rpartition("#")[2]].append(quad.object)

    def members(head: Any) -> Iterator[Any]:
        while head in nodes:
            yield nodes[head]["first"][0]
            head = nodes[head]["rest"][0]

    def property_shape(node: Any) -> PropertyShape:
        said: dict[str, Any] = {
            name: list(members(values[0])) if name == "in" else values[0]
            for name, values in nodes[node].items()
        }
        return PropertyShape(said.pop("path"), said)

    return [
        NodeShape(
            [f"?node a {kind}" for kind in said["targetClass"]]
            + [f"?node {predicate} ?any" for predicate in said["targetSubjectsOf"]],
            [property_shape(node) for node in said["property"]],
            [property_shape(node) for head in said["xone"] for node in members(head)],
        )
        for said in nodes.values()
        if "property" in said
    ]
