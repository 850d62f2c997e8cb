"""From the meaning of each number to few labels: for the table, its columns, its rows, and what is left."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from metalead_kg.extraction.labels.spots import Mark, Points
from metalead_kg.model.labels import NAME_FIELDS, Edges, Label, Meaning, TableLabels
from metalead_kg.model.text import shorten

_Field = tuple[str, str]
"""A field of `Label`, and for `conditions` the condition's name."""


def condensed(table: str, page: int, marks: Sequence[Mark], meanings: Sequence[Meaning]) -> TableLabels:
    """Labels that `meanings_of` turns back into these meanings, but for the names of skipped numbers."""
    points = Points(marks)
    wanted = _wanted(meanings)
    current = {field: [""] * len(marks) for field in wanted}
    labels = []
    for name, members in _areas(marks):
        said = {
            field: value
            for field, values in wanted.items()
            if (value := _improvement(members, values, current[field])) is not None
        }
        if not said:
            continue
        box, numbers = _around([marks[index].box for index in members]), {marks[i].number for i in members}
        number = numbers.pop() if len(numbers) == 1 and len(points.under(box, None)) > len(members) else None
        if len(members) == 1 and len(points.under(box, number)) > 1:
            x, y = marks[members[0]].centre
            box = (x, y, x, y)
        for index in points.under(box, number):
            for field, value in said.items():
                current[field][index] = value
        names: dict[str, Any] = {field: value for (field, condition), value in said.items() if not condition}
        conditions = {condition: value for (_, condition), value in said.items() if condition}
        labels.append(Label(of=shorten(name, 70), box=box, number=number, conditions=conditions, **names))
    confidence = tuple(
        (*mark.centre, mark.number, round(meaning.confidence, 2))
        for mark, meaning in zip(marks, meanings, strict=True)
        if meaning.confidence is not None
    )
    return TableLabels(table=table, page=page, labels=tuple(labels), confidence=confidence)


def _wanted(meanings: Sequence[Meaning]) -> dict[_Field, list[str | None]]:
    """For each field that is used, each number's value; None where any will do."""
    wanted: dict[_Field, list[str | None]] = {
        (name, ""): [None if each.skip and name != "skip" else each[at] for each in meanings]  # type: ignore[misc]
        for at, name in enumerate(NAME_FIELDS)
    }
    for name in sorted({name for each in meanings for name, _ in each.conditions}):
        wanted["conditions", name] = [None if m.skip else dict(m.conditions).get(name, "") for m in meanings]
    return {field: values for field, values in wanted.items() if any(values)}


def _areas(marks: Sequence[Mark]) -> Iterator[tuple[str, list[int]]]:
    columns: dict[Hashable, list[int]] = defaultdict(list)
    rows: dict[Hashable, list[int]] = defaultdict(list)
    for index, mark in enumerate(marks):
        columns[mark.column].append(index)
        rows[mark.row].append(index)
    yield "table", list(range(len(marks)))
    yield from ((f"column {marks[members[0]].column_name}".strip(), members) for members in columns.values())
    yield from ((f"row {marks[members[0]].row_name}".strip(), members) for members in rows.values())
    yield from ((f"cell {mark.row_name} × {mark.column_name}", [index]) for index, mark in enumerate(marks))


def _improvement(members: list[int], wanted: list[str | None], current: list[str]) -> str | None:
    """The value that most of an area's numbers have, if saying it puts more of them right than wrong."""
    if all(wanted[index] in (None, current[index]) for index in members):
        return None
    values = Counter(value for index in members if (value := wanted[index]) is not None)
    [(value, count)] = values.most_common(1)
    already = sum(wanted[index] == current[index] for index in members)
    return value if 2 * count > values.total() and count > already else None


def _around(boxes: Sequence[Edges]) -> Edges:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return math.floor(min(lefts)), round(min(tops), 1), math.ceil(max(rights)), round(max(bottoms), 1)
