"""The areas that a caption's table might fill, and the choice among them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.floats.captions import SUBCAPTION, Caption
from metalead_kg.read.pdf.page.boxes import around, overlap, vertical_overlap
from metalead_kg.read.pdf.page.lines import Line
from metalead_kg.read.pdf.page.numbers import SCORE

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
    def is_scored(self) -> bool:
        return self.is_tabular and any(SCORE.search(line.text) for line in self.lines)

    @property
    def is_subcaption(self) -> bool:
        return any(SUBCAPTION.match(line.text) for line in self.lines)


@dataclass(frozen=True, slots=True)
class FloatArea:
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


def choose(options: list[list[FloatArea]], usual: int) -> list[FloatArea]:
    """At most one area for each caption, none overlapping, with the most merit. `usual` breaks ties."""
    best: list[tuple[float, list[FloatArea]]] = [(0.0, [])]
    for areas in options:
        extended = list(best)
        for area in (*areas, *filter(None, map(_nearer_part, areas))):
            merit = area.merit + 0.7 * (area.side == usual) - 1.5 * (not area.caption.certain)
            extended += [
                (total + merit, [*chosen, area])
                for total, chosen in best
                if not any(clash(area, other) for other in chosen)
            ]
        best = sorted(extended, key=lambda option: -option[0])[:_KEPT_CHOICES]
    return best[0][1]


def _nearer_part(area: FloatArea) -> FloatArea | None:
    """An area can run on into the next table, where no caption stands between the two."""
    gap, index = widest_gap(area.bands)
    return replace(area, bands=area.bands[:index], merit=area.merit - 0.9) if gap > 7 else None


def clash(a: FloatArea, b: FloatArea) -> bool:
    return overlap(a.box, b.box) > 10 and vertical_overlap(a.box, b.box) > 3
