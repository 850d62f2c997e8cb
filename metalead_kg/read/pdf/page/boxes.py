"""Arithmetic on anything that has the four edges of a box."""

from collections.abc import Iterable
from typing import Protocol

from metalead_kg.model.document import Box


class Bounded(Protocol):
    @property
    def x0(self) -> float: ...
    @property
    def x1(self) -> float: ...


class Boxed(Bounded, Protocol):
    @property
    def y0(self) -> float: ...
    @property
    def y1(self) -> float: ...


def around(things: Iterable[Boxed]) -> Box:
    rest = iter(things)
    first = next(rest)
    x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
    for thing in rest:  # A third of the time that min and max take.
        x0 = thing.x0 if thing.x0 < x0 else x0
        y0 = thing.y0 if thing.y0 < y0 else y0
        x1 = thing.x1 if thing.x1 > x1 else x1
        y1 = thing.y1 if thing.y1 > y1 else y1
    return Box(x0, y0, x1, y1)


def width(thing: Bounded) -> float:
    return thing.x1 - thing.x0


def centre(thing: Bounded) -> float:
    return (thing.x0 + thing.x1) / 2


def middle(thing: Boxed) -> float:
    return (thing.y0 + thing.y1) / 2


def overlap(a: Bounded, b: Bounded) -> float:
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
    """A plain tuple of edges will do, where only its items are wanted back."""
    if not degrees:
        return box
    (xa, ya), (xb, yb) = turn_point(box[0], box[1], degrees), turn_point(box[2], box[3], degrees)
    return Box(min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb))
