"""Splits a table's lines into runs of a header and its body. Most tables have one run."""

import re
from dataclasses import dataclass
from itertools import pairwise

from metalead_kg._pdf.boxes import around, centre, overlap, width
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.phrases import Phrase, Printed

_STUB = re.compile(
    r"^(model|method|system|approach|architecture|data ?set|task|name|setting|metric)e?s?$", re.I
)


@dataclass(slots=True)
class Run:
    header: list[Printed]
    body: list[Printed]


def values_of(line: Printed) -> list[Phrase]:
    """The phrases that may be data. A whole number at the start of a line is its label."""
    first, *rest = line.phrases
    return [phrase for phrase in ([first] * first.has_decimals + rest) if phrase.is_value]


def split_runs(lines: list[Printed], across: list[Box]) -> list[Run]:
    """`lines` is not empty."""
    whole = around(phrase for line in lines for phrase in line.phrases)
    rules = [rule.y0 for rule in across if width(rule) > 0.75 * width(whole)]
    runs: list[Run] = []
    while lines:
        start = _header_length(lines, rules, first=not runs)
        end = _next_header(lines, start, rules)
        runs.append(Run(lines[:start], lines[start:end]))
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


def _header_length(lines: list[Printed], rules: list[float], *, first: bool) -> int:
    if not any(value.parsed for line in lines for value in values_of(line)):
        ruled = (n for n in range(1, min(4, len(lines))) if _ruled_between(rules, lines[n - 1], lines[n]))
        return next(ruled, min(1, len(lines) - 1))
    length = 0
    while length < len(lines) - 1 and _is_header_line(lines, length, rules, first):
        length += 1
    # What follows the header and has no word over a number is a section's title or part of a label.
    for end in range(1, length):
        closed = _ruled_between(rules, lines[end - 1], lines[end])
        body = lines[length:]
        if not any(_over_values(line, body) for line in lines[:end]):
            continue
        if closed and all(_is_section(line, body, lines[end - 1]) for line in lines[end:length]):
            return end
        apart = lines[end].y - lines[end - 1].y > lines[end].phrases[0].size
        labelled = any(len(_over_values(line, body)) < len(line.phrases) for line in lines[:end])
        ends_here = not _ruled_between(rules, lines[length - 1], lines[length])
        if (
            apart
            and labelled
            and ends_here
            and not any(_over_values(line, body) for line in lines[end:length])
        ):
            return end
    return length - (length > 1 and _is_centred_title(lines, length - 1, rules))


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
    return not over or (len(line.phrases) == 1 and len(previous.phrases) > 1)


def _is_header_line(lines: list[Printed], index: int, rules: list[float], first: bool) -> bool:
    line, above, below = lines[index], lines[:index], lines[index + 1 :]
    values = values_of(line)
    closed = any(_ruled_between(rules, a, b) for a, b in pairwise(lines[: index + 1]))
    if not any(value.parsed for value in values):
        is_row = bool(values) and (closed or len(values) == len(line.phrases) - 1)
        follows_on = closed and not _ruled_between(rules, line, below[0]) and bool(values_of(below[0]))
        is_wordy_row = follows_on and len(line.phrases) == len(above[-1].phrases) == len(below[0].phrases)
        return not (above and (is_row or is_wordy_row))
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
        return (whole and wordy) or (first and (unlike or (closes and (whole or _is_series(values)))))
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
        line, below = lines[index], lines[index + 1 :]
        if _is_new_header(line, lines[index - 1], below, lines[:start], _is_set_off(lines, index, rules)):
            while not values_of(above := lines[index - 1]) and (
                _over_values(above, below) or lines[index].y - above.y < 0.8 * line.size
            ):
                index -= 1
            return index
    return len(lines)


def _is_set_off(lines: list[Printed], index: int, rules: list[float]) -> bool:
    """Whether a rule, a gap or a title comes between a line and the last row of data."""
    line, previous = lines[index], lines[index - 1]
    return (
        not values_of(previous)
        or line.y - previous.y > 1.7 * line.size
        or _ruled_between(rules, previous, line)
    )


def _is_new_header(
    line: Printed, previous: Printed, below: list[Printed], header: list[Printed], set_off: bool
) -> bool:
    if any(value.has_decimals or value.is_blank for value in values_of(line)):
        return False
    data = next((other for other in below[:4] if any(value.has_decimals for value in values_of(other))), None)
    data = data or next((other for other in below[:2] if values_of(other)), None)
    if data is None or (values_of(previous) and line.y - previous.y < 0.8 * line.phrases[0].size):
        return False
    if any(line.text == other.text for other in header) and len(line.phrases) > 1:
        return True
    if not set_off:
        return False
    values = values_of(data)
    reach = around(values)
    words = [
        p for p in line.phrases if not p.is_value and overlap(p, reach) > 0 and re.search(r"[^\W\d]", p.bare)
    ]
    words = [p for p in words if not any(overlap(p, q) > 0 and not q.is_value for q in data.phrases)]
    if len(values) == 1:
        return len(words) == 1 and len(line.phrases) > 1
    return len(words) >= 2 and len(words) > len(values_of(line)) / 3
