"""Reads the captioned tables of a paper."""

import re
from collections import Counter
from dataclasses import dataclass, field

from metalead_kg._pdf.areas import UP, Area, choose
from metalead_kg._pdf.boxes import around, holds, overlap, vertical_overlap, width
from metalead_kg._pdf.captions import Caption, find_captions
from metalead_kg._pdf.grid import Grid
from metalead_kg._pdf.layout import Layout
from metalead_kg._pdf.model import Box, Table, UnreadTable
from metalead_kg._pdf.page import Line, Page
from metalead_kg._pdf.regions import Surroundings
from metalead_kg._pdf.wrapping import Unwrapper


@dataclass(slots=True)
class Floats:
    """The captions of one view of a page, and the area chosen for each table."""

    page: Page
    captions: list[Caption]
    options: list[list[Area]] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)

    @property
    def lines(self) -> set[Line]:
        boxes = [area.box for area in self.areas]
        inside = {line for line in self.page.lines if any(holds(box, line, 1) for box in boxes)}
        return (
            inside
            | {line for caption in self.captions if caption.certain for line in caption.lines}
            | {line for area in self.areas for line in area.caption.lines}
        )


def find_floats(pages: list[Page], layout: Layout, ignored: set[Line]) -> list[Floats]:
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
    return found


def read_table(floats: Floats, caption: Caption, unwrapper: Unwrapper) -> Table | UnreadTable:
    page, text = floats.page, unwrapper.join(caption.texts)
    area = next((area for area in floats.areas if area.caption is caption), None)
    view, box = (page, area.box) if area else _turned_frame(page, caption)
    grid = Grid.read(view, box) if box else None
    if not box or not grid or not grid.lines:
        return UnreadTable(
            caption.number, text, page.number, page.shown(caption.box), _why_unread(page, caption)
        )
    return Table(
        number=caption.number,
        caption=text,
        page=page.number,
        box=view.shown(box),
        caption_box=page.shown(caption.box),
        grid=grid.padded,
        header_rows=grid.header_rows,
        rows=tuple(grid.rows),
        notes=unwrapper.join(grid.notes),
        rotation=view.rotation,
    )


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


def number_order(number: str) -> tuple[str, list[int]]:
    """Sorts `2` before `10`, `IV` before `IX`, and `A.1` after them."""
    if re.fullmatch(r"[IVXL]+", number):
        values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in number]
        return "", [sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))]
    return number[0] * number[0].isalpha(), [int(digits) for digits in re.findall(r"\d+", number)]
