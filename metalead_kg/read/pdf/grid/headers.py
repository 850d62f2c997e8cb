"""Works out which columns each header stands over."""

import re
from collections import Counter
from functools import cache

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.grid.columns import GridColumn, borders
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed, joined
from metalead_kg.read.pdf.grid.tight import split_header
from metalead_kg.read.pdf.page.boxes import centre, overlap, width

Level = list[Phrase | None]
"""For each column, the header over it in one printed line."""

_UNCOVERED = 1.6
_REPEATED_LEAF = 3.0
_STANDS_ALONE = re.compile(r"(# ?|model )?(param|size|avg|average|mean|flop|speed|time|year)", re.I)


def read_levels(
    lines: list[Printed], columns: list[GridColumn], across: list[Box], down: list[Box]
) -> list[Level]:
    """From the bottom up, since a header spans what is under it."""
    levels: list[Level] = []
    extents = [Box(column.x0, 0, column.x1, 0) for column in columns]
    for index in reversed(range(len(lines))):
        line = lines[index]
        phrases = [
            part
            for phrase in line.phrases
            for part in split_header(
                phrase,
                columns,
                is_lowest=not any(c and overlap(c, phrase) > 0 for level in levels for c in level),
            )
        ]
        floor = next((o.y for o in lines[index + 1 :] if o.y - line.y > 0.8 * phrases[0].size), line.y)
        underlines = [rule for rule in across if line.y < rule.y0 < floor]
        walls = [rule.x0 for rule in down if rule.y0 < line.y < rule.y1]
        level = _Spans(phrases, columns, extents, levels, underlines, walls).best()
        for at, phrase in enumerate(level):
            if phrase and level.count(phrase) == 1 and not any(lower[at] for lower in levels):
                extents[at] = Box(min(extents[at].x0, phrase.x0), 0, max(extents[at].x1, phrase.x1), 0)
        levels.insert(0, level)
    return levels


def header_path(levels: list[Level], column: int) -> tuple[str, ...]:
    """The headers over a column, with the lines of a wrapped header made one."""
    path: list[str] = []
    previous: list[bool] = []
    for level in levels:
        if (phrase := level[column]) is None:
            continue
        span, text = [other is phrase for other in level], header_text(phrase)
        if span == previous and re.search(r"[a-z]-$", path[-1]) and text[:1].islower():
            path[-1] = path[-1][:-1] + text
        elif span == previous and path[-1].endswith("-"):
            path[-1] += text
        elif text:
            path.append(text)
        previous = span if path else []
    return tuple(path)


def header_text(phrase: Phrase) -> str:
    """Without footnote marks, which would turn `F1` into `F12`; `R²` and a raised word stay."""
    is_name = len(phrase.bare) == 1 or "×10" in phrase.bare or bool(re.search(r"[A-Za-z]{2}", phrase.marks))
    return phrase.text if is_name else phrase.bare


class _Spans:
    """Gives each phrase of a line a range of columns, so that the ranges fit best and don't overlap."""

    def __init__(
        self,
        phrases: list[Phrase],
        columns: list[GridColumn],
        extents: list[Box],
        below: list[Level],
        underlines: list[Box],
        walls: list[float],
    ) -> None:
        self.phrases, self.columns, self.extents, self.below = phrases, columns, extents, below
        self.underlines, self.walls = underlines, walls
        self.under = [next((lv[at] for lv in below if lv[at]), None) for at in range(len(columns))]
        self.wanted = [self._need(at) for at in range(len(columns))]

    def _need(self, at: int) -> float:
        """The cost of leaving a column with no header from this line."""
        head = self.under[at]
        if head is None or not self.columns[at].is_numeric:
            return 0.0
        lowest = max(other.y1 for level in self.below for other in level if other)
        is_raised = (
            all(level[at] is None or level[at] is head for level in self.below)
            and head.y1 < lowest - 0.3 * head.size
        )
        return 0.2 if is_raised or _STANDS_ALONE.match(head.bare) else _UNCOVERED

    def best(self) -> Level:
        count = len(self.columns)
        options = [self._options(phrase) for phrase in self.phrases]

        @cache
        def fit(index: int, free: int) -> tuple[float, tuple[range, ...]]:
            if index == len(options):
                return sum(self.wanted[free:]), ()
            cost, rest = fit(index + 1, free)
            choices = [(cost + 50, (range(0), *rest))]
            for span, own in options[index]:
                if span.start >= free:
                    cost, rest = fit(index + 1, span.stop)
                    choices.append((cost + own + sum(self.wanted[free : span.start]), (span, *rest)))
            return min(choices, key=lambda choice: choice[0])

        level: Level = [None] * count
        spans = fit(0, 0)[1]
        for phrase, span in zip(self.phrases, spans, strict=True):
            level[span.start : span.stop] = [phrase] * len(span)
        for phrase in (phrase for phrase, span in zip(self.phrases, spans, strict=True) if not span):
            # Two headers over one column, as `R1 R2` over `44.1/21.3`, are one.
            old = level[self._nearest(phrase)]
            new = joined(sorted([old, phrase], key=lambda p: p.x0)) if old else phrase
            level = [new if other is old and old else other for other in level]
        return level

    def _nearest(self, phrase: Phrase) -> int:
        return max(range(len(self.columns)), key=lambda at: overlap(self.extents[at], phrase))

    def _options(self, phrase: Phrase) -> list[tuple[range, float]]:
        nearest = self._nearest(phrase)
        touched = [
            at
            for at, box in enumerate(self.extents)
            if overlap(box, phrase) > 0.4 * min(width(box), width(phrase))
        ]
        touched = touched or [nearest]
        if self.under[nearest] is None or phrase.is_turned:
            return [
                (range(touched[0], touched[-1] + 1), 0.0),
                (range(nearest, nearest + 1), 1.0),
                *self._between(phrase),
            ]
        low, high = self._limits(phrase, nearest)
        ruled = self._ruled(phrase)
        if (
            ruled
            and sum(overlap(self.extents[at], p) > 0 for p in self.phrases if p is not phrase for at in ruled)
            == 0
        ):
            return [(ruled, 0.0), (range(nearest, nearest + 1), 20.0)]
        spans = [range(a, b + 1) for a in range(low, nearest + 1) for b in range(nearest, high + 1)]
        return [(span, self._cost(phrase, span, touched)) for span in spans]

    def _between(self, phrase: Phrase) -> list[tuple[range, float]]:
        """A header with nothing under it that is centred between two columns heads both."""
        for at, x in enumerate(borders(self.columns)):
            left, right = self.columns[at : at + 2]
            free = not any(overlap(p, c) > 0 for p in self.phrases if p is not phrase for c in (left, right))
            inside = any(overlap(column, phrase) > 0.8 * width(phrase) for column in (left, right))
            if (
                free
                and not inside
                and left.is_numeric
                and right.is_numeric
                and abs(centre(phrase) - x) < phrase.size
            ):
                return [(range(at, at + 2), -0.5)]
        return []

    def _limits(self, phrase: Phrase, nearest: int) -> tuple[int, int]:
        """How far a span may reach: to a vertical rule, or to a column that has no lower header."""
        left = max((x for x in self.walls if x < phrase.x0 + 1), default=float("-inf"))
        right = min((x for x in self.walls if x > phrase.x1 - 1), default=float("inf"))
        low = high = nearest
        while low > 0 and self.under[low - 1] and centre(self.columns[low - 1]) > left:
            low -= 1
        while (
            high + 1 < len(self.columns) and self.under[high + 1] and centre(self.columns[high + 1]) < right
        ):
            high += 1
        return low, high

    def _ruled(self, phrase: Phrase) -> range | None:
        """The columns over a short rule under the phrase, if the phrase is set as that rule's."""
        for rule in self.underlines:
            covered = [at for at, column in enumerate(self.columns) if rule.x0 < centre(column) < rule.x1]
            is_its = (
                abs(centre(rule) - centre(phrase)) < 1.5 * phrase.size
                or abs(rule.x0 - phrase.x0) < phrase.size
            )
            if is_its and covered and covered[0] > 0 and overlap(rule, phrase) > 0.6 * width(phrase):
                return range(covered[0], covered[-1] + 1)
        return None

    def _cost(self, phrase: Phrase, span: range, touched: list[int]) -> float:
        left, right = self.extents[span[0]].x0, self.extents[span[-1]].x1
        off_centre = abs((left + right) / 2 - centre(phrase)) / phrase.size
        # A header that is wider than its columns stretches the last one, and so starts where the first does.
        off_left = abs(left - phrase.x0) / phrase.size * 3
        if phrase.x1 < right:
            off_left += 0.4 if abs(left - phrase.x0) < 0.3 else 3.0
        cost = min(off_centre * 1.5, off_left) + 2 * sum(at not in span for at in touched)
        lower = [self.under[at] for at in span]
        for at, beyond in ((span[0], span[0] - 1), (span[-1], span[-1] + 1)):
            if 0 <= beyond < len(self.under) and self.under[beyond] is self.under[at]:
                cost += 5  # it would cut a lower header in two
        repeats = Counter(head.bare for head in set(lower) if head)
        cost += _REPEATED_LEAF * min(2, sum(count - 1 for count in repeats.values()))
        cost += 2 * sum(not self.columns[at].is_numeric for at in span) * (len(span) > 1)
        if len(span) > 1 and len(touched) == 1 and self._wraps(phrase, touched[0]):
            cost += _UNCOVERED * len(span)
        return cost

    def _wraps(self, phrase: Phrase, at: int) -> bool:
        """Whether the phrase reads as the first line of the header under it: `Train` over `time`."""
        head = self.under[at]
        if head is None or sum(other is not None and other.bare == head.bare for other in self.under) > 1:
            return False
        others = [other.bare for other in self.under if other and other is not head]
        odd = bool(re.match(r"[a-z(]", head.bare)) and 2 * sum(text[:1].islower() for text in others) < len(
            others
        )
        return odd or phrase.bare.endswith("-") or phrase.bare == "#"
