"""Puts a page's text in reading order, and sets its footnotes and the labels of its figures aside."""

import re
from bisect import bisect

from metalead_kg.read.pdf.page.boxes import centre, overlap, width
from metalead_kg.read.pdf.page.layout import PageLayout
from metalead_kg.read.pdf.page.lines import Line, Page


def read_columns(page: Page, lines: list[Line], layout: PageLayout) -> list[list[Line]]:
    """Runs of lines to read one after the other. A line across the gutter starts a new pair of columns."""
    gutter = layout.gutter_of(page)
    if gutter is None:
        return [_top_down(lines)] if lines else []
    across = [line for line in lines if line.x0 < gutter - 12 and line.x1 > gutter + 12]
    cuts = sorted(line.base + 2 for line in across)
    runs: dict[tuple[int, int], list[Line]] = {}
    for line in lines:
        band = bisect(cuts, line.base)
        on_cut = band < len(cuts) and cuts[band] - line.base < 4
        runs.setdefault((band, 2 if on_cut else int(centre(line) > gutter)), []).append(line)
    ordered: list[list[Line]] = []
    was_across = False
    for (_, side), run in sorted(runs.items()):
        if side == 2 and was_across:
            ordered[-1] += _top_down(run)
        else:
            ordered.append(_top_down(run))
        was_across = side == 2
    return ordered


def _top_down(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if rows and line.base - rows[-1][0].base < 0.45 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.x0)]


def split_footnotes(column: list[Line], layout: PageLayout) -> tuple[list[Line], list[Line]]:
    """The column's text, and the small print at its foot."""
    start = len(column)
    while start and column[start - 1].size < 0.93 * layout.size:
        start -= 1
    marked = (i for i in range(start, len(column)) if re.match(r" ?[,*†‡]", column[i].marked))
    start = next(marked, len(column))
    return column[:start], column[start:]


def without_figure_text(column: list[Line], layout: PageLayout) -> list[Line]:
    """Keeps headings, and groups of close lines that have a sentence's line among them."""
    groups: list[list[Line]] = []
    for line in column:
        last = groups[-1][-1] if groups else None
        close = (
            last and line.base - last.base < 1.6 * line.size and abs(line.size - last.size) < 0.15 * line.size
        )
        if last and close and (overlap(line, last) > 0 or line.base - last.base < 2 or line.x0 < last.x0):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [line for group in groups if _is_text(group, layout) for line in group]


def _is_text(group: list[Line], layout: PageLayout) -> bool:
    for line in group:
        words = len(re.findall(r"[^\W\d]{2,}", line.text))
        if line.size > 0.93 * layout.size and (words >= 4 or (words and line.text[-1] in ".:")):
            return True
        if (words >= 5 and width(line) > 0.7 * layout.measure) or layout.heading(line):
            return True
    return False
