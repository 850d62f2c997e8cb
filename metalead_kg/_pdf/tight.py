"""Parts the cells of tight columns, which stand little more than a space apart."""

from itertools import pairwise

from metalead_kg._pdf.boxes import Extent, centre, overlap, width
from metalead_kg._pdf.columns import Column
from metalead_kg._pdf.phrases import Phrase, Printed
from metalead_kg._pdf.words import Script, Word


def with_scores_apart(lines: list[Printed]) -> list[Printed]:
    """Parts a long label from the score that it runs up to, where that score is in line with others."""
    scores = [phrase for line in lines for phrase in line.phrases if phrase.has_decimals]
    for line in lines:
        line.phrases = [part for phrase in line.phrases for part in _score_apart(phrase, scores)]
    return lines


def _score_apart(phrase: Phrase, scores: list[Phrase]) -> list[Phrase]:
    under = [] if phrase.is_value or "." not in phrase.bare else [s for s in scores if overlap(s, phrase) > 0]
    for index in _gaps(phrase.words) if under else ():
        label, score = Phrase(phrase.words[:index]), Phrase(phrase.words[index:])
        in_line = any(_misfit(score, other) < 0.2 for other in under)
        if score.has_decimals and in_line and all(overlap(label, other) <= 0 for other in under):
            return [label, score] if _places(score) in map(_places, under) else [phrase]
    return [phrase]


def _places(score: Phrase) -> tuple[int, ...]:
    return tuple(map(len, score.parsed.numbers[0].text.split("."))) if score.parsed else ()


def split_header(phrase: Phrase, columns: list[Column], *, is_lowest: bool) -> list[Phrase]:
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


def _one_for_each(phrase: Phrase, columns: list[Column], gaps: dict[int, float]) -> list[Phrase]:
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
    return [Phrase(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
