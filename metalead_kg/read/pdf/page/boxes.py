"""Arithmetic on anything that has the four edges of a box."""

from collections.abc import Iterable
from typing import Protocol

from metalead_kg.model.document import Box


class Extent(Protocol):
    @property
    def x0(self) -> float: ...
    @property
    def x1(self) -> float: ...


class Boxed(Extent, Protocol):
    @property
    def y0(self) -> float: ...
    @property
    def y1(self) -> float: ...


def around(things: Iterable[Boxed]) -> Box:
    left, top, right, bottom = zip(*((t.x0, t.y0, t.x1, t.y1) for t in things), strict=True)
    return Box(min(left), min(top), max(right), max(bottom))


def width(thing: Extent) -> float:
    return thing.x1 - thing.x0


def centre(thing: Extent) -> float:
    return (thing.x0 + thing.x1) / 2


def middle(thing: Boxed) -> float:
    return (thing.y0 + thing.y1) / 2


def overlap(a: Extent, b: Extent) -> float:
    """The width that two things share; the gap between them if negative."""
    return (a.x1 if a.x1 < b.x1 else b.x1) - (a.x0 if a.x0 > b.x0 else b.x0)  # Quicker than min and max.


def vertical_overlap(a: Boxed, b: Boxed) -> float:
    return min(a.y1, b.y1) - max(a.y0, b.y0)


def holds(box: Boxed, thing: Boxed, margin: float = 0.0) -> bool:
    """Whether the thing's centre is in the box."""
    return (
        box.y0 - margin <= middle(thing) <= box.y1 + margin
        and box.x0 - margin <= centre(thing) <= box.x1 + margin
    )


def turn_point(x: float, y: float, degrees: int) -> tuple[float, float]:
    """Turns a point clockwise about the origin, by a multiple of 90 degrees."""
    match degrees % 360:
        case 90:
            return -y, x
        case 180:
            return -x, -y
        case 270:
            return y, -x
    return x, y


def height_of(point: tuple[float, float], degrees: int) -> float:
    """A point's y after a turn."""
    return turn_point(*point, degrees)[1] if degrees else point[1]


def turn_box(box: Box, degrees: int) -> Box:
    if not degrees:
        return box
    (xa, ya), (xb, yb) = turn_point(box.x0, box.y0, degrees), turn_point(box.x1, box.y1, degrees)
    return Box(min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb))
