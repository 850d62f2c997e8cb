"""Finds a ruled table for a caption that has none above or below it, as one set at the side has."""

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.floats.areas import DOWN, Band, FloatArea
from metalead_kg.read.pdf.floats.captions import Caption
from metalead_kg.read.pdf.floats.regions import PageSurroundings
from metalead_kg.read.pdf.page.boxes import around, holds, overlap, vertical_overlap
from metalead_kg.read.pdf.page.numbers import SCORE

_FURTHEST = 90.0


def nearest_frame(caption: Caption, page: PageSurroundings, taken: list[FloatArea]) -> FloatArea | None:
    def distance(box: Box) -> float:
        return max(0, -overlap(box, caption.box)) + max(0, -vertical_overlap(box, caption.box))

    rules = [rule for rule in page.rules if not any(holds(area.box, rule, 1) for area in taken)]
    frames = [frame for rule in rules if distance(rule) < _FURTHEST and (frame := _frame(rule, rules, page))]
    return FloatArea(caption, DOWN, [Band(min(frames, key=distance))], 0.0) if frames else None


def _frame(rule: Box, rules: list[Box], page: PageSurroundings) -> Box | None:
    """What the rules of this one's extent enclose without meeting text, if that holds scores."""
    alike = [other for other in rules if abs(other.x0 - rule.x0) + abs(other.x1 - rule.x1) < 3]
    text = [*page.prose, *page.caption_of]
    frame = around(
        other
        for other in alike
        if not any(holds(around([rule, other]), line) for line in text) or other is rule
    )
    return frame if sum(holds(frame, line) for line in page.lines if SCORE.search(line.text)) > 1 else None
