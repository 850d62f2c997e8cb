"""Works out which columns each header stands over."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.grid.columns import GridColumn, borders
from metalead_kg.read.pdf.grid.marks import header_text
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed, joined
from metalead_kg.read.pdf.grid.tight import split_at, split_header, split_upper_header
from metalead_kg.read.pdf.page.boxes import Bounded, around, centre, overlap, width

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
        walls = [rule.x0 for rule in down if rule.y0 < line.y < rule.y1]
        groups = _groups(levels, columns, extents)
        phrases: list[Phrase] = []
        for phrase in (part for whole in line.phrases for part in split_at(whole, walls)):
            if any(head and overlap(head, phrase) > 0 for level in levels for head in level):
                phrases += split_upper_header(phrase, columns, groups)
            else:
                phrases += split_header(
                    phrase, columns, may_span=_may_span(phrase, lines[: index + 1], columns)
                )
        floor = next((o.y for o in lines[index + 1 :] if o.y - line.y > 0.8 * phrases[0].size), line.y)
        underlines = [rule for rule in across if line.y < rule.y0 < floor]
        level = _Spans(phrases, columns, extents, levels, underlines, walls).best()
        for at, head in enumerate(level):
            if head and level.count(head) == 1 and not any(lower[at] for lower in levels):
                extents[at] = Box(min(extents[at].x0, head.x0), 0, max(extents[at].x1, head.x1), 0)
        levels.insert(0, level)
    return levels


def _may_span(phrase: Phrase, lines: list[Printed], columns: list[GridColumn]) -> bool:
    """Whether it is under headers of single columns, and the column next to it has nothing on its line."""
    touched = [at for at, column in enumerate(columns) if overlap(column, phrase) > 0]
    if len(lines) < 2 or sum(overlap(other, phrase) > 0 for other in lines[-2].phrases) < 2 or not touched:
        return False
    beside = [column for at, column in enumerate(columns) if at in (touched[0] - 1, touched[-1] + 1)]
    return any(c.is_numeric and not any(overlap(p, c) > 0 for p in lines[-1].phrases) for c in beside)


def header_path(levels: list[Level], column: int, notes: Container[str]) -> tuple[str, ...]:
    """The headers over a column, with the lines of a wrapped header made one."""
    path: list[str] = []
    previous: list[bool] = []
    for level in levels:
        if (phrase := level[column]) is None:
            continue
        span, text = [other is phrase for other in level], header_text(phrase, notes)
        if span == previous and re.search(r"[a-z]-$", path[-1]) and text[:1].islower():
            path[-1] = path[-1][:-1] + text
        elif span == previous and path[-1].endswith("-"):
            path[-1] += text
        elif text:
            path.append(text)
        previous = span if path else []
    return tuple(path)


def _names_below(levels: list[Level], count: int) -> list[str]:
    """For each column, the header that the next line stands over, with the rest of it if it is wrapped."""
    names = []
    for at in range(count):
        heads = [(head, level.count(head)) for level in levels if (head := level[at])]
        names.append(" ".join(head.text for head, span in heads if span == heads[0][1]))
    return names


def _groups(levels: list[Level], columns: list[GridColumn], extents: list[Box]) -> list[Bounded]:
    """The runs of columns whose headers repeat, as in `Dev Test Dev Test`."""
    names = _names_below(levels, len(columns))
    groups: list[list[int]] = []
    for at in (at for at, name in enumerate(names) if names.count(name) > 1 and name):
        if groups and groups[-1][-1] == at - 1 and all(names[other] != names[at] for other in groups[-1]):
            groups[-1].append(at)
        else:
            groups.append([at])
    return [around(extents[at] for at in group) for group in groups if len(group) > 1]


def _is_below(head: Phrase, phrase: Phrase) -> bool:
    """A header that is centred on two lines stands beside the lower one, not over it."""
    return head.y0 > phrase.y1 - 0.25 * phrase.size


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
        self.names = _names_below(below, len(columns))
        self.wanted = [self._need(at) for at in range(len(columns))]

    def _need(self, at: int) -> float:
        """The cost of leaving a column with no header from this line."""
        head = self.under[at]
        if head is None or not self.columns[at].is_numeric:
            return 0.0
        lowest = max(other.y1 for level in self.below for other in level if other)
        foot = max(own.y1 for level in self.below if (own := level[at]))
        is_alone = all(level.count(level[at]) == 1 for level in self.below if level[at])
        is_single = all(level[at] is None or level[at] is head for level in self.below)
        is_raised = (is_alone or is_single) and foot < lowest - 0.3 * head.size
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
        if boxed := self._boxed(phrase):
            return [(boxed, 0.0), (range(nearest, nearest + 1), 20.0)]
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

    def _boxed(self, phrase: Phrase) -> range | None:
        """The columns between two vertical rules, if the phrase stands alone in the middle of them."""
        left, right = self._walls_around(phrase)
        if not abs((left + right) / 2 - centre(phrase)) < 0.5 * phrase.size or phrase.is_turned:
            return None
        inside = [at for at, column in enumerate(self.columns) if left < centre(column) < right]
        is_alone = sum(left < centre(other) < right for other in self.phrases) == 1
        beside = [head for at in inside if (head := self.under[at]) and not _is_below(head, phrase)]
        return range(inside[0], inside[-1] + 1) if inside and inside[0] and is_alone and not beside else None

    def _walls_around(self, phrase: Phrase) -> tuple[float, float]:
        return (
            max((x for x in self.walls if x < phrase.x0 + 1), default=float("-inf")),
            min((x for x in self.walls if x > phrase.x1 - 1), default=float("inf")),
        )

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
        """How far a span may reach: to a vertical rule, or to a column that has no header lower than it."""
        left, right = self._walls_around(phrase)
        low = high = nearest
        is_under = [head is not None and _is_below(head, phrase) for head in self.under]
        while low > 0 and is_under[low - 1] and centre(self.columns[low - 1]) > left:
            low -= 1
        while high + 1 < len(self.columns) and is_under[high + 1] and centre(self.columns[high + 1]) < right:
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
        for at, beyond in ((span[0], span[0] - 1), (span[-1], span[-1] + 1)):
            if 0 <= beyond < len(self.under) and self.under[beyond] is self.under[at]:
                cost += 5  # it would cut a lower header in two
        repeats = Counter({self.under[at]: self.names[at] for at in span if self.under[at]}.values())
        cost += _REPEATED_LEAF * min(2, sum(count - 1 for count in repeats.values()))
        cost += 2 * sum(not self.columns[at].is_numeric for at in span) * (len(span) > 1)
        if len(span) > 1 and len(touched) == 1 and self._wraps(phrase, touched[0]):
            cost += _UNCOVERED * len(span)
        return cost

    def _wraps(self, phrase: Phrase, at: int) -> bool:
        """Whether the phrase reads as the first line of the header under it: `Train` over `time`."""
        head = self.under[at]
        if phrase.bare.endswith("-"):
            return True
        if head is None or sum(other is not None and other.bare == head.bare for other in self.under) > 1:
            return False
        others = [other.bare for other in self.under if other and other is not head]
        odd = bool(re.match(r"[a-z(]", head.bare)) and 2 * sum(text[:1].islower() for text in others) < len(
            others
        )
        return odd or phrase.bare == "#"
