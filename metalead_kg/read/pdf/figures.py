"""Finds a table of results that is captioned as a figure, and tells it from a plot with numbers on it."""

import re
from collections import Counter

from metalead_kg.read.pdf.floats.areas import FloatArea, clash
from metalead_kg.read.pdf.floats.captions import Caption
from metalead_kg.read.pdf.floats.regions import PageSurroundings
from metalead_kg.read.pdf.grid.building import Grid
from metalead_kg.read.pdf.page.boxes import overlap, vertical_overlap, width
from metalead_kg.read.pdf.page.lines import Page
from metalead_kg.read.pdf.page.numbers import SCORE

_NEAR = 110.0
_NAME = re.compile(r"[^\W\d]{2}")


def has_scores_near(caption: Caption, page: Page) -> bool:
    """Whether two rows close by have a name and then a score. This spares most figures a slow drawing."""
    box = caption.box
    near = [
        line for line in page.lines if 0 < -vertical_overlap(line, box) < _NEAR and overlap(line, box) > -100
    ]
    scores = [line for line in near if SCORE.search(line.text) and not _NAME.search(line.text)]
    names = [line for line in near if _NAME.search(line.text)] if len(scores) > 1 else []
    rows = {name.base for name in names for s in scores if abs(s.base - name.base) < 0.3 and name.x1 < s.x0}
    return len(rows) > 1


def table_in_figure(caption: Caption, page: PageSurroundings, taken: list[FloatArea]) -> FloatArea | None:
    for area in sorted(page.areas(caption), key=lambda area: -area.merit):
        is_ruled = any(width(rule) > 0.8 * width(area.box) for band in area.bands for rule in band.rules)
        is_free = not page.has_picture(area.bands) and not any(clash(area, other) for other in taken)
        if is_ruled and is_free and _is_full(Grid.read(page.page, area.box)):
            return area
    return None


def _is_full(grid: Grid) -> bool:
    """A table has a name for each row and a header for each column, and nearly all its crossings are filled."""
    cells = [cell for row in grid.rows for cell in row.cells]
    columns = Counter(
        part for part, _ in {(row.part, cell.column) for row in grid.rows for cell in row.cells}
    )
    return (
        len(grid.rows) > 1
        and all(cell.header for cell in cells)
        and sum(bool(_NAME.search(row.label)) for row in grid.rows) > 0.7 * len(grid.rows)
        and len(cells) > 0.8 * sum(columns[row.part] for row in grid.rows)
        and 2 * sum(bool(cell.numbers) for cell in cells) > len(cells)
    )
