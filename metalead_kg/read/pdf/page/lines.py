"""A page as lines of text, turned so that the text of one direction stands upright."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import height_of, holds, turn_box
from metalead_kg.read.pdf.page.drawings import Drawings, read_drawings
from metalead_kg.read.pdf.page.glyphs import clean, is_bold
from metalead_kg.read.pdf.page.paint import Paint
from metalead_kg.read.pdf.page.visible import covered_characters, lines_of, shown_lines, without_characters
from metalead_kg.read.pdf.page.words import ASCENT, DESCENT, Word, read_turned_words, read_words, turn_of

if TYPE_CHECKING:
    import pymupdf

_FOOTNOTE_MARK = re.compile(r"[\d*†‡§¶⋆♠♣♦♢♡♥◦•♯♮⋄,\s]+")
_SIZE = itemgetter("size")
_NEW_CAPTION = re.compile(r"\s*(Table|TABLE|Figure|Fig\.) ?\d+[:.]")


@dataclass(slots=True, eq=False)
class Line:
    """A run of text on one baseline with no wide gap in it. Footnote marks are left out."""

    text: str
    x0: float
    x1: float
    base: float
    size: float
    bold: bool
    italic: bool
    opening: str
    """The text that it starts with in one font."""
    opens_bold: bool
    marked: str
    """The text with a comma for each footnote mark, which is what parts the names of authors."""

    @property
    def y0(self) -> float:
        return self.base - ASCENT * self.size

    @property
    def y1(self) -> float:
        return self.base + DESCENT * self.size


class _Text:
    """The text that a page shows, as MuPDF's lines. The views of the page share it."""

    def __init__(self, source: pymupdf.Page) -> None:
        import pymupdf

        self.paint = Paint(source)
        self._text = source.get_textpage(flags=pymupdf.TEXT_MEDIABOX_CLIP)
        self.lines = shown_lines(lines_of(self._text.extractDICT()), self.paint)
        # Figures are slow to draw, so whether one hides text is asked only where a table is at stake.
        has_table = any(line["spans"][0]["text"].startswith(("Tab", "TAB")) for line in self.lines)
        if (has_table or self.paint.has_own_fills) and (
            covered := covered_characters(self.lines, self.paint)
        ):
            self.lines = self.characters = without_characters(self.characters, covered)

    @cached_property
    def characters(self) -> list[Any]:
        """The same lines, character by character."""
        return shown_lines(lines_of(self._text.extractRAWDICT()), self.paint)


class Page:
    """One view of a page. A sideways table has a view of its own, with another `turn`."""

    def __init__(self, source: pymupdf.Page, text: _Text, turn: int) -> None:
        self._source, self._text = source, text
        self.number: int = source.number + 1
        self.turn = turn
        self.box = turn_box(Box(*(source.rect * source.derotation_matrix)), turn)
        self.rotation = int(turn - source.rotation) % 360
        """How far to turn the page as shown, clockwise, to get this view."""
        self.lines = list(_lines(text.lines, turn))

    @classmethod
    def read(cls, source: pymupdf.Page) -> Page:
        """The view in which most of the text is upright."""
        text = _Text(source)
        amounts: Counter[int] = Counter()
        for line in text.lines:
            if (turn := turn_of(line["dir"])) is not None:
                amounts[turn] += sum([len(span["text"]) for span in line["spans"]])
        return cls(source, text, max(amounts, key=amounts.__getitem__, default=0))

    @cached_property
    def other_views(self) -> list[Page]:
        turns = {turn_of(line["dir"]) for line in self._text.lines}
        others = sorted(turn for turn in turns if turn is not None and turn != self.turn)
        return [Page(self._source, self._text, turn) for turn in others]

    @cached_property
    def note_marks(self) -> set[str]:
        """The raised marks that lines start with, as footnotes do."""
        return {line.opening.strip("() ") for line in self.lines if line.marked.lstrip().startswith(",")}

    @cached_property
    def turned_words(self) -> list[Word]:
        return read_turned_words(self._text.lines, self.turn)

    def words_in(self, box: Box) -> list[Word]:
        """Slower than `lines`, so only tables pay for it."""
        x0, y0, x1, y1 = turn_box(box, -self.turn)
        near = (
            line
            for line in self._text.characters
            if (edges := line["bbox"])[0] < x1 + 9
            and edges[2] > x0 - 9
            and edges[1] < y1 + 9
            and edges[3] > y0 - 9
        )
        return [word for word in (*read_words(near, self.turn), *self.turned_words) if holds(box, word, 1)]

    @cached_property
    def drawings(self) -> Drawings:
        return read_drawings(self._text.paint, self.turn)

    def shown(self, box: Box) -> Box:
        """A box of this view, on the page as a viewer shows it."""
        x0, y0, x1, y1 = turn_box(box, -self.rotation)
        page = turn_box(self.box, -self.rotation)
        return Box(*(round(edge, 1) for edge in (x0 - page.x0, y0 - page.y0, x1 - page.x0, y1 - page.y0)))


def _lines(raw: list[Any], turn: int) -> Iterator[Line]:
    """MuPDF ends a line at any gap near an em, as after a heading's number: those pieces are joined."""
    run: list[Any] = []
    end = base = size = 0.0
    for line in raw:
        spans = line["spans"]
        if turn_of(line["dir"]) != turn or not (
            spans[0]["text"].strip() or any(s["text"].strip() for s in spans)
        ):
            continue
        x0, _, x1, _ = turn_box(line["bbox"], turn)
        main = max(spans, key=_SIZE)
        new_base = height_of(main["origin"], turn)
        near = abs(new_base - base) < 0.45 * size and -size < x0 - end < 1.12 * size
        if run and (not near or _NEW_CAPTION.match(spans[0]["text"])):
            yield _line(run, turn)
            run = []
        if not run:
            base, size = new_base, main["size"]
        elif x0 - end > 0.15 * size:
            run[-1] = {**run[-1], "text": run[-1]["text"] + " "}
        run += spans
        end = x1
    if run:
        yield _line(run, turn)


def _plain_line(span: Any, turn: int) -> Line:
    """Most lines are in one font, and have no marks to look for."""
    x0, _, x1, _ = turn_box(span["bbox"], turn)
    marked, bold = clean(span["text"]), is_bold(span["font"], span["flags"])
    base, italic = height_of(span["origin"], turn), bool(span["flags"] & 2)
    return Line(
        " ".join(marked.split()), x0, x1, base, span["size"], bold, italic, marked.strip(), bold, marked
    )


def _line(spans: list[Any], turn: int) -> Line:
    if len(spans) == 1:
        return _plain_line(spans[0], turn)
    inked = [span for span in spans if span["text"].strip()]
    largest = max(map(_SIZE, inked))
    main = max(inked, key=lambda span: len(span["text"]))
    base = height_of(main["origin"], turn)
    # Small capitals are set as two sizes on one baseline; the larger is the line's.
    size = largest if main["text"].isupper() else main["size"]
    plain: list[str] = []
    marked: list[str] = []
    for span in spans:
        text = span["text"]
        raised = span["size"] < 0.9 * size and height_of(span["origin"], turn) < base - 0.2 * size
        marked.append("," if raised else text)
        is_mark = raised and _FOOTNOTE_MARK.fullmatch(clean(text)) and not _is_meant(text, plain)
        plain.append((" " if text.endswith(" ") else "") if is_mark else text)
    first, last = turn_box(inked[0]["bbox"], turn), turn_box(inked[-1]["bbox"], turn)
    lettered = [span for span in inked if len(span["text"].strip()) > 2] or inked
    text = " ".join(clean("".join(plain)).split())
    return Line(
        text=text,
        x0=first[0],
        x1=max(first[2], last[2]),
        base=base,
        size=size,
        bold=all(is_bold(span["font"], span["flags"]) for span in lettered),
        italic=all(span["flags"] & 2 for span in lettered),
        opening=clean(inked[0]["text"].strip()),
        opens_bold=is_bold(inked[0]["font"], inked[0]["flags"]),
        marked=clean("".join(marked)),
    )


def _is_meant(raised: str, before: list[str]) -> bool:
    """A power of `10` or of a lone letter is no footnote, nor is the sign in `rows marked with †`."""
    text = "".join(before[-3:])
    is_sign = (text.endswith(" ") or raised.startswith(" ")) and not any(map(str.isdigit, raised))
    return is_sign or bool(re.search(r"(?<![\w.-])(10[-−]?|[A-Za-z])$", text))
