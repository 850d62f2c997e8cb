"""Splits a table's lines into runs of a header and its body. Most tables have one run."""

import re
from dataclasses import dataclass
from itertools import pairwise

from metalead_kg._pdf.boxes import around, overlap, width
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.phrases import Phrase, Printed
from metalead_kg._pdf.regions import SUBCAPTION


@dataclass(slots=True)
class Run:
    header: list[Printed]
    body: list[Printed]
    subcaption: str = ""


def values_of(line: Printed) -> list[Phrase]:
    """The phrases that may be data. A whole number at the start of a line is its label."""
    first, *rest = line.phrases
    return [phrase for phrase in ([first] * first.has_decimals + rest) if phrase.is_value]


def is_deviation(line: Printed) -> bool:
    """The second line of cells such as `91.2` over `(±0.1)`."""
    return all(
        re.fullmatch(r"\(? ?± ?[\d.]+%?\)?|\([-+↑↓]?\d*\.\d+%?\)", phrase.bare) for phrase in line.phrases
    )


def split_runs(lines: list[Printed], across: list[Box]) -> list[Run]:
    """`lines` is not empty."""
    full = 0.6 * width(around(phrase for line in lines for phrase in line.phrases))
    rules = [rule.y0 for rule in across if width(rule) > full]
    titles = [line for line in lines if _is_title(line)]
    if len(titles) > 1 and lines[-1] is titles[-1] and lines[0] is not titles[0]:
        return _titled_below(lines, titles, rules)
    runs: list[Run] = []
    while lines:
        title = lines[0].text if lines[0] in titles and len(titles) > 1 and lines[1:] else ""
        lines = lines[bool(title) :]
        start = _header_length(lines, rules, first=not runs)
        end = _next_header(lines, start, rules, titles)
        runs.append(Run(lines[:start], lines[start:end], title))
        lines = lines[end:]
    return runs


def _is_title(line: Printed) -> bool:
    return len(line.phrases) <= 2 and bool(SUBCAPTION.match(line.text)) and not values_of(line)


def _titled_below(lines: list[Printed], titles: list[Printed], rules: list[float]) -> list[Run]:
    runs: list[Run] = []
    for start, end in pairwise([-1, *map(lines.index, titles)]):
        if part := lines[start + 1 : end]:
            length = _header_length(part, rules, first=not runs)
            runs.append(Run(part[:length], part[length:], lines[end].text))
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
    return length


def _is_section(line: Printed, body: list[Printed], previous: Printed) -> bool:
    over = _over_values(line, body)
    return not over or (len(line.phrases) == 1 and len(previous.phrases) > 1)


def _is_header_line(lines: list[Printed], index: int, rules: list[float], first: bool) -> bool:
    line, above, below = lines[index], lines[:index], lines[index + 1 :]
    values = values_of(line)
    closed = any(_ruled_between(rules, a, b) for a, b in pairwise(lines[: index + 1]))
    if not any(value.parsed for value in values):
        return not (values and (closed or len(values) == len(line.phrases) - 1) and above)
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
        return whole and (unlabelled or (wordy and not covered)) and (unlike or wordy)
    return (unlike and (closes or unlabelled or not covered)) or (
        closes and ((wordy and whole) or (not covered and (whole or _is_series(values))))
    )


def _is_series(values: list[Phrase]) -> bool:
    """Settings that head columns rise or fall, as `0.1 0.3 0.5` does, or do so in equal groups."""
    numbers = [value.parsed.numbers[0].value for value in values if value.parsed]
    distinct = list(dict.fromkeys(numbers))
    return len(distinct) > 1 and distinct in (sorted(distinct), sorted(distinct, reverse=True))


def _next_header(lines: list[Printed], start: int, rules: list[float], titles: list[Printed]) -> int:
    """Where a new header starts in the body, or the end."""
    seen = False
    for index in range(start, len(lines)):
        line, below = lines[index], lines[index + 1 :]
        if seen and _is_new_header(line, lines[index - 1], below, lines[:start]):
            while (
                not values_of(lines[index - 1])
                and (
                    lines[index - 1] in titles
                    or _over_values(lines[index - 1], below)
                    or lines[index].y - lines[index - 1].y < 0.8 * line.phrases[0].size
                )
                and not is_deviation(lines[index - 1])
            ):
                index -= 1
            return index
        seen = seen or bool(values_of(line))
    return len(lines)


def _is_new_header(line: Printed, previous: Printed, below: list[Printed], header: list[Printed]) -> bool:
    if is_deviation(line) or any(value.has_decimals or value.is_blank for value in values_of(line)):
        return False
    data = next((other for other in below[:4] if any(value.has_decimals for value in values_of(other))), None)
    data = data or next((other for other in below[:2] if values_of(other)), None)
    if data is None or (values_of(previous) and line.y - previous.y < 0.8 * line.phrases[0].size):
        return False
    if any(line.text == other.text for other in header) and len(line.phrases) > 1:
        return True
    values = values_of(data)
    reach = around(values)
    words = [
        p for p in line.phrases if not p.is_value and overlap(p, reach) > 0 and re.search(r"[^\W\d]", p.bare)
    ]
    words = [p for p in words if not any(overlap(p, q) > 0 and not q.is_value for q in data.phrases)]
    if len(values) == 1:
        return len(words) == 1 and len(line.phrases) > 1
    return len(words) >= 2 and len(words) > len(values_of(line)) / 3
