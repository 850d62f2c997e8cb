"""Leaves out the text that a viewer doesn't show, and watermarks.

Lines, spans and characters here are the dictionaries that MuPDF gives.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median
from typing import Any

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import around, holds, overlap, vertical_overlap
from metalead_kg.read.pdf.page.paint import Fill, Paint
from metalead_kg.read.pdf.page.words import turn_of

_WHITE = 0xFFFFFF
_SMALLEST = 1.0
"""Text under this many points is metadata, such as the source of a formula."""

Origin = tuple[float, float]


def lines_of(page: Any) -> list[Any]:
    return [line for block in page["blocks"] for line in block.get("lines", ())]


def shown_lines(lines: list[Any], paint: Paint) -> list[Any]:
    """Without the spans that leave no ink, and without watermarks."""
    usual = median(line["spans"][0]["size"] for line in lines) if lines else 0.0
    shown = []
    for line in lines:
        spans = line["spans"]
        if not [s for s in spans if s["color"] or s["alpha"] < 255 or not _SMALLEST < s["size"] < 2 * usual]:
            shown.append(line)
        elif (inked := _inked(spans, paint)) and not _is_watermark(line, lines, usual):
            shown.append(line if len(inked) == len(spans) else _with_spans(line, inked))
    return shown


def _inked(spans: list[Any], paint: Paint) -> list[Any]:
    """Unpainted or white digits beside others are padding.

    A whole line of them is meant only if it is what OCR read from a picture, or stands on a dark ground.
    """
    spans = [span for span in spans if span["size"] > _SMALLEST]
    inked = [span for span in spans if span["alpha"] and span["color"] != _WHITE]
    return inked or [
        span
        for span in spans
        if any(holds(box, Box(*span["bbox"])) for box in (paint.grounds if span["alpha"] else paint.images))
    ]


def _is_watermark(line: Any, lines: list[Any], usual: float) -> bool:
    """It has two of the signs: it is large, it is faint, it runs diagonally, it lies across other text."""
    span = max(line["spans"], key=lambda span: span["size"])
    lightness = min(span["color"].to_bytes(3)) / 255
    is_large: bool = span["size"] > 2 * usual
    is_faint = span["alpha"] > 0 and span["color"] != _WHITE and (1 - lightness) * span["alpha"] < 110
    if turn_of(line["dir"]) is None:
        return is_large or is_faint
    if is_large == is_faint:
        return is_large
    box, smaller = Box(*span["bbox"]), span["size"] * (0.5 if is_large else 1.01)
    others = (Box(*o["bbox"]) for o in lines if o is not line and o["spans"][0]["size"] < smaller)
    crossed = (o for o in others if overlap(o, box) > 4 and vertical_overlap(o, box) > 0.7 * (o.y1 - o.y0))
    # The box of a large initial, or of a title, reaches a line or two that its ink doesn't.
    return sum(1 for _ in crossed) > (3 if is_large else 0)


def covered_characters(lines: list[Any], paint: Paint) -> Counter[Origin]:
    """Where characters start that a later, opaque shape hides, and how many start there."""
    boxes = [Box(*line["bbox"]) for line in lines] if paint.fills else []
    fills = [f for f in paint.fills if any(_meet(f.box, box) for box in boxes)]
    covered: Counter[Origin] = Counter()
    for span in paint.texts() if fills else ():
        box = Box(*span["bbox"])
        if later := [f for f in fills if f.order > span["seqno"] and _meet(f.box, box)]:
            covered.update(_rounded(origin) for origin in _under(span, later))
    return covered


def _meet(a: Box, b: Box) -> bool:
    return a.y0 < b.y1 and b.y0 < a.y1 and a.x0 < b.x1 and b.x0 < a.x1


def _under(span: Any, fills: list[Fill]) -> Iterator[Origin]:
    """A character of which a part shows can be read, as where a shaded row cuts into a multirow label."""
    for _, glyph, origin, (x0, y0, x1, y1) in span["chars"]:
        dx, dy = (x1 - x0) / 4, (y1 - y0) / 4
        if glyph >= 0 and any(
            f.box.x0 <= x0 + dx and x1 - dx <= f.box.x1 and f.box.y0 <= y0 + dy and y1 - dy <= f.box.y1
            for f in fills
        ):
            yield origin


def _rounded(origin: Origin) -> Origin:
    return round(origin[0], 1), round(origin[1], 1)


def without_characters(lines: list[Any], covered: Counter[Origin]) -> list[Any]:
    """The lines come character by character. Of two at one place, the first was painted first."""
    left = covered.copy()
    kept = []
    for line in lines:
        spans = [part for span in line["spans"] for part in _uncovered(span, left)]
        if spans:
            kept.append(_with_spans(line, spans))
    return kept


def _uncovered(span: Any, left: Counter[Origin]) -> Iterator[Any]:
    run: list[Any] = []
    is_covered = False
    for char in span["chars"]:
        # A space that MuPDF made up, and the second letter of a ligature, go with what is before them.
        if not char["synthetic"] and char["bbox"][0] != char["bbox"][2]:
            place = _rounded(char["origin"])
            is_covered = left[place] > 0
            left[place] -= is_covered
        if not is_covered:
            run.append(char)
        elif run:
            yield _with_characters(span, run)
            run = []
    if run:
        yield _with_characters(span, run)


def _with_characters(span: Any, chars: list[Any]) -> Any:
    text = "".join(char["c"] for char in chars)
    return {**span, "chars": chars, "text": text, "origin": chars[0]["origin"], "bbox": _box(chars)}


def _with_spans(line: Any, spans: list[Any]) -> Any:
    return {**line, "spans": spans, "bbox": _box(spans)}


def _box(parts: Iterable[Any]) -> Box:
    return around(Box(*part["bbox"]) for part in parts)
