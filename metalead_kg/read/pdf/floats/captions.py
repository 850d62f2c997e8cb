"""Finds the captions of tables and figures, and tells them from sentences that start with `Table 3`."""

import re
from collections import Counter
from dataclasses import dataclass

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import around, centre, middle, overlap, width
from metalead_kg.read.pdf.page.layout import PageLayout
from metalead_kg.read.pdf.page.lines import Line, Page

SUBCAPTION = re.compile(r"\(?[a-h]\) +\S|\([a-h]\)$|Panel [A-H]\b")
_KINDS = {"T": "Table", "F": "Figure", "A": "Algorithm"}
_OPENING = re.compile(
    r"(?:Supplementary |Extended Data )?"
    r"(?P<kind>T ?(?:able|ABLE|ab\.)|F(?:igure|IGURE|ig\.|IG\.)|Algorithm) ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2})?[a-z]?|[IVXL]{1,6}|[A-Z])(?![A-Za-z\d])"
    r" ?(?P<mark>[:.|–—-]?) *(?P<rest>.*)"
)


@dataclass(slots=True, eq=False)
class Caption:
    kind: str
    """`Table`, `Figure` or `Algorithm`."""
    number: str
    lines: list[Line]
    texts: list[str]
    """The lines' text, without the label."""
    certain: bool
    """False where it could be a sentence, so that finding no table is no surprise."""
    style: tuple[str, bool]
    """The mark after its number, and whether its label is bold."""

    @property
    def is_table(self) -> bool:
        return self.kind == "Table"

    @property
    def box(self) -> Box:
        return around(self.lines)


def find_captions(page: Page, layout: PageLayout) -> list[Caption]:
    captions = []
    for line in page.lines:
        match = _OPENING.fullmatch(line.text)
        if not match or not _opens_caption(line, match, page, layout):
            continue
        kind = _KINDS[match["kind"][0]]
        lines = _with_following(line, page, layout, bare=not match["rest"], is_table=kind == "Table")
        texts = [match["rest"], *(other.text for other in lines[1:])]
        certain = (
            match["mark"] == ":"
            or line.opens_bold
            or line.text.isupper()
            or not _follows_text(line, page, 2.2)
        )
        style = match["mark"], line.opens_bold
        captions.append(Caption(kind, match["number"], lines, [t for t in texts if t], certain, style))
    return captions


def mentions(captions: list[Caption]) -> set[Caption]:
    """Those that only refer to a table, whose own caption is set as the paper's others are."""
    tables = [caption for caption in captions if caption.is_table]
    counts = Counter(caption.style for caption in tables if caption.certain and caption.texts)
    usual = max(counts, key=lambda style: (counts[style], style[0] == ":", style[1]), default=None)
    captioned = {caption.number for caption in tables if caption.style == usual}
    return {
        caption
        for caption in tables
        if caption.style != usual
        and caption.number in captioned
        and not re.match(r"\W*cont", "".join(caption.texts), re.I)
    }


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
    hangs = len(lines) > 1 and abs(span.x0 - last.x0) < 1
    words = len(re.findall(r"(?<!\S)[a-z]{2,}", below[0].text)) if len(below) == 1 else 0
    is_sentence = words > (4 if last.text.endswith(".") else 2)
    hangs = hangs or (is_sentence and len(lines) == 1 and 2 * size < span.x0 - box.x0 < 5 * size)
    aligned = hangs or (
        centred or -2 * size < span.x0 - box.x0 < 0.5 * size or (len(lines) == 1 and span.x1 < box.x1 + 2)
    )
    ended = last.x1 < box.x1 - 3 * size and not centred and last.text.endswith(".")
    # A table with no rule at its head may start with a lone header.
    is_header = len(below) == 1 and len(below[0].text.split()) < 4 and not below[0].text.endswith((".", ")"))
    ended = ended or (is_header and last.text.endswith(".") and not is_full)
    is_text = sum(map(width, below)) > 0.85 * width(span) and len(below) <= 3
    same_size = abs(below[0].size - size) < (0.25 if last.text.isupper() or after_label else 0.13) * size
    same_size = same_size and (below[0].bold <= last.bold or after_label or is_sentence)
    fits = after_label or centred or hangs or width(span) < width(box) + 3 * size
    return below if aligned and is_text and same_size and fits and not ended else []
