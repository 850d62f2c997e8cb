"""Grows an area upwards and downwards from a caption, as far as what it meets looks like a table."""

import re
from collections.abc import Iterator
from itertools import pairwise

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.floats.areas import DOWN, UP, Band, FloatArea, widest_gap
from metalead_kg.read.pdf.floats.captions import Caption
from metalead_kg.read.pdf.page.boxes import around, centre, middle, overlap, vertical_overlap, width
from metalead_kg.read.pdf.page.layout import PageLayout, paragraph_lines
from metalead_kg.read.pdf.page.lines import Line, Page
from metalead_kg.read.pdf.page.words import Word

_SHORTEST_RULE = 25.0
_SAME_EXTENT = 3.0


class PageSurroundings:
    """What a table on one page can meet."""

    def __init__(self, page: Page, layout: PageLayout, captions: list[Caption], ignored: set[Line]) -> None:
        self.page, self.layout, self.captions = page, layout, captions
        self.caption_of = {line: caption for caption in captions for line in caption.lines}
        self.lines = [line for line in page.lines if line not in ignored]
        self.prose = paragraph_lines(page, layout) - set(self.caption_of)
        self.rules = [rule for rule in page.drawings.across if width(rule) > _SHORTEST_RULE]
        things: list[Line | Box] = [*self.lines, *self.rules]
        self._by_height = sorted(((middle(thing), thing) for thing in things), key=lambda pair: pair[0])
        self.turned = [
            word
            for word in page.turned_words
            if word.size < 1.3 * layout.size and not _is_page_number(word, page)
        ]
        self.pictures = [box for box in page.drawings.pictures if width(box) > 15 and box.y1 - box.y0 > 15]

    def areas(self, caption: Caption) -> list[FloatArea]:
        found = (self._area(caption, side) for side in (UP, DOWN))
        return [area for area in found if area]

    def continuation(self, caption: Caption, earlier: Box) -> FloatArea | None:
        """The rows at the top of this page, if they stand where those at the foot of the last one did."""
        beside = [line for line in self.lines if overlap(line, earlier) > 0]
        if not beside:
            return None
        y = min(line.y0 for line in beside) - self.layout.size
        lane = Box(earlier.x0 - 10, y, earlier.x1 + 10, self.page.box.y1)
        bands = _trimmed(self._grow(earlier._replace(y0=y, y1=y), DOWN, lane)[0])
        if not any(band.is_scored for band in bands):
            return None
        area = FloatArea(caption, DOWN, bands, 0.0)
        return area if max(abs(area.box.x0 - earlier.x0), abs(area.box.x1 - earlier.x1)) < 10 else None

    def _area(self, caption: Caption, side: int) -> FloatArea | None:
        lane = self._lane(caption, side)
        bands, met = self._grow(caption.box, side, lane)
        if not (bands := _trimmed(bands)):
            return None
        if self.has_picture(bands) or (met and not met.is_table and side == DOWN):
            clear = next((n for n in range(len(bands)) if self.has_picture(bands[: n + 1])), len(bands))
            gap, index = widest_gap(bands[: clear + 1])
            is_figure = sum(band.is_scored for band in bands[index:]) < 2 or self.has_picture(bands[index:])
            if gap > 0.8 * self.layout.size and is_figure and not self.has_picture(bands[:index]):
                bands, met = bands[:index], None
        rows = [band for band in bands if band.lines]
        ruled = sum(bool(band.rules) for band in bands)
        if not rows or (sum(band.is_tabular for band in rows) < 2 and ruled < 2):
            return None
        if self._stands_beside(caption, around(band.box for band in bands)):
            return None
        numeric = sum(any(re.search(r"\d\.\d", line.text) for line in band.lines) for band in rows)
        merit = (
            3 + 0.3 * min(ruled, 2) + 0.3 * min(numeric, 2) + vertical_overlap(bands[0].box, caption.box) / 25
        )
        merit -= bool(met and not met.is_table) + self.has_picture(bands)
        # Numbers with no word among them are more likely a plot's ticks.
        merit -= 1.5 * (not any(re.search(r"[^\W\d]", line.text) for band in rows for line in band.lines))
        self._take_in_turned(bands, lane)
        return FloatArea(caption, side, bands, max(merit, 0.1))

    def _stands_beside(self, caption: Caption, box: Box) -> bool:
        """Whether the area is only the upper or lower end of a table that is level with the caption."""
        level = (line for line in self.lines if vertical_overlap(line, caption.box) > -2)
        return overlap(box, caption.box) < 0 and any(overlap(line, box) > 0 for line in level)

    def has_picture(self, bands: list[Band]) -> bool:
        box = around(band.box for band in bands)
        return any(overlap(p, box) > 5 and vertical_overlap(p, box) > 5 for p in self.pictures)

    def _take_in_turned(self, bands: list[Band], lane: Box) -> None:
        """Labels and headers that run up the page can stand outside all the rules."""
        box = around(band.box for band in bands)
        for word in self.turned:
            beside = overlap(word, box) > -2.5 * word.size and box.y0 < middle(word) < box.y1
            over = overlap(word, box) > 0 and word.y0 < box.y0 < word.y1 + word.size
            if (beside or over) and lane.x0 < centre(word) < lane.x1:
                nearest = min(bands, key=lambda band: abs(middle(band.box) - middle(word)))
                nearest.box = around([nearest.box, word])

    def _lane(self, caption: Caption, side: int) -> Box:
        """The strip of the page that the caption's table may fill, between its neighbours."""
        box, page = caption.box, self.page.box
        walls = list(self._walls(box))
        left = max((wall for wall in walls if wall < centre(box)), default=page.x0)
        right = min((wall for wall in walls if wall > centre(box)), default=page.x1)
        # The table's own rules know better than any guess.
        if own := self._facing_rule(box, side):
            left, right = min(left, own.x0), max(right, own.x1)
        return Box(left, page.y0, right, page.y1)

    def _facing_rule(self, box: Box, side: int) -> Box | None:
        facing = [r for r in self.rules if overlap(r, box) > 0.5 * min(width(r), width(box))]
        facing = [rule for rule in facing if 0 < _distance(box, rule, side) < 45]
        return min(facing, key=lambda rule: _distance(box, rule, side), default=None)

    def _walls(self, box: Box) -> Iterator[float]:
        gutter = self.layout.gutter_of(self.page)
        if gutter is not None and not box.x0 + 15 < gutter < box.x1 - 15:
            yield gutter
        for line in self.prose:
            if overlap(line, box) < 0 and vertical_overlap(line, box) > -3:
                yield line.x1 + 2 if line.x1 < box.x0 else line.x0 - 2
        # A caption centred on the page or a column has no float beside it, unless one is level with it.
        centres = [centre(line) for line in self.prose if width(line) > 0.97 * self.layout.measure]
        centres += [self.page.box.x0 + x for x in self.layout.centres]
        is_centred = any(abs(centre(box) - x) < 3 for x in (*centres, gutter or centre(self.page.box)))
        for other in self._captions_beside(box):
            is_other_column = gutter is not None and (centre(other) > gutter) != (centre(box) > gutter + 3)
            level = vertical_overlap(other, box) > -5 and (
                not is_other_column or box.x0 < (gutter or 0) < box.x1
            )
            if not is_centred or level:
                rules = filter(None, (self._facing_rule(other, side) for side in (UP, DOWN)))
                taken = around([other, *(rule for rule in rules if overlap(rule, box) < 0)])
                if other.x1 < box.x0:
                    yield max((box.x0 + other.x1) / 2, taken.x1)
                else:
                    yield min((box.x1 + other.x0) / 2, taken.x0)

    def _captions_beside(self, box: Box) -> Iterator[Box]:
        """Captions of floats at the same height: nothing that spans both comes between the two."""
        boxes = [caption.box for caption in self.captions]
        spanning: list[Line | Box] = [*self.prose, *self.rules, *boxes]
        for other in boxes:
            if overlap(other, box) < 0 and vertical_overlap(other, box) > -200:
                top, bottom = sorted((middle(box), middle(other)))
                between = (thing for thing in spanning if top < middle(thing) < bottom)
                if not any(overlap(thing, box) > 0 and overlap(thing, other) > 0 for thing in between):
                    yield other

    def _bands(self, box: Box, side: int, lane: Box) -> list[Band]:
        """All that is in the lane on one side of a caption, nearest first."""
        edge = box.y1 if side == DOWN else box.y0
        things = [
            thing
            for y, thing in self._by_height[::side]
            if side * (y - edge) > -1
            and (lane.x0 <= centre(thing) <= lane.x1 or overlap(thing, box) > 0.5 * width(box))
        ]
        bands: list[Band] = []
        for thing in things:
            alike = bands and isinstance(thing, Line) == bool(bands[-1].lines)
            if not alike or abs(middle(thing) - middle(bands[-1].box)) > 2.5:
                bands.append(Band(around([thing])))
            band = bands[-1]
            band.box = around((band.box, thing))
            if isinstance(thing, Line):
                band.lines.append(thing)
            else:
                band.rules.append(thing)
        return bands

    def _grow(self, start: Box, side: int, lane: Box) -> tuple[list[Band], Caption | None]:
        """The bands that belong to the table, and the caption that ended them, if one did."""
        bands = self._bands(start, side, lane)
        for index, band in enumerate(bands):
            gap = self._gap(bands[index - 1].box if index else start, band.box, side) / self.layout.size
            if met := next((self.caption_of[line] for line in band.lines if line in self.caption_of), None):
                return bands[:index], met if gap < 3 else None
            if gap > 0.8 and any(width(rule) - overlap(rule, lane) > 60 for rule in band.rules):
                return bands[:index], None  # the rule of a wider table
            if not (self._continues(bands, index, gap, side) if index else self._begins(bands, gap)):
                return bands[:index], None
        return bands, None

    def _gap(self, near: Box, far: Box, side: int) -> float:
        """The empty height between two bands, which headers that run up the page may fill."""
        top, bottom = (near.y1, far.y0) if side == DOWN else (far.y1, near.y0)
        both = around([near, far])
        filled = [min(word.y1, bottom) - max(word.y0, top) for word in self.turned if overlap(word, both) > 0]
        return bottom - top - max([0, *filled])

    def _begins(self, bands: list[Band], gap: float) -> bool:
        is_note = any(band.rules for band in bands[1:4]) and all(
            line.size < 0.95 * self.layout.size for line in bands[0].lines
        )
        return gap < 5 and (is_note or not self._is_text(bands[0]))

    def _continues(self, bands: list[Band], index: int, gap: float, side: int) -> bool:
        """`gap` is in ems."""
        band, previous = bands[index], bands[index - 1]
        if band.is_subcaption:
            return gap < 3
        if (
            gap < 0.5
            and not previous.rules
            and any(b.is_subcaption for b in bands[max(0, index - 3) : index])
        ):
            return True
        framed = self._is_framed(bands, index)
        if self._is_text(band):
            return framed and gap < (0.9 if previous.rules else 1.3) and not self._ends_scores(bands, index)
        if framed or previous.is_subcaption:
            return gap < 3
        if band.rules and any(other.rules for other in bands[:index]):
            # Another extent: the next sub-table or a short rule in a header, but not a page's head rule.
            leads = any(
                _distance(band.box, b.box, side) < self.layout.size for b in bands[index + 1 : index + 2]
            )
            return gap < (3 if leads else 0.8)
        if band.is_scored and previous.is_scored and abs(band.box.x1 - previous.box.x1) < 3:
            return gap < 3.5  # blank rows
        return gap < (1.1 if previous.rules else 1.8)

    def _ends_scores(self, bands: list[Band], index: int) -> bool:
        """Word sets a paragraph right against a table's last rule, and the next table may be as wide."""
        following = [
            band for band in bands[index : index + 3] if len(band.lines) == 1 and self._is_text(band)
        ]
        scored = [band for band in bands[:index] if band.is_scored and not self._is_text(band)]
        return len(following) == 3 and len(scored) > 1

    def _is_text(self, band: Band) -> bool:
        if band.is_subcaption:
            return False
        is_heading = len(band.lines) == 1 and self.layout.heading(band.lines[0]) is not None
        return is_heading or any(line in self.prose for line in band.lines)

    def _is_framed(self, bands: list[Band], index: int) -> bool:
        """Whether a band is tied to the last by a vertical rule, or lies within two rules of one extent."""
        band = bands[index]
        top, bottom = sorted((middle(band.box), middle(bands[index - 1].box)))
        if any(
            r.y0 - 1 < top and bottom < r.y1 + 1 and overlap(r, band.box) > -30
            for r in self.page.drawings.down
        ):
            return True
        opened = {(rule.x0, rule.x1) for other in bands[:index] for rule in other.rules}
        for other in bands[index:]:
            if any(line in self.caption_of for line in other.lines):
                break
            for rule in other.rules:
                if any(max(abs(rule.x0 - x0), abs(rule.x1 - x1)) < _SAME_EXTENT for x0, x1 in opened):
                    return all(width(line) < width(rule) + 6 for line in band.lines)
        return False


def _is_page_number(word: Word, page: Page) -> bool:
    """That of a sideways page runs up its edge."""
    return word.text.isdigit() and page.turn != 0


def _distance(near: Box, far: Box, side: int) -> float:
    return far.y0 - near.y1 if side == DOWN else near.y0 - far.y1


def _trimmed(bands: list[Band]) -> list[Band]:
    """Drops, from the far end, what is not part of a table: lone lines, and rules that stand apart."""
    while bands and not _is_edge(bands[-1], bands[:-1]):
        bands = bands[:-1]
    return bands


def _is_edge(last: Band, rest: list[Band]) -> bool:
    if not rest:
        return bool(last.rules) or last.is_tabular
    gap = -vertical_overlap(last.box, rest[-1].box)
    if last.rules:
        return gap < 12 or (
            gap < 80 and any(abs(width(band.box) - width(last.box)) < 1 for band in rest if band.rules)
        )
    if last.is_tabular or last.is_subcaption or (rest[-1].is_subcaption and gap < 5):
        return True
    box = around(band.box for band in rest)
    if middle(last.box) > box.y0:
        # The end of a wrapped label, in a table with no rule at its foot.
        return gap < 4 and not rest[-1].rules and width(last.box) < 0.5 * width(box)
    if rest[-1].rules and gap < 5 and 0.8 * width(box) < width(last.box) < width(box):
        return not re.search(
            r"[a-z] [a-z]+ [a-z]", last.lines[0].text
        )  # A tight header, with no rule over it.
    # A header over the numbers, in a table with no rule at its head.
    leading = min(
        (-vertical_overlap(a.box, b.box) for a, b in pairwise(rest) if a.lines and b.lines), default=0
    )
    return (
        gap < max(7, leading + 1) and box.x0 + 0.15 * width(box) < last.box.x0 and last.box.x1 < box.x1 + 15
    )
