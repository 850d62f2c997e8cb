"""Checks the stored graph against the SHACL shapes, with a few scans in SPARQL for each constraint."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from typing import Any

import pyoxigraph as ox

from metalead_kg.namespaces import PREFIXES
from metalead_kg.query.shapes import NodeShape, PropertyShape, node_shapes
from metalead_kg.query.view import View
from metalead_kg.show.table import Table
from metalead_kg.store.base import Solutions
from metalead_kg.store.values import python_value

_Violation = tuple[Any, Any, Any, str]  # node, property, value, message
_NUMBERS = {PREFIXES["xsd"] + name for name in ("decimal", "integer")}


def _has_datatype(value: Any, datatype: ox.NamedNode) -> bool:
    is_typed = isinstance(value, ox.Literal) and value.datatype == datatype
    return is_typed and (datatype.value not in _NUMBERS or _is_number(value))


def _is_number(value: Any) -> bool:
    return isinstance(python_value(value), int | Decimal)


# constraint -> whether a value meets it, and what the value must be
_VALUE_CHECKS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "datatype": (_has_datatype, "of the type {}"),
    "in": (lambda value, allowed: value in allowed, "one of {}"),
    "pattern": (lambda value, pattern: bool(re.search(pattern.value, value.value)), "like {}"),
    "minLength": (lambda value, least: len(value.value) >= python_value(least), "at least {} long"),
    "minInclusive": (
        lambda v, least: _is_number(v) and python_value(v) >= python_value(least),
        "at least {}",
    ),
    "maxInclusive": (lambda v, most: _is_number(v) and python_value(v) <= python_value(most), "at most {}"),
}


def validate(view: View) -> Table:
    return violations(lambda query: view.snapshot.select(query, view.graphs))


def violations(select: Callable[[str], Solutions]) -> Table:
    checker = _Checker(select)
    columns = ("node", "property", "value", "message")
    rows = {
        (*(term and term.value for term in terms), message)
        for shape in node_shapes()
        for target in shape.targets
        if checker.rows(f"SELECT ?node WHERE {{ {target} }} LIMIT 1")
        for *terms, message in checker.of_shape(target, shape)
    }
    return Table(columns, (dict(zip(columns, row, strict=True)) for row in sorted(rows, key=str)))


class _Checker:
    """Most checks first ask whether any node at all fails, which takes one scan, and only then which targets do."""

    def __init__(self, select: Callable[[str], Solutions]) -> None:
        self._select = select
        self._exists = cache(lambda pattern: bool(self.rows(f"SELECT * WHERE {{ {pattern} }} LIMIT 1")))

    def rows(self, query: str) -> list[Any]:
        return self._select(query).rows

    def of_shape(self, target: str, shape: NodeShape) -> Iterator[_Violation]:
        for path, constraints in shape.properties:
            for name, bound in constraints.items():
                yield from self._of_constraint(target, path, name, bound)
        if shape.exactly_one:
            names = " and ".join(option.path.value for option in shape.exactly_one)
            for node in self._without_exactly_one(target, shape.exactly_one):
                yield node, None, None, f"It must have exactly one of {names}."

    def _of_constraint(self, target: str, path: ox.NamedNode, name: str, bound: Any) -> Iterator[_Violation]:
        if name == "minCount":
            for (node,) in self.rows(
                f"SELECT ?node WHERE {{ {target} MINUS {{ {_having(path, int(bound.value))} }} }}"
            ):
                yield node, path, None, f"It must have at least {bound.value}."
        elif name == "maxCount":
            if self._exists(many := _having(path, int(bound.value) + 1)):
                for (node,) in self.rows(
                    f"SELECT ?node WHERE {{ {many} {{ SELECT ?node WHERE {{ {target} }} }} }}"
                ):
                    yield node, path, None, f"It may have at most {bound.value}."
        else:
            wrong, wanted = self._wrong_values(path, name, bound)
            for node, value in (
                self.rows(f"SELECT ?node ?value WHERE {{ {target} ; {path} ?value }}") if wrong else ()
            ):
                if value in wrong:
                    yield node, path, value, f"The value must be {wanted}."

    def _wrong_values(self, path: ox.NamedNode, name: str, bound: Any) -> tuple[set[Any], str]:
        values = f"SELECT DISTINCT ?value WHERE {{ ?any {path} ?value }}"
        if name == "class":
            rows = self.rows(f"SELECT ?value WHERE {{ {{ {values} }} MINUS {{ ?value a {bound} }} }}")
            return {value for (value,) in rows}, f"a {bound.value}"
        meets, wanted = _VALUE_CHECKS[name]
        shown = ", ".join(term.value for term in (bound if isinstance(bound, list) else [bound]))
        return {value for (value,) in self.rows(values) if not meets(value, bound)}, wanted.format(shown)

    def _without_exactly_one(self, target: str, options: list[PropertyShape]) -> list[Any]:
        first, second = (_having(path, int(constraints["minCount"].value)) for path, constraints in options)
        neither = self.rows(f"SELECT ?node WHERE {{ {target} MINUS {{ {first} }} MINUS {{ {second} }} }}")
        both = self.rows(f"SELECT ?node WHERE {{ {second} {first} {target} }}")
        return [node for (node,) in (*neither, *both)]


def _having(path: ox.NamedNode, count: int) -> str:
    """Binds ?node to what has at least so many values."""
    if count == 1:
        return f"{{ SELECT DISTINCT ?node WHERE {{ ?node {path} ?some }} }}"
    return f"{{ SELECT ?node WHERE {{ ?node {path} ?some }} GROUP BY ?node HAVING (COUNT(*) >= {count}) }}"
