"""The areas that a caption's table might fill, and the choice among them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from metalead_kg._pdf.boxes import around, middle, overlap, vertical_overlap
from metalead_kg._pdf.captions import SUBCAPTION, Caption
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.page import Line

UP, DOWN = -1, 1
_KEPT_CHOICES = 32
_TIGHT_ROW = re.compile(r".{1,45} \d+\.\d+[%*]?")


@dataclass(slots=True)
class Band:
    """The lines, or the rules, at one height."""

    box: Box
    lines: list[Line] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)

    @property
    def is_tabular(self) -> bool:
        numbers = sum(len(re.findall(r"\d\.\d", line.text)) for line in self.lines)
        words = sum(len(line.text.split()) for line in self.lines)
        return (
            len(self.lines) > 1
            or numbers > 0.3 * words
            or any(_TIGHT_ROW.fullmatch(line.text) for line in self.lines)
        )

    @property
    def is_subcaption(self) -> bool:
        return any(SUBCAPTION.match(line.text) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Area:
    caption: Caption
    side: int
    bands: list[Band]
    """Nearest to the caption first."""
    merit: float

    @property
    def box(self) -> Box:
        return around(band.box for band in self.bands)


def widest_gap(bands: list[Band]) -> tuple[float, int]:
    """Where one float most likely ends and the next begins: the gap, and the band after it."""
    gaps = [
        (-vertical_overlap(a.box, b.box) + 3 * bool(a.rules and b.rules), index)
        for index, (a, b) in enumerate(pairwise(bands), 1)
        if sum(bool(band.lines) for band in bands[:index]) > 1
    ]
    return max(gaps, default=(0.0, len(bands)))


def choose(options: list[list[Area]], usual: int) -> list[Area]:
    """At most one area for each caption, none used twice, with the most merit. `usual` breaks ties."""
    best: list[tuple[float, list[Area]]] = [(0.0, [])]
    for areas in sorted(filter(None, options), key=lambda areas: areas[0].caption.box.y0):
        extended = list(best)
        for total, chosen in best:
            for area in areas:
                bonus = 0.7 * (area.side == usual) - 1.5 * (not area.caption.certain)
                if shared := _sharing(chosen, area):
                    extended.append((total + area.merit + bonus - 1.5 * (shared[-1] is not area), shared))
        best = sorted(extended, key=lambda option: -option[0])[:_KEPT_CHOICES]
    return best[0][1]


def _clash(a: Area, b: Area) -> bool:
    return overlap(a.box, b.box) > 10 and vertical_overlap(a.box, b.box) > 3


def _sharing(chosen: list[Area], area: Area) -> list[Area] | None:
    """The choice with one more area. Two tables between their two captions are parted at the widest gap."""
    clashes = [other for other in chosen if _clash(other, area)]
    if not clashes:
        return [*chosen, area]
    upper = clashes[0]
    if len(clashes) > 1 or (upper.side, area.side) != (DOWN, UP):
        return None
    gap, index = widest_gap(upper.bands)
    above = upper.bands[:index]
    below = [band for band in area.bands if middle(band.box) > above[-1].box.y1]
    if gap < 7 or sum(band.is_tabular for band in below) < 2:
        return None
    rest = [other for other in chosen if other is not upper]
    return [*rest, replace(upper, bands=above), replace(area, bands=below)]
