"""The straight lines of a page, however they were drawn, and where its pictures are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import middle, turn_box, width
from metalead_kg.read.pdf.page.paint import Paint

_THICKEST = 2.6
_DASH = 6.0


@dataclass(frozen=True, slots=True)
class Drawings:
    across: list[Box]
    """Horizontal rules, top to bottom, each of no height."""
    down: list[Box]
    pictures: list[Box]
    """Images, curves and slanted lines."""


def read_drawings(paint: Paint, turn: int) -> Drawings:
    strokes: list[Box] = []
    pictures: list[Box] = []
    for path in paint.paths:
        if any(item[0] == "c" or (item[0] == "l" and not _is_thin(_ends(item))) for item in path["items"]):
            pictures.append(Box(*path["rect"]))
        else:
            strokes += _strokes(path)
    # dvips draws each rule as an image of one pixel.
    for box in paint.images:
        (strokes if _is_thin(box) else pictures).append(box)
    strokes = [turn_box(box, turn) for box in strokes]
    across = _joined([box for box in strokes if width(box) >= box.y1 - box.y0])
    down = _joined([_mirrored(box) for box in strokes if width(box) < box.y1 - box.y0])
    return Drawings(across, [_mirrored(box) for box in down], [turn_box(box, turn) for box in pictures])


def _strokes(path: Any) -> Iterator[Box]:
    stroked = "s" in path["type"]
    if min(path.get("color" if stroked else "fill") or (0,)) > 0.97:  # white
        return
    if not stroked and _is_thin(whole := Box(*path["rect"])):
        yield whole
        return
    for item in path["items"]:
        box = _ends(item)
        if _is_thin(box):
            if (stroked and (path.get("width") or 0) <= _THICKEST) or item[0] == "re":
                yield box
        elif stroked:
            x0, y0, x1, y1 = box
            yield from (Box(x0, y0, x1, y0), Box(x0, y1, x1, y1), Box(x0, y0, x0, y1), Box(x1, y0, x1, y1))


def _ends(item: Any) -> Box:
    """The box of a line, a rectangle or a quadrilateral."""
    points = {"l": item[1:], "re": (item[1][:2], item[1][2:])}.get(item[0], item[1])
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_thin(box: Box) -> bool:
    return min(width(box), box.y1 - box.y0) <= _THICKEST


def _mirrored(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _joined(strokes: list[Box]) -> list[Box]:
    """Joins the pieces of a rule that was drawn cell by cell or dash by dash."""
    levels: list[list[Box]] = []
    for stroke in sorted(strokes, key=middle):
        if levels and middle(stroke) - middle(levels[-1][0]) < 0.7:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    rules: list[Box] = []
    for level in levels:
        y, start = middle(level[0]), len(rules)
        for stroke in sorted(level):
            reach = _DASH if width(stroke) < _DASH else 2.5
            if len(rules) > start and stroke.x0 - rules[-1].x1 <= reach:
                rules[-1] = rules[-1]._replace(x1=max(rules[-1].x1, stroke.x1))
            else:
                rules.append(Box(stroke.x0, y, stroke.x1, y))
    return [rule for rule in rules if width(rule) > 2.5]
