"""Reads the captioned tables of a paper."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from metalead_kg.model.document import Box, PaperTable, UnreadTable
from metalead_kg.read.pdf.floats.areas import DOWN, UP, FloatArea, choose, clash
from metalead_kg.read.pdf.floats.captions import Caption, find_captions
from metalead_kg.read.pdf.floats.frames import nearest_frame
from metalead_kg.read.pdf.floats.regions import Surroundings
from metalead_kg.read.pdf.grid.building import Grid
from metalead_kg.read.pdf.page.boxes import around, holds, overlap, vertical_overlap, width
from metalead_kg.read.pdf.page.layout import PageLayout
from metalead_kg.read.pdf.page.lines import Line, Page
from metalead_kg.read.pdf.text.wrapping import Unwrapper

_LONGEST_GAP = 5


@dataclass(slots=True)
class Floats:
    """The captions of one view of a page, and the area chosen for each table."""

    page: Page
    captions: list[Caption]
    options: list[list[FloatArea]] = field(default_factory=list)
    areas: list[FloatArea] = field(default_factory=list)
    carried_over: FloatArea | None = None
    """The rest of a table from the page before."""

    @property
    def lines(self) -> set[Line]:
        boxes = [area.box for area in (*self.areas, self.carried_over) if area]
        inside = {line for line in self.page.lines if any(holds(box, line, 1) for box in boxes)}
        return (
            inside
            | {line for caption in self.captions if caption.certain for line in caption.lines}
            | {line for area in self.areas for line in area.caption.lines}
        )


def find_floats(pages: list[Page], layout: PageLayout, ignored: set[Line]) -> list[Floats]:
    found = []
    for view in (view for page in pages for view in (page, *page.other_views)):
        floats = Floats(view, find_captions(view, layout))
        if captions := [caption for caption in floats.captions if caption.is_table]:
            surroundings = Surroundings(view, layout, floats.captions, ignored)
            floats.options = [surroundings.areas(caption) for caption in captions]
        found.append(floats)
    # A paper keeps its captions on one side, so those with one choice settle the others.
    sides = Counter(areas[0].side for floats in found for areas in floats.options if len(areas) == 1)
    usual = max(sides, key=sides.__getitem__, default=UP)
    for floats in found:
        floats.areas = choose(floats.options, usual)
        for caption in floats.captions:
            if caption.is_table and caption.certain and all(a.caption is not caption for a in floats.areas):
                surroundings = Surroundings(floats.page, layout, floats.captions, ignored)
                floats.areas += filter(None, [nearest_frame(caption, surroundings, floats.areas)])
    for before, floats in pairwise(floats for floats in found if floats.page in pages):
        if last := _left_open(before, ignored):
            rest = Surroundings(floats.page, layout, floats.captions, ignored).continuation(
                last.caption, last.box
            )
            if rest and not any(clash(rest, area) for area in floats.areas):
                floats.carried_over = rest
    return found


def _left_open(floats: Floats, ignored: set[Line]) -> FloatArea | None:
    """A table under its caption that has nothing after it on its page."""
    for area in (*floats.areas, floats.carried_over):
        if area and area.side == DOWN:
            box = area.box
            if not any(line.y0 > box.y1 + line.size and line not in ignored for line in floats.page.lines):
                return area
    return None


def read_table(
    floats: Floats, caption: Caption, later: list[Floats], unwrapper: Unwrapper
) -> list[PaperTable] | list[UnreadTable]:
    """One table for each page that the caption's table stands on."""
    page, text = floats.page, unwrapper.join(caption.texts)
    area = next((area for area in floats.areas if area.caption is caption), None)
    view, box = (page, area.box) if area else _turned_frame(page, caption)
    grid = Grid.read(view, box) if box else None
    if not box or not grid or not grid.lines:
        return [
            UnreadTable(
                caption.number, text, page.number, page.shown(caption.box), _why_unread(page, caption)
            )
        ]
    parts = [(grid, box, page.shown(caption.box))]
    for other in later:
        if (rest := other.carried_over) and rest.caption is caption:
            grid = Grid.read(other.page, rest.box, grid)
            parts.append((grid, rest.box, other.page.shown(rest.box._replace(y1=rest.box.y0))))
    return [
        PaperTable(
            number=caption.number,
            caption=text,
            page=grid.page.number,
            box=grid.page.shown(box),
            caption_box=caption_box,
            grid=grid.padded,
            header_rows=grid.header_rows,
            rows=tuple(grid.rows),
            notes=unwrapper.join(grid.notes),
            rotation=grid.page.rotation,
        )
        for grid, box, caption_box in parts
    ]


def _turned_frame(page: Page, caption: Caption) -> tuple[Page, Box | None]:
    """The rules of a table that lies on its side next to an upright caption."""
    near = page.shown(caption.box)
    for view in page.other_views:
        rules = [rule for rule in view.drawings.across if width(rule) > 50]
        beside = [rule for rule in rules if vertical_overlap(view.shown(rule), near) > -30]
        beside = [rule for rule in beside if overlap(view.shown(rule), near) > -200]
        if len(beside) > 1 and sum(holds(around(beside), line) for line in view.lines) > 3:
            return view, around(beside)
    return page, None


def _why_unread(page: Page, caption: Caption) -> str:
    if any(width(picture) > 60 and holds(picture, caption.box, 45) for picture in page.drawings.pictures):
        return "it is a picture, with no text to read"
    return "no rows and columns were found beside its caption"


def skipped_numbers(tables: list[PaperTable | UnreadTable], floats: list[Floats]) -> Iterator[UnreadTable]:
    """A gap in the numbering is a table whose caption was missed, as on a page that is one picture."""
    captioned = {caption.number for each in floats for caption in each.captions if caption.is_table}
    numbered = sorted((table for table in tables if table.number.isdecimal()), key=lambda t: int(t.number))
    for before, after in pairwise(numbered):
        gap = range(int(before.number) + 1, int(after.number))
        pages = [each.page for each in floats if before.page <= each.page.number <= after.page]
        if pages and len(gap) <= _LONGEST_GAP:
            page = next((page for page in pages if not page.lines), pages[-1])
            reason = (
                "its caption was not found" if page.lines else "its page is a picture, with no text to read"
            )
            for number in (str(number) for number in gap if str(number) not in captioned):
                yield UnreadTable(number, "", page.number, page.shown(page.box), reason)


def number_order(number: str) -> tuple[str, list[int]]:
    """Sorts `2` before `10`, `IV` before `IX`, and `A.1` after them."""
    if re.fullmatch(r"[IVXL]+", number):
        values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in number]
        return "", [sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))]
    return number[0] * number[0].isalpha(), [int(digits) for digits in re.findall(r"\d+", number)]
