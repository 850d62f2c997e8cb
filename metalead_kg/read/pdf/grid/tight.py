"""Parts the cells of tight columns, which stand little more than a space apart."""

from itertools import pairwise

from metalead_kg.read.pdf.grid.columns import GridColumn
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed
from metalead_kg.read.pdf.page.boxes import Extent, around, centre, overlap, width
from metalead_kg.read.pdf.page.numbers import SCORE
from metalead_kg.read.pdf.page.words import Script, Word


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
        if gap < 0.9 or before.text[-1] in "/±" or (word.text[0] == "(" and phrase.parsed):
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


def split_header(phrase: Phrase, columns: list[GridColumn], *, is_lowest: bool) -> list[Phrase]:
    touched = [
        column for column in columns if overlap(column, phrase) > min(0.3 * width(column), 0.6 * phrase.size)
    ]
    if len(touched) < 2 or len(phrase.words) < 2 or phrase.is_turned:
        return [phrase]
    # A spanning header's words can line up with its columns by chance, so there the gaps must be wide too.
    gaps = {index: gap for index, gap in _gaps(phrase.words).items() if is_lowest or gap > 1.02}
    return _one_for_each(phrase, touched, gaps) or _at_wide_gaps(phrase)


def _gaps(words: list[Word]) -> dict[int, float]:
    """For each word that could start a header, the gap before it, in spaces."""
    return {
        index: (word.x0 - before.x1) / max(word.space, before.space)
        for index, (before, word) in enumerate(pairwise(words), 1)
        if word.script is Script.NONE and word.text[0] not in "/±)" and word.x0 - before.x1 > 0.13 * word.size
    }


def _one_for_each(phrase: Phrase, columns: list[GridColumn], gaps: dict[int, float]) -> list[Phrase]:
    """Cuts so that each part is aligned with a column, if that can be done."""
    words, parts = phrase.words, []
    start = 0
    for column in columns:
        ends = [len(words)] if column is columns[-1] else [end for end in gaps if end > start]
        options = [(Phrase(words[start:end]), end) for end in ends]
        if not options:
            return []
        part, end = min(options, key=lambda o: _misfit(o[0], column) - 0.5 * min(gaps.get(o[1], 0), 2))
        if _misfit(part, column) > 0.2 or part.text.count("(") != part.text.count(")"):
            return []
        parts.append(part)
        start = end
    return parts


def _misfit(part: Phrase, column: Extent) -> float:
    return (
        min(abs(centre(part) - centre(column)), abs(part.x0 - column.x0), abs(part.x1 - column.x1))
        / part.size
    )


def _at_wide_gaps(phrase: Phrase) -> list[Phrase]:
    words = phrase.words
    cuts = [i for i, gap in _gaps(words).items() if gap > (1.7 if words[i - 1].text[-1] in ".:" else 1.25)]
    return _cut(phrase, cuts)
