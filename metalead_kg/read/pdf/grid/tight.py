"""Parts the cells of tight columns, which stand little more than a space apart."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

from metalead_kg.read.pdf.grid.columns import GridColumn
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed
from metalead_kg.read.pdf.page.boxes import Bounded, around, centre, overlap, width
from metalead_kg.read.pdf.page.numbers import SCORE
from metalead_kg.read.pdf.page.words import Script, Word

_Column = TypeVar("_Column", bound=Bounded)


def with_cells_apart(lines: list[Printed]) -> list[Printed]:
    """Parts a row's widest cells from their neighbours, where the other rows show a gap between columns."""
    rows = {line: line.phrases for line in lines if SCORE.search(line.text) or _has_score(line.phrases)}
    _measure_spaces(lines, [phrase for phrases in rows.values() for phrase in phrases])
    for line, phrases in rows.items():
        others = [row for other, row in rows.items() if other is not line and _has_score(row)]
        line.phrases = [part for phrase in phrases for part in _cells_apart(phrase, others)]
    return lines


def _has_score(phrases: list[Phrase]) -> bool:
    return any(phrase.has_decimals for phrase in phrases)


def _measure_spaces(lines: list[Printed], cells: list[Phrase]) -> None:
    """Some styles, such as IEEE's, set wider spaces than the font's own."""
    pairs = [pair for cell in cells if not cell.is_value for pair in pairwise(cell.words)]
    gaps = [(b.x0 - a.x1) / b.size for a, b in pairs if b.text[0].isalpha() and b.x0 - a.x1 > 0.2 * b.size]
    if gaps and 0.3 < min(gaps) < 0.37:
        for word in (word for line in lines for phrase in line.phrases for word in phrase.words):
            word.space = max(word.space, 1.05 * min(gaps) * word.size)


def _cells_apart(phrase: Phrase, others: list[list[Phrase]]) -> list[Phrase]:
    words, cuts = phrase.words, []
    for index, gap in _gaps(words).items():
        before, word = words[index - 1], words[index]
        is_last_score = (
            index == len(words) - 1 and not phrase.is_value and re.fullmatch(r"\d+\.\d+%?", word.text)
        )
        if (
            (gap < 0.9 and not is_last_score)
            or before.text[-1] in "/±"
            or (word.text[0] == "(" and phrase.parsed)
        ):
            continue
        bridges = sum(any(o.x0 < before.x1 - 0.3 and o.x1 > word.x0 + 0.3 for o in row) for row in others)
        beyond = [o for row in others for o in row if before.x1 - 0.3 < o.x0 < phrase.x1]
        rest = around(words[index:])
        starts = sum(
            (o.has_decimals and overlap(o, word) > 0)
            or (gap > 1.02 and abs(o.x0 - word.x0) < 0.3)
            or (gap > 1.25 and not phrase.is_value and _misfit(o, rest) < 0.04)
            for o in beyond
        )
        if starts > 2 * bridges:
            cuts.append(index)
    return _cut(phrase, cuts)


def _cut(phrase: Phrase, cuts: list[int]) -> list[Phrase]:
    return [Phrase(phrase.words[a:b]) for a, b in pairwise([0, *cuts, None])] if cuts else [phrase]


def split_at(phrase: Phrase, walls: list[float]) -> list[Phrase]:
    """Cuts a header where a vertical rule runs between its letters."""
    walls = [x for x in walls if phrase.x0 + 1 < x < phrase.x1 - 1]
    if not walls or phrase.is_turned:
        return [phrase]
    words = [part for word in phrase.words for part in word.parts()]
    cuts = [
        at for at, (a, b) in enumerate(pairwise(words), 1) if any(a.x1 - 0.3 < x < b.x0 + 0.3 for x in walls)
    ]
    return _cut(Phrase(words), cuts)


def split_header(phrase: Phrase, columns: list[GridColumn], *, may_span: bool) -> list[Phrase]:
    """A header with none under it is one for each column that it touches, if it can be cut to fit them."""
    touched = _touched(phrase, columns)
    if len(touched) < 2 or phrase.is_turned:
        return [phrase]
    if may_span:
        return split_upper_header(phrase, columns, [])
    are_scores = all(column.is_numeric and not column.is_of_changes for column in touched)
    letters = [part for word in phrase.words for part in word.parts()]
    return (
        _one_for_each(phrase.words, touched, _gaps(phrase.words), 0.45 if are_scores else 0.2)
        or _one_for_each(letters, touched, _gaps(letters, 0.02), 0.15)
        or _at_wide_gaps(phrase)
    )


def split_upper_header(phrase: Phrase, columns: Sequence[Bounded], groups: Sequence[Bounded]) -> list[Phrase]:
    """A spanning header's words can line up with its columns by chance, so here the gaps must be wide too."""
    touched = _touched(phrase, columns)
    if len(touched) < 2 or len(phrase.words) < 2 or phrase.is_turned:
        return [phrase]
    gaps = _gaps(phrase.words)
    wide = {index: gap for index, gap in gaps.items() if gap > 1.02}
    return (
        _one_for_each(phrase.words, touched, wide, 0.2)
        or _one_for_each(phrase.words, _touched(phrase, groups), gaps, 0.6)
        or _at_wide_gaps(phrase)
    )


def _touched(phrase: Phrase, columns: Sequence[_Column]) -> list[_Column]:
    return [c for c in columns if overlap(c, phrase) > min(0.3 * width(c), 0.6 * phrase.size)]


def _gaps(words: list[Word], least: float = 0.13) -> dict[int, float]:
    """For each word that could start a header, the gap before it, in spaces. `least` is in ems."""
    return {
        index: (word.x0 - before.x1) / max(word.space, before.space)
        for index, (before, word) in enumerate(pairwise(words), 1)
        if word.script is Script.NONE
        and word.text[0] not in "/±)"
        and word.x0 - before.x1 > least * word.size
    }


def _one_for_each(
    words: list[Word], columns: Sequence[Bounded], gaps: dict[int, float], tolerance: float
) -> list[Phrase]:
    """Cuts so that each part is aligned with a column, to within so many ems, if that can be done."""

    @cache
    def parts_from(start: int, at: int) -> list[Phrase]:
        column = columns[at]
        is_last = at == len(columns) - 1
        ends = [len(words)] if is_last else [e for e in gaps if e > start and words[e].text not in "↑↓"]
        options = [(Phrase(words[start:end]), end) for end in ends if words[end - 1].x0 < column.x1 + 50]
        options.sort(key=lambda option: _misfit(option[0], column) - 0.5 * min(gaps.get(option[1], 0), 2))
        for part, end in options:
            if _heads(part, column, columns, tolerance) and (is_last or parts_from(end, at + 1)):
                return [part] if is_last else [part, *parts_from(end, at + 1)]
        return []

    return parts_from(0, 0) if len(columns) > 1 else []


def _heads(part: Phrase, column: Bounded, columns: Sequence[Bounded], tolerance: float) -> bool:
    return (
        (_misfit(part, column) <= min(tolerance, 0.2) or _off_centre(part, column) <= tolerance)
        and part.text.count("(") == part.text.count(")")
        and not any(overlap(part, other) > 0.5 * width(other) for other in columns if other is not column)
    )


def _misfit(part: Phrase, column: Bounded) -> float:
    return (
        min(abs(centre(part) - centre(column)), abs(part.x0 - column.x0), abs(part.x1 - column.x1))
        / part.size
    )


def _off_centre(part: Phrase, column: Bounded) -> float:
    """An arrow may hang beside a centred header."""
    named = around([word for word in part.words if word.text not in "↑↓"] or part.words)
    return min(abs(centre(box) - centre(column)) for box in (part, named)) / part.size


def _at_wide_gaps(phrase: Phrase) -> list[Phrase]:
    words = phrase.words
    cuts = [i for i, gap in _gaps(words).items() if gap > (1.7 if words[i - 1].text[-1] in ".:" else 1.25)]
    return _cut(phrase, cuts)
