"""Turns the lines of a table's body into rows: wrapped labels, multirow labels and section titles."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from metalead_kg._pdf.boxes import around, centre, middle, overlap, width
from metalead_kg._pdf.columns import Column, column_of, find_columns
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.phrases import Phrase, Printed, joined, stacked
from metalead_kg._pdf.runs import Run, is_deviation, values_of

_SQUEEZED = 0.85
"""Lines closer than this many ems share a row."""


@dataclass(slots=True, eq=False)
class Entry:
    """A row of data, or a section's title."""

    y: float
    cells: dict[int, Phrase] = field(default_factory=dict)
    inherited: set[int] = field(default_factory=set)
    title: str = ""

    def put(self, column: int, phrase: Phrase) -> None:
        both = [self.cells[column], phrase] if column in self.cells else [phrase]
        if len(both) == 2 and phrase.y1 < both[0].y1 - 2:
            both.reverse()
        self.cells[column] = joined(both)


class Body:
    def __init__(self, run: Run, turned: list[Phrase], across: list[Box]) -> None:
        self._across = across
        lines = _data_lines(run.body)
        strays = [line for line in run.body if line not in lines]
        self.columns = find_columns(lines, run.header)
        self._rows = [Entry(line.y) for line in lines]
        self._titles: list[Entry] = []
        loose = [phrase for line in strays if self._is_squeezed(line) for phrase in line.phrases] + turned
        self._add_columns(loose)
        for row, line in zip(self._rows, lines, strict=True):
            for phrase in line.phrases:
                row.put(column_of(phrase, self.columns), phrase)
        for line in strays:
            if not self._is_squeezed(line):
                loose += self._place(line, strays, loose)
        for index in range(len(self.columns)):
            self._resolve(index, [phrase for phrase in loose if column_of(phrase, self.columns) == index])

    @property
    def entries(self) -> list[Entry]:
        return sorted(self._rows + self._titles, key=lambda entry: entry.y)

    def _is_squeezed(self, line: Printed) -> bool:
        return any(abs(row.y - line.y) < _SQUEEZED * line.phrases[0].size for row in self._rows)

    def _add_columns(self, loose: list[Phrase]) -> None:
        """A column of multirow labels may have nothing on the line of any row."""
        own: list[Column] = []
        for phrase in loose:
            if any(overlap(column, phrase) > 0.3 for column in self.columns):
                continue
            near = -0.5 * phrase.size if phrase.is_turned else 0
            if column := next((column for column in own if overlap(column, phrase) > near), None):
                column.absorb(Column(phrase.x0, phrase.x1, [phrase]))
            else:
                own.append(Column(phrase.x0, phrase.x1, [phrase]))
        self.columns = sorted(self.columns + own, key=lambda column: column.x0)

    def _block(self, y: float, x: float) -> int:
        return sum(rule.y0 < y and rule.x0 < x < rule.x1 for rule in self._across)

    def _place(self, line: Printed, strays: list[Printed], loose: list[Phrase]) -> list[Phrase]:
        """Places a line that holds no data; returns the phrases that turn out to be multirow labels."""
        first = line.phrases[0]
        x = centre(first)
        mates = [row for row in self._rows if self._block(row.y, x) == self._block(line.y, x)]
        before = [row for row in mates if row.y < line.y]
        if is_deviation(line):
            before = [row for row in self._rows if row.y < line.y]
        elif (
            any(
                stacked(first, other) and first.x1 < other.x1 + 3 * first.size and not self._is_filled(other)
                for other in loose
            )
            and mates
        ):
            return line.phrases
        owner = self._wrapped_into(line, mates, before, strays)
        if owner:
            for phrase in line.phrases:
                owner.put(column_of(phrase, self.columns), phrase)
        elif self._titles and self._continues_title(line):
            self._titles[-1].title += f" {line.text}"
        else:
            self._titles.append(Entry(line.y, title=line.text))
        return []

    def _is_filled(self, phrase: Phrase) -> bool:
        index = column_of(phrase, self.columns)
        return sum(index not in row.cells for row in self._rows) < 2

    def _continues_title(self, line: Printed) -> bool:
        last = self._titles[-1]
        return (
            not any(last.y < row.y < line.y for row in self._rows)
            and line.y - last.y < 2.5 * line.phrases[0].size
        )

    def _wrapped_into(
        self, line: Printed, mates: list[Entry], before: list[Entry], strays: list[Printed]
    ) -> Entry | None:
        """The row whose label runs on into this line, if it is not a section's title."""
        if is_deviation(line):
            return before[-1] if before else None
        first = line.phrases[0]
        numeric = [column for column in self.columns[1:] if column.is_numeric]
        if not mates or any(overlap(column, phrase) > 0 for column in numeric for phrase in line.phrases):
            return None
        index = column_of(first, self.columns)
        after = [row for row in mates if row.y > line.y]
        if not after:
            return before[-1]
        lower = after[0].cells.get(index)
        if len(mates) == 1 and any(
            0 < other.y - mates[0].y < 1.4 * first.size
            and self._block(other.y, centre(first)) == self._block(line.y, centre(first))
            for other in strays
        ):
            return mates[0]
        if (
            lower
            and stacked(first, lower)
            and (_is_open(first.text) or re.match(r"\(.*(19|20)\d\d", lower.text))
        ):
            return after[0]
        upper = before[-1].cells.get(index) if before else None
        if (
            upper
            and stacked(upper, first)
            and not first.bold
            and (_is_open(upper.text) or re.match(r"[(\[+&]|et al", first.text))
        ):
            return before[-1]
        if (
            upper
            and stacked(upper, first)
            and first.text[0].islower()
            and width(upper) > 0.7 * width(self.columns[index])
        ):
            return before[-1]
        return None

    def _resolve(self, index: int, loose: list[Phrase]) -> None:
        """Gives the rows what is printed between them, and once for several of them, in one column."""
        blank = [row for row in self._rows if index not in row.cells]
        is_numeric = self.columns[index].is_numeric and index > 0
        if is_numeric or not blank:
            for phrase in loose:
                min(self._rows, key=lambda row: abs(row.y - middle(phrase))).put(index, phrase)
            return
        if not loose and not self._inherits(index):
            return
        x = centre(self.columns[index])
        cuts = sorted(
            [rule.y0 for rule in self._across if rule.x0 < x < rule.x1] + [title.y for title in self._titles]
        )
        blocks: dict[int, list[Entry]] = {}
        for row in self._rows:
            blocks.setdefault(bisect(cuts, row.y), []).append(row)
        centred = bool(loose) or any(
            index not in rows[0].cells and any(index in row.cells for row in rows) for rows in blocks.values()
        )
        for rows in blocks.values():
            own = [p for p in loose if min(self._rows, key=lambda row: abs(row.y - middle(p))) in rows]
            _spread(rows, index, _labels(rows, index, own), centred)

    def _inherits(self, index: int) -> bool:
        """A blank repeats the label above only in a column that groups what stands to its right."""
        filled = [row.cells[index] for row in self._rows if index in row.cells]
        if index == 0:
            return True
        fuller = [
            at
            for at, column in enumerate(self.columns)
            if at > index
            and not column.is_numeric
            and sum(at in row.cells for row in self._rows) > len(filled)
        ]
        return bool(fuller) and any(len(phrase.text) > 1 for phrase in filled)


def _is_open(text: str) -> bool:
    return text.count("(") > text.count(")") or text.endswith(("+", "-", ",", "&", "/", " and", " with"))


def _data_lines(lines: list[Printed]) -> list[Printed]:
    """The lines that are rows: they hold data, and are not squeezed in beside a fuller line."""
    valued = [line for line in lines if values_of(line) and not is_deviation(line)]
    if not valued:
        valued = [line for line in lines if len(line.phrases) > 1] or lines
    else:
        # A row may hold words where the others hold numbers: `failed`, or ticks.
        reach = around(value for line in valued for value in values_of(line))
        wordy = [
            line
            for line in lines
            if len(line.phrases) > 1
            and line.phrases[0].x1 < reach.x0
            and overlap(line.phrases[-1], reach) > 0
        ]
        valued = [line for line in lines if line in valued or (line in wordy and len(line.phrases) > 2)]
    kept: list[Printed] = []
    for line in sorted(valued, key=lambda line: -len(line.phrases)):
        if not any(
            abs(line.y - other.y) < _SQUEEZED * line.phrases[0].size and not _collide(line, other)
            for other in kept
        ):
            kept.append(line)
    return sorted(kept, key=lambda line: line.y)


def _collide(a: Printed, b: Printed) -> bool:
    return any(overlap(p, q) > 0 for p in values_of(a) for q in values_of(b))


def _labels(rows: list[Entry], index: int, loose: list[Phrase]) -> list[Phrase]:
    """The labels of a block, top to bottom, with the lines of a wrapped one joined."""
    on_rows = [row.cells[index] for row in rows if index in row.cells]
    phrases = sorted(
        on_rows + loose,
        key=lambda p: (
            (p.x0 * p.words[0].slant, middle(p))
            if len(on_rows) == 0 and all(q.is_turned for q in loose) and _one_band(loose)
            else (0, middle(p))
        ),
    )
    stacks: list[list[Phrase]] = []
    for phrase in phrases:
        last = stacks[-1][-1] if stacks else None
        if (
            last
            and stacked(last, phrase)
            and ((last in loose and phrase in loose) or _is_wrapped(last, phrase))
        ):
            stacks[-1].append(phrase)
        else:
            stacks.append([phrase])
    if len(on_rows) > 1 and not loose and _is_centred_run(rows, index):
        stacks = [on_rows]
    return [joined(stack) for stack in stacks]


def _one_band(phrases: list[Phrase]) -> bool:
    return max(phrase.y0 for phrase in phrases) < min(phrase.y1 for phrase in phrases)


def _is_wrapped(upper: Phrase, lower: Phrase) -> bool:
    return _is_open(upper.text) or (lower.text.startswith("(") and not upper.text.startswith("("))


def _is_centred_run(rows: list[Entry], index: int) -> bool:
    """Whether the labels are the lines of one, set in the middle of the block."""
    pattern = "".join("x" if index in row.cells else "." for row in rows)
    match = re.fullmatch(r"(\.+)x{2,3}(\.+)", pattern)
    return match is not None and abs(len(match[1]) - len(match[2])) <= 1


def _spread(rows: list[Entry], index: int, labels: list[Phrase], centred: bool) -> None:
    """Gives each label the rows that it is centred on, or else those from its own down to the next."""
    start = 0
    for number, label in enumerate(labels):
        following = labels[number + 1] if number + 1 < len(labels) else None
        ends = [
            end for end in range(start, len(rows)) if following is None or rows[end].y < middle(following) - 1
        ]
        if not ends:
            continue
        end = ends[-1]
        if centred and following:
            reach = [e for e in ends if rows[e].y > middle(label) - 2] or ends
            end = min(reach, key=lambda e: abs((rows[start].y + rows[e].y) / 2 - middle(label)))
        for row in rows[start : end + 1]:
            row.cells[index] = label
            if end > start and not (abs(row.y - middle(label)) < 2 and not centred):
                row.inherited.add(index)
        start = end + 1
