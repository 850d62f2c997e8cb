"""Words with exact boxes, with superscripts and subscripts tied to the word that they belong to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import Any

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import height_of, turn_box, turn_point
from metalead_kg.read.pdf.page.glyphs import is_bold, space_of, symbols_of

# Fonts state wild heights (maths fonts above all), so a box is made from the baseline and the size.
ASCENT, DESCENT = 0.72, 0.2
_SCORES_IN_ONE = re.compile(r"\d\.\d\d+\.\d")
_MARK = re.compile(r"[\da-h*∗†‡]{1,2}\)?")


class Script(Enum):
    NONE = 0
    SUPER = 1
    SUB = 2


@dataclass(slots=True, eq=False)
class Word:
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    base: float
    size: float
    bold: bool
    italic: bool = False
    space: float = 0.0
    """The width of a space in its font."""
    slant: int = 0
    """0 if upright; 1 or -1 for a label that runs up or down the page."""
    script: Script = Script.NONE
    chars: Sequence[Any] = ()
    """As MuPDF gives them, on a page that is not turned."""

    def parts(self) -> list["Word"]:
        """The word cut wherever there is a hair's gap, which is all that parts the tightest columns."""
        boxes = [char["bbox"] for char in self.chars]
        cuts = [at for at, (a, b) in enumerate(pairwise(boxes), 1) if b[0] - a[2] > 0.03 * self.size]
        if not cuts or self.script is not Script.NONE:
            return [self]
        return [
            replace(self, text=self.text[a:b], x0=boxes[a][0], x1=boxes[b - 1][2], chars=())
            for a, b in pairwise([0, *cuts, len(boxes)])
        ]


@lru_cache(maxsize=64)
def turn_of(direction: tuple[float, float]) -> int | None:
    """The clockwise turn that sets text of this direction upright; None if it runs diagonally."""
    x, y = direction
    if abs(x) > 0.99:
        return 0 if x > 0 else 180
    if abs(y) > 0.99:
        return 90 if y < 0 else 270
    return None


def read_words(lines: Iterable[Any], turn: int) -> list[Word]:
    """The upright words of lines that MuPDF gives character by character."""
    spans = (span for line in lines if turn_of(line["dir"]) == turn for span in line["spans"])
    words = _without_overprints([word for span in spans for word in _split(span, turn)])
    _attach_scripts(words)
    return [part for word in words for part in (word.parts() if _SCORES_IN_ONE.search(word.text) else [word])]


def read_turned_words(lines: Iterable[Any], turn: int) -> list[Word]:
    labels = (_turned(line, turn) for line in lines if turn_of(line["dir"]) != turn)
    return _without_overprints([label for label in labels if label])


def _split(span: Any, turn: int) -> Iterator[Word]:
    run: list[Any] = []
    for char in span["chars"]:
        if char["c"] not in " \t\u00a0\u2002\u2003\u2009\u202f":
            run.append(char)
        elif run:
            yield _word(run, span, turn)
            run = []
    if run:
        yield _word(run, span, turn)


def _word(chars: list[Any], span: Any, turn: int) -> Word:
    first, last = chars[0]["bbox"], chars[-1]["bbox"]
    if turn:
        first, last = turn_box(first, turn), turn_box(last, turn)
    base, size, font, flags = height_of(chars[0]["origin"], turn), span["size"], span["font"], span["flags"]
    text = "".join([char["c"] for char in chars])
    if symbols := symbols_of(font):
        text = text.translate(symbols)
    if text == "√" and "CMSY" in font:  # TeX's root sign, used as a tick, hangs from its origin.
        base += 0.7 * size
    box = first[0], base - ASCENT * size, last[2], base + DESCENT * size
    style = is_bold(font, flags), bool(flags & 2), size * space_of(font, flags)
    return Word(text, *box, base, size, *style, chars=() if turn else chars)


def _turned(line: Any, turn: int) -> Word | None:
    """A whole line of turned text as one word. A diagonal one stands where it starts: over its column."""
    text = "".join(span["text"] for span in line["spans"]).strip()
    if not text:
        return None
    span = line["spans"][0]
    box = turn_box(Box(*line["bbox"]), turn)
    slant = 1 if height_of(line["dir"], turn) < 0 else -1
    if turn_of(line["dir"]) is None:
        box = box._replace(x1=box.x0 + span["size"])
    elif abs(height_of(line["dir"], turn)) > 0.99:
        base = turn_point(span["origin"][0], span["origin"][1], turn)[0]
        left, right = sorted((base - slant * ASCENT * span["size"], base + slant * DESCENT * span["size"]))
        box = box._replace(x0=left, x1=right)
    return Word(text, *box, box.y1, span["size"], is_bold(span["font"], span["flags"]), slant=slant)


def _without_overprints(words: list[Word]) -> list[Word]:
    """Poor man's bold prints a word several times, a hair apart."""
    kept: list[Word] = []
    for word in words:
        for other in kept[-4:]:
            if other.text == word.text and abs(other.x0 - word.x0) + abs(other.base - word.base) < 1:
                other.bold = True
                break
        else:
            kept.append(word)
    return kept


def _attach_scripts(words: list[Word]) -> None:
    """Typesetters write a script just after its word, or for a prefix just before it."""
    for ordered, forwards in ((words, True), (words[::-1], False)):
        host: Word | None = None
        edge = 0.0
        for word in ordered:
            if word.script is not Script.NONE and not forwards:
                continue
            gap = word.x0 - edge if forwards else edge - word.x1
            if host and _is_script(word, host, gap):
                word.script = Script.SUPER if word.base < host.base else Script.SUB
                word.base, word.size, word.y0, word.y1 = host.base, host.size, host.y0, host.y1
                edge = max(edge, word.x1) if forwards else min(edge, word.x0)
            else:
                host, edge = word, word.x1 if forwards else word.x0


def _is_script(word: Word, host: Word, gap: float) -> bool:
    is_raised_mark = word.base < host.base - 0.2 * host.size and gap < 0.1 * host.size
    return (
        word.size < (1.01 if is_raised_mark and _MARK.fullmatch(word.text) else 0.87) * host.size
        and 0.08 * host.size < abs(word.base - host.base) < 0.65 * host.size
        and gap < 0.45 * host.size
        and (gap > -0.3 * host.size or abs(word.x0 - host.x1) < 0.3 * host.size)
    )
