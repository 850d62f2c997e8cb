"""Splits a table's lines into runs of a header and its body. Most tables have one run."""

import re
from dataclasses import dataclass
from itertools import pairwise

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed
from metalead_kg.read.pdf.page.boxes import around, centre, overlap, width

_STUB = re.compile(
    r"(model|method|system|approach|architecture|data ?set|task|name|setting|metric)e?s?", re.I
)


@dataclass(slots=True)
class HeadedRun:
    header: list[Printed]
    body: list[Printed]


def values_of(line: Printed) -> list[Phrase]:
    """The phrases that may be data. A whole number at the start of a line is its label."""
    first, *rest = line.phrases
    return [phrase for phrase in ([first] * first.has_decimals + rest) if phrase.is_value]


def split_runs(lines: list[Printed], across: list[Box], *, has_header: bool) -> list[HeadedRun]:
    """`lines` is not empty. With `has_header`, they go on from lines that had one."""
    whole = around(phrase for line in lines for phrase in line.phrases)
    rules = [rule.y0 for rule in across if width(rule) > 0.75 * width(whole)]
    under_labels = [rule.y0 for rule in across if rule.y0 in rules and rule.x0 < whole.x0 + 2 * lines[0].size]
    runs: list[HeadedRun] = []
    while lines:
        first = not (runs or has_header)
        start = _header_length(lines, rules, _ruled_header(lines, under_labels) if first else 0, first=first)
        end = _next_header(lines, start, rules)
        runs.append(HeadedRun(lines[:start], lines[start:end]))
        lines = lines[end:]
    return runs


def _ruled_between(rules: list[float], upper: Printed, lower: Printed) -> bool:
    return any(upper.y < y < lower.y for y in rules)


def _over_values(line: Printed, below: list[Printed]) -> list[Phrase]:
    """The phrases of a line that stand over numbers, or between them."""
    values = [value for other in below[:8] for value in values_of(other)]
    if not values:
        return []
    reach = around(values)
    return [phrase for phrase in line.phrases if overlap(phrase, reach) > 0]


def _header_length(lines: list[Printed], rules: list[float], length: int, *, first: bool) -> int:
    """`length` lines are known to be of the header."""
    if not any(value.parsed for line in lines for value in values_of(line)):
        ruled = (n for n in range(1, min(4, len(lines))) if _ruled_between(rules, lines[n - 1], lines[n]))
        return next(ruled, min(1, len(lines) - 1))
    while length < len(lines) - 1 and _is_header_line(lines, length, rules, first):
        length += 1
    # The last lines before the data may be a section's title or the start of a label.
    ends = (end for end in range(1, length) if _ends_early(lines, end, length, rules))
    return next(ends, length - (length > 1 and _is_centred_title(lines, length - 1, rules)))


def _ruled_header(lines: list[Printed], rules: list[float]) -> int:
    """How many lines stand above the first rule, if none has a score and the rows below do."""
    ruled = (n for n in range(1, min(5, len(lines))) if _ruled_between(rules, lines[n - 1], lines[n]))
    length = next(ruled, 0)
    has_scores = [any(value.has_decimals for value in values_of(line)) for line in lines]
    return length if not any(has_scores[:length]) and 2 * sum(has_scores) > len(lines) - length else 0


def _ends_early(lines: list[Printed], end: int, length: int, rules: list[float]) -> bool:
    header, doubtful, body = lines[:end], lines[end:length], lines[length:]
    if not any(_over_values(line, body) for line in header):
        return False
    if _ruled_between(rules, header[-1], doubtful[0]):
        return all(_is_section(line, body, header[-1]) for line in doubtful)
    has_stub = any(len(_over_values(line, body)) < len(line.phrases) for line in header)
    return (
        doubtful[0].y - header[-1].y > doubtful[0].size
        and (has_stub or not _STUB.fullmatch(doubtful[0].text))
        and not _ruled_between(rules, doubtful[-1], body[0])
        and not any(_over_values(line, body) for line in doubtful)
    )


def _is_centred_title(lines: list[Printed], index: int, rules: list[float]) -> bool:
    """In a table without rules, a lone phrase in the middle, between the header and the first row."""
    line, whole = lines[index], around(phrase for line in lines for phrase in line.phrases)
    is_alone = (
        len(line.phrases) == 1 < len(lines[index - 1].phrases) and line.y - lines[index - 1].y > line.size
    )
    return (
        is_alone
        and abs(centre(line.phrases[0]) - centre(whole)) < line.size
        and not _ruled_between(rules, line, lines[index + 1])
    )


def _is_section(line: Printed, body: list[Printed], previous: Printed) -> bool:
    over = _over_values(line, body)
    return not over or (len(line.phrases) == 1 and (len(previous.phrases) > 1 or _has_sibling(line, body)))


def _has_sibling(line: Printed, body: list[Printed]) -> bool:
    """Whether a lone phrase of the body is set just as this one is."""
    lone = [other.phrases[0] for other in body if len(other.phrases) == 1 and not other.phrases[0].is_value]
    return any(abs(centre(phrase) - centre(line.phrases[0])) < 0.5 for phrase in lone)


def _is_header_line(lines: list[Printed], index: int, rules: list[float], first: bool) -> bool:
    line, above, below = lines[index], lines[:index], lines[index + 1 :]
    values = values_of(line)
    closed = any(_ruled_between(rules, a, b) for a, b in pairwise(lines[: index + 1]))
    if not any(value.parsed for value in values):
        is_row = bool(values) and (closed or len(values) == len(line.phrases) - 1)
        follows_on = closed and not _ruled_between(rules, line, below[0]) and bool(values_of(below[0]))
        is_wordy_row = follows_on and len(line.phrases) == len(above[-1].phrases) == len(below[0].phrases)
        is_excuse = follows_on and len(line.phrases) == 2 and line.phrases[1].text[0].islower()
        is_excuse = is_excuse and len(_over_values(line, below)) == 1 < len(_over_values(above[-1], below))
        return not (above and (is_row or is_wordy_row or is_excuse))
    if not any(values_of(other) for other in below):
        return False
    closes = _ruled_between(rules, line, below[0]) or (
        not values_of(below[0]) and bool(below[1:]) and _ruled_between(rules, below[0], below[1])
    )
    # A number can be a header (`ROUGE` over `1 2 L`, sizes, years) if it is unlike the numbers under it.
    under = [
        [p for other in below[:5] for p in other.phrases if overlap(p, value) > 0 and p.parsed]
        for value in values
    ]
    whole = not any(value.has_decimals for value in values)
    unlike = whole and 2 * sum(any(p.has_decimals for p in column) for column in under) > len(values)
    wordy = 2 * len(values) <= len(_over_values(line, below))
    if not above:
        return (
            (whole and wordy)
            or (unlike and closes)
            or (first and (unlike or (closes and (whole or _is_series(values)))))
        )
    covered = max(len(_over_values(other, below)) for other in above) >= len(values)
    unlabelled = len(_over_values(line, below)) == len(line.phrases)
    if closed:
        return whole and (unlabelled or ((wordy or closes) and not covered)) and (unlike or wordy)
    return (unlike and (closes or unlabelled or not covered)) or (
        closes and ((wordy and whole) or (not covered and (whole or _is_series(values))))
    )


def _is_series(values: list[Phrase]) -> bool:
    """Settings that head columns rise or fall, as `0.1 0.3 0.5` does, or do so in equal groups."""
    numbers = [value.parsed.numbers[0].value for value in values if value.parsed]
    distinct = list(dict.fromkeys(numbers))
    return len(distinct) > 1 and distinct in (sorted(distinct), sorted(distinct, reverse=True))


def _next_header(lines: list[Printed], start: int, rules: list[float]) -> int:
    """Where a new header starts in the body, or the end."""
    first = next((index for index in range(start, len(lines)) if values_of(lines[index])), len(lines))
    for index in range(first + 1, len(lines)):
        if _is_new_header(lines, index, lines[:start], rules):
            last_row = max(at for at in range(index) if values_of(lines[at]))
            # Of the lines between, those that a rule parts from the last row go with the new header.
            between = range(last_row + 1, index)
            ruled = (at for at in between if _ruled_between(rules, lines[last_row], lines[at]))
            heads = (
                at
                for at in between
                if _over_values(lines[at], lines[index + 1 :])
                or lines[index].y - lines[at].y < 0.8 * lines[at].size
            )
            return min([index, *ruled, *heads])
    return len(lines)


def _is_new_header(lines: list[Printed], index: int, header: list[Printed], rules: list[float]) -> bool:
    line, previous, below = lines[index], lines[index - 1], lines[index + 1 :]
    own = values_of(line)
    if any(value.has_decimals or value.is_blank for value in own):
        return False
    data = next((other for other in below[:4] if any(value.has_decimals for value in values_of(other))), None)
    data = data or next((other for other in below[:2] if values_of(other)), None)
    if data is None or (values_of(previous) and line.y - previous.y < 0.8 * line.size):
        return False
    if len(line.phrases) > 1 and any(line.text == other.text for other in header):
        return True
    ruled = _ruled_between(rules, previous, line)
    if not (ruled or not values_of(previous) or line.y - previous.y > 1.7 * line.size):
        return False
    values = values_of(data)
    if len(own) == len(values) > 1:
        is_boxed = ruled and _ruled_between(rules, line, below[0])
        return is_boxed and _is_series(own) and any(values_of(other) for other in header)
    words = [p for p in _over_values(line, [data]) if not p.is_value and re.search(r"[^\W\d]", p.bare)]
    words = [p for p in words if not any(overlap(p, q) > 0 and not q.is_value for q in data.phrases)]
    if len(words) == 1 and not own:
        return (len(values) == 1 and len(line.phrases) > 1) or _replaces_span(words[0], header, data)
    return len(words) >= 2 and len(words) > len(own) / 3


def _replaces_span(phrase: Phrase, header: list[Printed], data: Printed) -> bool:
    """Whether a phrase stands just where the header's one span does, and not in the middle of the table."""
    spans = _over_values(header[0], [data]) if len(header) > 1 else []
    off = abs(centre(phrase) - centre(spans[0])) if len(spans) == 1 else float("inf")
    return off < 0.3 * phrase.size or (off < phrase.size < abs(centre(phrase) - centre(around(data.phrases))))
