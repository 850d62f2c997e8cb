"""Mends labels that are justified in a narrow column, where a space can be as wide as a gap between cells."""

from metalead_kg.read.pdf.grid.phrases import Phrase, Printed, joined, stacked
from metalead_kg.read.pdf.page.boxes import overlap


def with_labels_whole(lines: list[Printed]) -> list[Printed]:
    """Joins the pieces of a line that wraps, unless the other lines have a column where a piece stands."""
    starts = (
        (line, _wrapped_from(line, after))
        for at, line in enumerate(lines)
        for after in lines[at + 1 : at + 3]
    )
    wrapped = {line: start for line, start in starts if start}
    cells = [p for line in lines if line not in wrapped and len(line.phrases) > 1 for p in line.phrases]
    for line, label in wrapped.items():
        at = line.phrases.index(label)
        for piece in line.phrases[at + 1 :]:
            if piece.has_decimals or any(cell.x0 > label.x1 and overlap(cell, piece) > 0 for cell in cells):
                break
            if piece.is_value or piece.x0 - line.phrases[at].x1 > 6 * piece.size:
                break
            line.phrases[at : at + 2] = [joined(line.phrases[at : at + 2])]
    return lines


def _wrapped_from(line: Printed, after: Printed) -> Phrase | None:
    """The phrase of a row that the next line may be the rest of."""
    rest = after.phrases[0]
    if any(phrase.has_decimals for phrase in after.phrases) or not any(p.has_decimals for p in line.phrases):
        return None
    return next((p for p in line.phrases if abs(p.x0 - rest.x0) < 0.3 and stacked(p, rest)), None)
