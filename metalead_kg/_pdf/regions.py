"""Finds the area of each captioned table.

From each caption an area is grown upwards and another downwards, as far as what it meets looks like a table.
Then the captions of the page choose together, since a table between two captions can belong to only one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from metalead_kg._pdf.boxes import around, centre, middle, overlap, vertical_overlap, width
from metalead_kg._pdf.captions import Caption
from metalead_kg._pdf.layout import Layout, paragraph_lines
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.page import Line, Page

UP, DOWN = -1, 1
SUBCAPTION = re.compile(r"\(?[a-h]\) +\S|\([a-h]\)$|Panel [A-H]\b")
_SHORTEST_RULE = 25.0


@dataclass(slots=True)
class _Level:
    """The lines and rules at one height."""

    box: Box
    lines: list[Line] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)

    @property
    def is_tabular(self) -> bool:
        numbers = sum(len(re.findall(r"\d\.\d", line.text)) for line in self.lines)
        words = sum(len(line.text.split()) for line in self.lines)
        return len(self.lines) > 1 or numbers > 0.3 * words

    @property
    def is_subcaption(self) -> bool:
        return any(SUBCAPTION.match(line.text) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Area:
    caption: Caption
    side: int
    levels: list[_Level]
    merit: float

    @property
    def box(self) -> Box:
        return around(level.box for level in self.levels)


class Surroundings:
    """What a table on one page can meet."""

    def __init__(self, page: Page, layout: Layout, captions: list[Caption], ignored: set[Line]) -> None:
        self.page, self.layout, self.captions = page, layout, captions
        self.caption_of = {line: caption for caption in captions for line in caption.lines}
        self.lines = [line for line in page.lines if line not in ignored]
        self.prose = paragraph_lines(page, layout) - set(self.caption_of)
        self.rules = [rule for rule in page.drawings.across if width(rule) > _SHORTEST_RULE]

    def areas(self, caption: Caption) -> list[Area]:
        found = (self._area(caption, side) for side in (UP, DOWN))
        return [area for area in found if area]

    def _area(self, caption: Caption, side: int) -> Area | None:
        lane = self._lane(caption, side)
        levels, met = self._grow(caption, side, lane)
        levels = _trimmed(levels)
        rows = [level for level in levels if level.lines]
        ruled = sum(bool(level.rules) for level in levels)
        tabular = sum(level.is_tabular for level in rows)
        if not rows or (tabular < 2 and ruled < 2):
            return None
        box = around(level.box for level in levels)
        numeric = sum(any(re.search(r"\d\.\d", line.text) for line in level.lines) for level in rows)
        merit = 3 + 0.3 * min(ruled, 2) + 0.3 * min(numeric, 2) + vertical_overlap(box, caption.box) / 25
        if met and not met.is_table:
            merit -= 1
        if sum(
            overlap(p, box) > 0 and vertical_overlap(p, box) > 0 and width(p) > 15
            for p in self.page.drawings.pictures
        ):
            merit -= 1
        return Area(caption, side, levels, max(merit, 0.1))

    def _lane(self, caption: Caption, side: int) -> Box:
        """The strip of the page that the caption's table may fill, between its neighbours."""
        box, page = caption.box, self.page.box
        left, right = page.x0, page.x1
        walls = [
            (box.x0 + other.x1) / 2 if other.x1 < box.x0 else (box.x1 + other.x0) / 2
            for other in self._captions_beside(caption)
        ]
        walls += [
            line.x1 + 2 if line.x1 < box.x0 else line.x0 - 2
            for line in self.prose
            if overlap(line, box) < 0 and vertical_overlap(line, box) > -3
        ]
        gutter = self.layout.gutter_of(self.page)
        if gutter is not None and not box.x0 + 15 < gutter < box.x1 - 15:
            walls.append(gutter)
        for wall in walls:
            left, right = (max(left, wall), right) if wall < centre(box) else (left, min(right, wall))
        # The table's own rules know better than any guess.
        near = [
            r
            for r in self.rules
            if overlap(r, box) > 0.5 * min(width(r), width(box)) and 0 < _distance(box, r, side) < 45
        ]
        if near:
            own = max(near, key=width)
            left, right = min(left, own.x0), max(right, own.x1)
        return Box(left, page.y0, right, page.y1)

    def _captions_beside(self, caption: Caption) -> Iterator[Box]:
        """Captions of floats in the same band: nothing that spans both comes between the two."""
        box = caption.box
        spanning: list[Line | Box] = [*self.prose, *self.rules, *(other.box for other in self.captions)]
        for other in (other.box for other in self.captions):
            if overlap(other, box) >= 0 or vertical_overlap(other, box) < -200:
                continue
            top, bottom = sorted((middle(box), middle(other)))
            if not any(
                top < middle(t) < bottom and overlap(t, box) > 0 and overlap(t, other) > 0 for t in spanning
            ):
                yield other

    def _levels(self, caption: Caption, side: int, lane: Box) -> list[_Level]:
        """All that is in the lane on one side of the caption, nearest first."""
        box = caption.box
        things: list[Line | Box] = [*self.lines, *self.rules]
        things = [
            thing
            for thing in things
            if side * (middle(thing) - (box.y1 if side == DOWN else box.y0)) > -1
            and (lane.x0 <= centre(thing) <= lane.x1 or overlap(thing, box) > 0.5 * width(box))
        ]
        levels: list[_Level] = []
        for thing in sorted(things, key=lambda thing: side * middle(thing)):
            is_line = isinstance(thing, Line)
            if (
                not levels
                or abs(middle(thing) - middle(levels[-1].box)) > 2.5
                or is_line != bool(levels[-1].lines)
            ):
                levels.append(_Level(around([thing])))
            level = levels[-1]
            level.box = around([level.box, thing])
            if isinstance(thing, Line):
                level.lines.append(thing)
            else:
                level.rules.append(thing)
        return levels

    def _grow(self, caption: Caption, side: int, lane: Box) -> tuple[list[_Level], Caption | None]:
        """The levels that belong to the table, and the caption that ended them, if one did."""
        levels = self._levels(caption, side, lane)
        em = self.layout.size
        for index, level in enumerate(levels):
            before = levels[index - 1].box if index else caption.box
            gap = _distance(before, level.box, side)
            if met := next((self.caption_of[line] for line in level.lines if line in self.caption_of), None):
                return levels[:index], met if gap < 3 * em else None
            if not self._continues(levels, index, gap, side):
                return levels[:index], None
        return levels, None

    def _continues(self, levels: list[_Level], index: int, gap: float, side: int) -> bool:
        level, em = levels[index], self.layout.size
        if index == 0:
            return (gap < 5 * em and not self._is_text(level)) or (gap < 5 * em and self._is_note(levels))
        framed = self._is_framed(levels, index)
        after_rule = bool(levels[index - 1].rules)
        if level.is_subcaption or (
            not after_rule
            and any(other.is_subcaption for other in levels[max(0, index - 3) : index])
            and gap < 0.5 * em
        ):
            return gap < 3 * em
        if self._is_text(level):
            return framed and gap < (0.9 if after_rule else 1.3) * em
        if level.rules and not framed and any(other.rules for other in levels[:index]):
            # Another extent: the next sub-table or a short rule in a header, but not a page's head rule.
            following = levels[index + 1 : index + 2]
            return gap < 0.8 * em or (
                gap < 3 * em and any(_distance(level.box, f.box, side) < em for f in following)
            )
        if framed or levels[index - 1].is_subcaption:
            return gap < 3 * em
        return gap < (1.1 if after_rule else 1.8) * em

    def _is_text(self, level: _Level) -> bool:
        if level.is_subcaption:
            return False
        if len(level.lines) == 1 and self.layout.heading(level.lines[0]):
            return True
        return any(line in self.prose for line in level.lines)

    def _is_note(self, levels: list[_Level]) -> bool:
        """A small line between the caption and the table's first rule."""
        return bool(levels[1:2] and levels[1].rules) and levels[0].lines[0].size < 0.95 * self.layout.size

    def _is_framed(self, levels: list[_Level], index: int) -> bool:
        """Whether a level lies within two rules of one extent that no caption parts."""
        level = levels[index]
        if any(
            rule.y0 < middle(level.box) < rule.y1
            and overlap(rule, level.box) > -30
            and rule.y1 - rule.y0 > 20
            and self._ties(rule, levels[:index])
            for rule in self.page.drawings.down
        ):
            return True
        opened = [rule for other in levels[:index] for rule in other.rules]
        for other in levels[index:]:
            if any(line in self.caption_of for line in other.lines):
                break
            for rule in other.rules:
                if any(abs(rule.x0 - first.x0) < 3 and abs(rule.x1 - first.x1) < 3 for first in opened):
                    return all(width(line) < width(rule) + 6 for line in level.lines)
        return False

    @staticmethod
    def _ties(rule: Box, levels: list[_Level]) -> bool:
        return rule.y0 - 1 < middle(levels[-1].box) < rule.y1 + 1


def _distance(near: Box, far: Box, side: int) -> float:
    return far.y0 - near.y1 if side == DOWN else near.y0 - far.y1


def _trimmed(levels: list[_Level]) -> list[_Level]:
    """Drops, from the far end, what is not part of a table: lone lines, and rules that stand apart."""
    end = len(levels)
    while end:
        last = levels[end - 1]
        gap = -vertical_overlap(last.box, levels[end - 2].box) if end > 1 else 0
        if last.rules:
            if gap < 12:
                break
        elif (
            last.is_tabular
            or any(level.is_subcaption for level in levels[max(0, end - 2) : end])
            or (end > 1 and gap < 6 and _is_spanning_header(last, levels[: end - 1]))
        ):
            break
        end -= 1
    return levels[:end]


def _is_spanning_header(level: _Level, rest: list[_Level]) -> bool:
    box = around(other.box for other in rest)
    return (
        middle(level.box) < box.y0 and level.box.x0 > box.x0 + 0.15 * width(box) and level.box.x1 < box.x1 + 5
    )


def choose(options: list[list[Area]], usual: int) -> list[Area]:
    """At most one area for each caption, none used twice, with the most merit. `usual` breaks ties."""
    best: list[tuple[float, list[Area]]] = [(0.0, [])]
    for areas in sorted(filter(None, options), key=lambda areas: areas[0].caption.box.y0):
        extended = list(best)
        for total, chosen in best:
            for area in areas:
                bonus = 0.7 * (area.side == usual) - 1.5 * (not area.caption.certain)
                if shared := _sharing(chosen, area):
                    extended.append((total + area.merit + bonus - 2 * (shared[-1] is not area), shared))
        best = sorted(extended, key=lambda option: -option[0])[:32]
    return best[0][1]


def _sharing(chosen: list[Area], area: Area) -> list[Area] | None:
    """The choice with one more area. Two tables between their two captions are parted at the widest gap."""
    clashes = [o for o in chosen if overlap(o.box, area.box) > 10 and vertical_overlap(o.box, area.box) > 3]
    if not clashes:
        return [*chosen, area]
    upper = clashes[0]
    if len(clashes) > 1 or (upper.side, area.side) != (DOWN, UP):
        return None
    gaps = [(b.box.y0 - a.box.y1, a.box.y1) for a, b in pairwise(upper.levels) if a.rules and b.rules]
    gap, y = max(gaps, default=(0, 0))
    above = [level for level in upper.levels if middle(level.box) <= y]
    below = [level for level in area.levels if middle(level.box) > y]
    if gap < 8 or not any(level.lines for level in above) or not any(level.lines for level in below):
        return None
    rest = [other for other in chosen if other is not upper]
    return [*rest, Area(upper.caption, DOWN, above, upper.merit), Area(area.caption, UP, below, area.merit)]
