"""Reads the captioned tables of a paper."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from metalead_kg.model.document import Box, PaperTable, UnreadTable
from metalead_kg.read.pdf.figures import has_scores_near, table_in_figure
from metalead_kg.read.pdf.floats.areas import DOWN, UP, FloatArea, choose, clash
from metalead_kg.read.pdf.floats.captions import Caption, find_captions, mentions
from metalead_kg.read.pdf.floats.frames import nearest_frame
from metalead_kg.read.pdf.floats.regions import PageSurroundings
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
    carried_over: list[FloatArea] = field(default_factory=list)
    """The rest of a table from the page or the column before."""

    @property
    def lines(self) -> set[Line]:
        boxes = [area.box for area in (*self.areas, *self.carried_over)]
        inside = {line for line in self.page.lines if any(holds(box, line, 1) for box in boxes)}
        return (
            inside
            | {line for caption in self.captions if caption.certain for line in caption.lines}
            | {line for area in self.areas for line in area.caption.lines}
        )


def find_floats(pages: list[Page], layout: PageLayout, ignored: set[Line]) -> list[Floats]:
    found = [
        Floats(view, find_captions(view, layout)) for page in pages for view in (page, *page.other_views)
    ]
    in_text = mentions([caption for floats in found for caption in floats.captions])
    for floats in found:
        floats.captions = [caption for caption in floats.captions if caption not in in_text]
        if captions := [caption for caption in floats.captions if caption.is_table]:
            surroundings = PageSurroundings(floats.page, layout, floats.captions, ignored)
            floats.options = [surroundings.areas(caption) for caption in captions]
    # A paper keeps its captions on one side, so those with one choice settle the others.
    sides = Counter(areas[0].side for floats in found for areas in floats.options if len(areas) == 1)
    usual = max(sides, key=sides.__getitem__, default=UP)
    for floats in found:
        floats.areas = choose(floats.options, usual)
        for caption in floats.captions:
            if caption.is_table and caption.certain and all(a.caption is not caption for a in floats.areas):
                surroundings = PageSurroundings(floats.page, layout, floats.captions, ignored)
                floats.areas += filter(None, [nearest_frame(caption, surroundings, floats.areas)])
            elif caption.kind == "Figure" and caption.certain and has_scores_near(caption, floats.page):
                surroundings = PageSurroundings(floats.page, layout, floats.captions, ignored)
                floats.areas += filter(None, [table_in_figure(caption, surroundings, floats.areas)])
    upright = [floats for floats in found if floats.page in pages]
    for floats, following in zip(upright, [*upright[1:], None], strict=True):
        for is_left in (True, False):
            _carry_over(floats, following, layout, ignored, is_left=is_left)
    return found


def _carry_over(
    floats: Floats, following: Floats | None, layout: PageLayout, ignored: set[Line], *, is_left: bool
) -> None:
    """Looks for the rest of a table that ends its column: in the right-hand column, or on the next page."""
    gutter = layout.gutter_of(floats.page) if layout.centres else None
    for area in (*floats.areas, *floats.carried_over):
        box = area.box
        if (gutter is not None and box.x1 < gutter) != is_left or not _is_left_open(
            area, floats.page, ignored
        ):
            continue
        if gutter is not None and not box.x0 < gutter < box.x1:
            shift = (layout.centres[1] - layout.centres[0]) * (1 if is_left else -1)
            box = box._replace(x0=box.x0 + shift, x1=box.x1 + shift)
        if target := floats if is_left else following:
            rest = PageSurroundings(target.page, layout, target.captions, ignored).continuation(
                area.caption, box
            )
            if rest and not any(clash(rest, other) for other in target.areas):
                target.carried_over.append(rest)


def _is_left_open(area: FloatArea, page: Page, ignored: set[Line]) -> bool:
    """Whether it is a table under its caption that has nothing under it."""
    box = area.box
    below = (line for line in page.lines if line.y0 > box.y1 + line.size and overlap(line, box) > -30)
    return area.side == DOWN and area.caption.is_table and all(line in ignored for line in below)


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
    parts = [(grid, page.shown(caption.box))]
    for other, rest in ((each, rest) for each in later for rest in each.carried_over):
        if rest.caption is caption:
            grid = Grid.read(other.page, rest.box, grid)
            parts.append((grid, other.page.shown(rest.box._replace(y1=rest.box.y0))))
    return [
        PaperTable(
            number=caption.number,
            caption=text,
            page=grid.page.number,
            box=grid.page.shown(grid.box),
            caption_box=caption_box,
            grid=grid.padded,
            header_rows=grid.header_rows,
            rows=tuple(grid.rows),
            notes=unwrapper.join(grid.notes),
            rotation=grid.page.rotation,
            kind=caption.kind,
        )
        for grid, caption_box in parts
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
    numbered = [table for table in tables if re.fullmatch(r"Table \d+", table.label)]
    numbered.sort(key=lambda table: int(table.number))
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
