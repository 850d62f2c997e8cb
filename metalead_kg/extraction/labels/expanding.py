"""From a table's labels to the meaning of each of its numbers."""

from collections.abc import Sequence
from typing import Any

from metalead_kg.extraction.labels.spots import Mark, Points
from metalead_kg.model.labels import NAME_FIELDS, Meaning, TableLabels
from metalead_kg.model.text import tidy


def meanings_of(labels: TableLabels, marks: Sequence[Mark]) -> list[Meaning]:
    points = Points(marks)
    fields: list[dict[str, Any]] = [{} for _ in marks]
    conditions: list[dict[str, str]] = [{} for _ in marks]
    if labels.confidence:
        for found, confidence in zip(fields, _confidences(labels, marks), strict=True):
            found["confidence"] = confidence
    for label in labels.labels:
        said: dict[str, Any] = {
            name: tidy(value) for name in NAME_FIELDS if (value := getattr(label, name)) is not None
        }
        if label.checked:
            said["confidence"] = 1.0
        for index in points.under(label.box, label.number):
            fields[index].update(said)
            conditions[index].update(label.conditions)
    return [
        Meaning(**found, conditions=tuple(sorted(pair for pair in stated.items() if pair[1])))
        for found, stated in zip(fields, conditions, strict=True)
    ]


def _confidences(labels: TableLabels, marks: Sequence[Mark]) -> list[float]:
    """A number that the labeller never saw, as after a change to the reader, has no confidence at all."""
    exact = {(x, y, number): confidence for x, y, number, confidence in labels.confidence}

    def within(mark: Mark) -> float:
        left, top, right, bottom = mark.box
        inside = (
            confidence
            for (x, y, number), confidence in exact.items()
            if number == mark.number and left <= x <= right and top <= y <= bottom
        )
        return next(inside, 0.0)

    return [exact[at] if (at := (*mark.centre, mark.number)) in exact else within(mark) for mark in marks]
