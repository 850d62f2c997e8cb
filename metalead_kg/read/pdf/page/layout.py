"""What the pages of a paper share: the size of its text, its columns, and its running heads."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice

from metalead_kg.read.pdf.page.boxes import centre, overlap, width
from metalead_kg.read.pdf.page.lines import Line, Page

_LOWER_WORD = re.compile(r"(?<!\S)[a-z]{2,}")
_ENDS_IN_SCORE = re.compile(r"(^| )\d+\.\d+[%*]?$")
_NUMBERED = re.compile(
    r"(?P<number>\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,5}(?=\.)|[A-Z](?:\.\d{1,2}){0,3})"
    r"\.? +(?P<title>\w?[A-Z].*)"
)
_UNNUMBERED = re.compile(
    r"(abstract|introduction|references?|bibliography|acknowledge?ments?|conclusions?|related work"
    r"|(appendix|appendices|supplementa(ry|l))\b.{0,80})[.:]?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class PageLayout:
    size: float
    """Of the body's text."""
    measure: float
    """The width of a full line of it."""
    gutter: float | None
    """Where two columns part, from the page's left edge."""
    centres: tuple[float, ...] = ()
    """The middles of two columns, from the same edge."""

    def gutter_of(self, page: Page) -> float | None:
        is_upright = width(page.box) < page.box.y1 - page.box.y0
        return page.box.x0 + self.gutter if self.gutter is not None and is_upright else None

    def is_prose(self, line: Line) -> bool:
        """A line of a paragraph, as far as one line can tell."""
        return (
            abs(line.size - self.size) < 0.12 * self.size
            and width(line) > 0.85 * self.measure
            and len(_LOWER_WORD.findall(line.text)) >= 3
        )

    def heading(self, line: Line) -> tuple[str, str] | None:
        """The number and the title, if the line looks like a section's heading."""
        text = line.text
        capitals = text.isupper()
        larger = line.size > 1.08 * self.size
        if len(text) > 100 or not (line.bold or capitals or larger or line.italic):
            return None
        if _UNNUMBERED.fullmatch(text) and text[0].isupper() and not line.italic:
            return "", text.rstrip(".:")
        if line.size < 0.93 * self.size:
            return None
        if (match := _NUMBERED.fullmatch(text)) and re.search(r"[A-Za-z]{2}", match["title"]):
            dotted = "." in text[: match.start("title")]
            if not re.search(r"\d\.\d+ \d", text) and (line.bold or capitals or larger or dotted):
                return match["number"], match["title"]
        return ("", text) if line.bold and larger and re.match(r"[A-Z]\w+", text) else None


def read_layout(pages: list[Page]) -> PageLayout:
    lines = ((page, line) for page in pages for line in page.lines)
    # References and appendices, which may be set otherwise, come last.
    wordy = list(islice(((page, ln) for page, ln in lines if len(_LOWER_WORD.findall(ln.text)) >= 5), 300))
    if len(wordy) < 3:
        return PageLayout(size=10.0, measure=0.7 * width(pages[0].box), gutter=None)
    size = Counter(round(line.size, 1) for _, line in wordy).most_common(1)[0][0]
    body = [(page, line) for page, line in wordy if abs(line.size - size) < 0.3]
    measure = sorted(width(line) for _, line in body)[len(body) * 2 // 3]
    if measure > 0.5 * width(pages[0].box):
        return PageLayout(size, measure, None)
    full = [(page, line) for page, line in body if abs(width(line) - measure) < 0.1 * measure]
    centres = [(centre(line) - page.box.x0, centre(line) < centre(page.box)) for page, line in full]
    left, right = (sorted(x for x, is_left in centres if is_left == side) for side in (True, False))
    if left and right:
        middles = left[len(left) // 2], right[len(right) // 2]
        return PageLayout(size, measure, sum(middles) / 2, middles)
    return PageLayout(size, measure, width(pages[0].box) / 2)


def paragraph_lines(page: Page, layout: PageLayout) -> set[Line]:
    """The lines of running text: full ones, those beside a float, and the short ones next to them."""
    sized = [line for line in page.lines if abs(line.size - layout.size) < 0.12 * layout.size]
    sized.sort(key=lambda line: line.base)
    bases = [line.base for line in sized]
    pairs = [
        (above, below)
        for above in sized
        for below in sized[
            bisect(bases, above.base + 0.8 * above.size) : bisect(bases, above.base + 1.45 * above.size)
        ]
        if overlap(above, below) > 0
    ]
    prose = {line for line in sized if layout.is_prose(line)}
    for above, below in pairs:
        justified = abs(above.x0 - below.x0) < 1 and abs(above.x1 - below.x1) < 1
        if (
            justified
            and not (above in prose and below in prose)
            and all(len(_LOWER_WORD.findall(line.text)) >= 4 for line in (above, below))
        ):
            prose |= {above, below}
    ends = {below for above, below in pairs if above in prose and -2 * above.size < below.x0 - above.x0 < 1}
    return (prose | ends) - _long_labels(sized, layout)


def _long_labels(lines: list[Line], layout: PageLayout) -> set[Line]:
    """Wordy labels of rows: each has a score at its end, over or under that of the next."""
    scored = [line for line in lines if _ENDS_IN_SCORE.search(line.text)]
    ends = [
        end
        for end in scored
        if any(0.8 < abs(o.base - end.base) / end.size < 1.9 and abs(o.x1 - end.x1) < 1 for o in scored)
    ]
    bases = [line.base for line in lines]
    return {
        line
        for end in ends
        for line in lines[bisect(bases, end.base - 1) : bisect(bases, end.base + 1)]
        if 0 < end.x1 - line.x0 < 1.05 * layout.measure and (line is end or " " not in end.text)
    }


def furniture(pages: list[Page]) -> set[Line]:
    """Running heads and feet, page numbers, and the line numbers of a review copy."""
    repeats: dict[tuple[str, int], list[Line]] = defaultdict(list)
    found: set[Line] = set()
    for page in pages:
        found |= _line_numbers(page)
        for line in _outermost(page):
            repeats[re.sub(r"\d+", "0", line.text), round((line.base - page.box.y0) / 4)].append(line)
    for (text, _), lines in repeats.items():
        if len(lines) >= max(2, min(3, len(pages) // 3)) and not re.match(r"table|0\.0", text, re.I):
            found.update(lines)
    return found


def _outermost(page: Page) -> list[Line]:
    """The first and last line of a page, where they are in its margin and stand apart."""
    if not page.lines:
        return []
    found = []
    height = page.box.y1 - page.box.y0
    for sign, edge, margin in ((1, page.box.y0, 0.1), (-1, page.box.y1, 0.17)):
        depths = [(sign * (line.base - edge), line) for line in page.lines]
        least = min(depth for depth, _ in depths)
        outer = [line for depth, line in depths if depth < least + 2]
        following = min((depth for depth, _ in depths if depth >= least + 2), default=height)
        if least < margin * height and following - least > 1.7 * outer[0].size and len(outer) <= 3:
            found += outer
    return found


def _line_numbers(page: Page) -> set[Line]:
    wide = [line for line in page.lines if len(line.text) > 30]
    if not wide:
        return set()
    left, right = min(line.x0 for line in wide), max(line.x1 for line in wide)
    outside = {line for line in page.lines if line.text.isdigit() and (line.x1 < left or line.x0 > right)}
    numbers = {int(line.text) for line in outside if line.text.isascii() and len(line.text) < 6}
    return outside if sum(number + 1 in numbers for number in numbers) >= 30 else set()
