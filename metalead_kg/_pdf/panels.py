"""Splits the area of one caption into its sub-tables, each with its sub-caption."""

from dataclasses import dataclass, field

from metalead_kg._pdf.boxes import around, centre, holds, middle, overlap, vertical_overlap, width
from metalead_kg._pdf.model import Box
from metalead_kg._pdf.phrases import Phrase, read_lines, stacked
from metalead_kg._pdf.regions import SUBCAPTION
from metalead_kg._pdf.words import Word


@dataclass(slots=True)
class Panel:
    words: list[Word]
    across: list[Box]
    down: list[Box]
    subcaption: str = ""


@dataclass(slots=True)
class _Title:
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return around(self.phrases)


def split_panels(whole: Panel) -> list[Panel]:
    frames = _frames(whole)
    if len(frames) < 2:
        return [whole]
    titles = _titles([word for word in whole.words if not any(holds(frame, word) for frame in frames)])
    titled = {word for title in titles for phrase in title.phrases for word in phrase.words}
    words = [word for word in whole.words if word not in titled]
    # Short rules under headers can look like frames, but they leave the labels outside.
    if sum(not any(overlap(frame, word) > 0 for frame in frames) for word in words) > 2:
        return [whole]
    panels = [
        Panel([], [rule for rule in whole.across if holds(frame, rule, 1)], whole.down) for frame in frames
    ]
    for word in words:
        panels[_nearest(frames, around([word]))].words.append(word)
    above = any(title.box.y1 < frames[0].y0 + 2 for title in titles)
    for title in titles:
        box = title.box
        on_its_side = [frame for frame in frames if (middle(frame) > middle(box)) == above] or frames
        panel = panels[frames.index(on_its_side[_nearest(on_its_side, box)])]
        panel.subcaption = " ".join(phrase.text for phrase in title.phrases)
    return panels


def _nearest(frames: list[Box], box: Box) -> int:
    def distance(index: int) -> float:
        frame = frames[index]
        return max(0, -vertical_overlap(frame, box)) + 20 * max(
            0, frame.x0 - centre(box), centre(box) - frame.x1
        )

    return min(range(len(frames)), key=distance)


def _frames(whole: Panel) -> list[Box]:
    """The boxes that runs of equal rules enclose, in reading order, with those that touch made one."""
    runs: list[list[Box]] = []
    for rule in whole.across:
        run = next((r for r in reversed(runs) if abs(r[-1].x0 - rule.x0) + abs(r[-1].x1 - rule.x1) < 5), None)
        if run and not _parts_tables(run[-1], rule, whole.words):
            run.append(rule)
        else:
            runs.append([rule])
    frames: list[Box] = []
    for box in sorted((around(run) for run in runs if run[-1].y0 - run[0].y0 > 8), key=width, reverse=True):
        touching = [
            frame for frame in frames if overlap(frame, box) > 2 and vertical_overlap(frame, box) > -3
        ]
        frames = [*(frame for frame in frames if frame not in touching), around([box, *touching])]
    frames = [
        frame for frame in frames if len({round(w.base / 4) for w in whole.words if holds(frame, w)}) > 1
    ]
    return sorted(frames, key=lambda f: (min(o.y0 for o in frames if vertical_overlap(o, f) > 0), f.x0, f.y0))


def _parts_tables(upper: Box, lower: Box, words: list[Word]) -> bool:
    """Whether the band between two equal rules is a sub-caption set between two tables."""
    between = [word for word in words if upper.y0 < middle(word) < lower.y0 and overlap(word, upper) > 0]
    if not between or len(between) > 60:
        return False
    box = around(between)
    first = min(between, key=lambda word: (round(word.base / 4), word.x0))
    if not SUBCAPTION.match(f"{first.text} x") or (box.y0 - upper.y0) + (lower.y0 - box.y1) < 11:
        return False
    return all(len(line.phrases) <= 2 and not line.phrases[-1].is_value for line in read_lines(between, []))


def _titles(outside: list[Word]) -> list[_Title]:
    titles: list[_Title] = []
    for phrase in (phrase for line in read_lines(outside, []) for phrase in line.phrases):
        if SUBCAPTION.match(phrase.text):
            titles.append(_Title([phrase]))
        elif title := next((title for title in titles if _continues(title.phrases[-1], phrase)), None):
            title.phrases.append(phrase)
    return titles


def _continues(last: Phrase, phrase: Phrase) -> bool:
    return stacked(last, phrase) or (
        vertical_overlap(last, phrase) > 2 and overlap(last, phrase) > -1.5 * last.size
    )
