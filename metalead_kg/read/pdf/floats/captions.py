"""Finds the captions of tables and figures, and tells them from sentences that start with `Table 3`."""

import re
from dataclasses import dataclass

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import around, centre, middle, overlap, width
from metalead_kg.read.pdf.page.layout import PageLayout
from metalead_kg.read.pdf.page.lines import Line, Page

SUBCAPTION = re.compile(r"\(?[a-h]\) +\S|\([a-h]\)$|Panel [A-H]\b")
_OPENING = re.compile(
    r"(?:Supplementary |Extended Data )?"
    r"(?P<kind>T ?(?:able|ABLE|ab\.)|F(?:igure|IGURE|ig\.|IG\.)|Algorithm) ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2})?[a-z]?|[IVXL]{1,6}|[A-Z])(?![A-Za-z\d])"
    r" ?(?P<mark>[:.|–—-]?) *(?P<rest>.*)"
)


@dataclass(slots=True, eq=False)
class Caption:
    is_table: bool
    number: str
    lines: list[Line]
    texts: list[str]
    """The lines' text, without the label."""
    certain: bool
    """False where it could be a sentence, so that finding no table is no surprise."""

    @property
    def box(self) -> Box:
        return around(self.lines)


def find_captions(page: Page, layout: PageLayout) -> list[Caption]:
    captions = []
    for line in page.lines:
        match = _OPENING.fullmatch(line.text)
        if not match or not _opens_caption(line, match, page, layout):
            continue
        is_table = match["kind"].startswith("T")
        lines = _with_following(line, page, layout, bare=not match["rest"], is_table=is_table)
        texts = [match["rest"], *(other.text for other in lines[1:])]
        certain = (
            match["mark"] == ":"
            or line.opens_bold
            or line.text.isupper()
            or not _follows_text(line, page, 2.2)
        )
        captions.append(Caption(is_table, match["number"], lines, [t for t in texts if t], certain))
    return captions


def _opens_caption(line: Line, match: re.Match[str], page: Page, layout: PageLayout) -> bool:
    if not match["mark"] and match["rest"] and not re.match(r"[A-Z(]", match["rest"]):
        return False
    above = _follows_text(line, page, 1.4)
    if above is None or line.opens_bold or line.text.isupper():
        return True
    if match["mark"] == ":":
        return not (layout.is_prose(above) and re.search(r"\b(in|see|and|of|from|to)$", above.text))
    return not re.search(r"[a-z]{2,} [a-z(]+", above.text)


def _follows_text(line: Line, page: Page, pitch: float) -> Line | None:
    """The line of the same size that stands just above, as in a paragraph."""
    for other in page.lines:
        if (
            0.5 * line.size < line.base - other.base < pitch * line.size
            and abs(other.size - line.size) < 0.3
            and abs(other.x0 - line.x0) < 2 * line.size
            and width(other) > 0.8 * width(line)
        ):
            return other
    return None


def _with_following(first: Line, page: Page, layout: PageLayout, *, bare: bool, is_table: bool) -> list[Line]:
    lines = [first]
    # A wide space may part the label from the caption's text.
    beside = [
        o for o in page.lines if abs(o.base - first.base) < 1 and 0 < o.x0 - first.x1 < 2.2 * first.size
    ]
    if bare and beside and not _OPENING.fullmatch(beside[0].text):
        lines, bare = [first, beside[0]], False
    while following := _next_line(lines, page, layout, bare and len(lines) == 1):
        last, box = lines[-1], around(lines)
        rules = page.drawings.across if is_table else []
        if any(
            last.base < r.y0 < middle(following[0]) and overlap(r, box) > 0.5 * min(width(box), 100)
            for r in rules
        ):
            break
        lines += following
    return lines


def _next_line(lines: list[Line], page: Page, layout: PageLayout, after_label: bool) -> list[Line]:
    """The pieces of the caption's next line, if it has one."""
    last, box = lines[-1], around(lines)
    size = last.size
    is_full = width(last) > 0.9 * layout.measure
    # A manuscript may be double-spaced.
    reach = 2.0 if after_label else 2.5 if is_full and re.search(r"[a-z,-]$", last.text) else 1.42
    below = [o for o in page.lines if 0.6 * size < o.base - last.base < reach * size and overlap(o, box) > 0]
    nearest = min((line.base for line in below), default=0.0)
    below = sorted(
        (o for o in below if o.base < max(nearest + 1, last.base + 1.42 * size)), key=lambda o: o.x0
    )
    if below and nearest - last.base > 1.42 * size and not (after_label or below[0].text[:1].islower()):
        return []
    if not below or (_OPENING.fullmatch(below[0].text) and re.match(r"\S+ \S+:", below[0].text)):
        return []
    span = around(below)
    centred = abs(centre(span) - centre(box)) < size
    aligned = (
        centred or -2 * size < span.x0 - box.x0 < 0.5 * size or (len(lines) == 1 and span.x1 < box.x1 + 2)
    )
    ended = last.x1 < box.x1 - 3 * size and not centred and last.text.endswith(".")
    # A table with no rule at its head may start with a lone header.
    is_header = len(below) == 1 and len(below[0].text.split()) < 4 and not below[0].text.endswith((".", ")"))
    ended = ended or (is_header and last.text.endswith(".") and not is_full)
    is_text = sum(map(width, below)) > 0.85 * width(span) and len(below) <= 3
    same_size = abs(below[0].size - size) < (0.25 if last.text.isupper() or after_label else 0.13) * size
    same_size = same_size and (below[0].bold <= last.bold or after_label)
    fits = after_label or centred or width(span) < width(box) + 3 * size
    return below if aligned and is_text and same_size and fits and not ended else []
