"""Splits the area of one caption into its sub-tables, each with its sub-caption."""

import re
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.floats.captions import SUBCAPTION
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed, joined, read_lines, stacked
from metalead_kg.read.pdf.page.boxes import (
    Boxed,
    around,
    centre,
    holds,
    middle,
    overlap,
    vertical_overlap,
    width,
)
from metalead_kg.read.pdf.page.words import Word


@dataclass(frozen=True, slots=True)
class Panel:
    words: list[Word]
    across: list[Box]
    down: list[Box]
    subcaption: str = ""

    def within(self, box: Box) -> "Panel":
        words = [word for word in self.words if holds(box, word)]
        return replace(self, words=words, across=[rule for rule in self.across if holds(box, rule)])


def split_panels(whole: Panel) -> list[Panel]:
    if not whole.words:
        return []
    if titles := _titles(whole):
        titled = {word for title in titles for word in title.words}
        rest = replace(whole, words=[word for word in whole.words if word not in titled])
        if panels := _by_titles(rest, titles, above=_stand_above(titles, rest)):
            return sorted(panels, key=lambda panel: panel.subcaption.lstrip("(")[:7])
    return _by_frames(whole)


def _titles(whole: Panel) -> list[Phrase]:
    """Two or more sub-captions. Rows that are labelled `(a)`, `(b)`… are not."""
    if sum(bool(SUBCAPTION.match(f"{word.text} x")) or word.text == "Panel" for word in whole.words) < 2:
        return []
    lines = read_lines(whole.words, whole.down)
    openers = [(p, line) for line in lines for p in line.phrases if SUBCAPTION.match(p.text)]
    labels_rows = all(any(o.parsed and o.x0 > p.x1 for o in line.phrases) for p, line in openers)
    crowded = any(
        overlap(a, b) > 0 and vertical_overlap(a, b) > -2 * a.size
        for (a, _), (b, _) in combinations(openers, 2)
    )
    if len(openers) < 2 or labels_rows or crowded:
        return []
    return [_whole_title(phrase, lines[lines.index(line) :], whole.across) for phrase, line in openers]


def _whole_title(title: Phrase, lines: list[Printed], across: list[Box]) -> Phrase:
    for phrase in lines[0].phrases:
        if 0 < phrase.x0 - title.x1 < 1.3 * title.size and not SUBCAPTION.match(phrase.text):
            title = joined([title, phrase])
    for line in lines[1:]:
        under = [phrase for phrase in line.phrases if stacked(title, phrase)]
        if not under:
            continue
        rest = joined(under)
        is_text = sum(map(width, under)) > 0.85 * width(rest) and width(rest) < width(title) + 2 * title.size
        # A tight header fills its line as text does, but each of its cells starts with a capital.
        is_header = len(rest.words) > 2 and all(p.text[0].isupper() for p in under) and rest.text[-1] != "."
        is_text = is_text and not (is_header and (len(under) > 1 or not re.search(r" [a-z]", rest.text)))
        is_ruled = any(middle(title) < rule.y0 < line.y and overlap(rule, rest) > 0 for rule in across)
        if not is_text or is_ruled or len(title.words) < 5:
            break
        title = joined([title, rest])
    return title


def _stand_above(titles: list[Phrase], rest: Panel) -> bool:
    first = min(titles, key=middle)
    return not any(word.y1 < first.y0 + 2 and overlap(word, first) > -20 for word in rest.words)


def _by_titles(panel: Panel, titles: list[Phrase], *, above: bool) -> list[Panel]:
    """Cuts again and again, where a title leads; empty if the titles are not those of whole tables."""
    if not panel.words:
        return []
    if len(titles) == 1:
        beyond = [w for w in panel.words if (middle(w) < titles[0].y0 if above else middle(w) > titles[0].y1)]
        return (
            []
            if any(overlap(w, titles[0]) > -20 for w in beyond)
            else [replace(panel, subcaption=titles[0].text)]
        )
    things: list[Boxed] = [*panel.words, *panel.across, *titles]
    box = around(things)
    box = Box(box.x0 - 1, box.y0 - 1, box.x1 + 1, box.y1 + 1)
    if (x := _channel(things, titles)) is not None:
        halves = box._replace(x1=x), box._replace(x0=x)
    else:
        ordered = sorted(titles, key=middle)
        pairs = [(a, b) for a, b in pairwise(ordered) if vertical_overlap(a, b) < 0]
        if not pairs:
            return []
        upper, lower = min(pairs, key=lambda pair: vertical_overlap(*pair))
        y = lower.y0 if above else upper.y1
        halves = box._replace(y1=y), box._replace(y0=y)
    parts = [_by_titles(panel.within(h), [t for t in titles if holds(h, t)], above=above) for h in halves]
    return parts[0] + parts[1] if all(parts) else []


def _channel(things: list[Boxed], titles: list[Phrase]) -> float | None:
    """The empty vertical strip between two titles that leaves each most nearly centred on its table."""
    ordered = sorted(things, key=lambda thing: thing.x0)
    left, right = ordered[0].x0, max(thing.x1 for thing in things)
    first, last = min(titles, key=centre), max(titles, key=centre)
    gaps, reach = [], ordered[0].x1
    for thing in ordered:
        if thing.x0 > reach and centre(first) < reach < centre(last):
            off = abs((left + reach) / 2 - centre(first)) + abs((thing.x0 + right) / 2 - centre(last))
            gaps.append((thing.x0 - reach - off / 2, (reach + thing.x0) / 2))
        reach = max(reach, thing.x1)
    return max(gaps)[1] if gaps else None


def _by_frames(whole: Panel) -> list[Panel]:
    frames = _frames(whole)
    if len(frames) < 2:
        frames = _strips(whole)
    # Short rules under headers can look like frames, but they leave the labels outside.
    if len(frames) < 2 or sum(all(overlap(frame, word) <= 0 for frame in frames) for word in whole.words) > 2:
        return [whole]
    panels = [
        Panel([], [rule for rule in whole.across if holds(frame, rule, 1)], whole.down) for frame in frames
    ]
    for word in whole.words:
        distances = [max(0, -vertical_overlap(f, word)) + 20 * max(0, -overlap(f, word)) for f in frames]
        panels[distances.index(min(distances))].words.append(word)
    return panels


def _strips(whole: Panel) -> list[Box]:
    """Tables side by side that have one rule each: no rule crosses between them, and each has its labels."""
    box = around(whole.words)
    strips: list[Box] = []
    for rule in sorted(whole.across):
        if strips and rule.x0 < strips[-1].x1:
            strips[-1] = strips[-1]._replace(x1=max(strips[-1].x1, rule.x1))
        else:
            strips.append(Box(rule.x0, box.y0, rule.x1, box.y1))
    return strips if len(strips) > 1 and all(_has_rows(whole.within(strip)) for strip in strips) else []


def _has_rows(panel: Panel) -> bool:
    lines = read_lines(panel.words, panel.down)
    return sum(not line.phrases[0].is_value and line.phrases[-1].has_decimals for line in lines) > 1


def _frames(whole: Panel) -> list[Box]:
    """The boxes that runs of equal rules enclose, in reading order, with those that touch made one."""
    runs: list[list[Box]] = []
    for rule in whole.across:
        if run := next((r for r in runs if abs(r[0].x0 - rule.x0) + abs(r[0].x1 - rule.x1) < 5), None):
            run.append(rule)
        else:
            runs.append([rule])
    frames: list[Box] = []
    for box in sorted((around(run) for run in runs if run[-1].y0 - run[0].y0 > 8), key=width, reverse=True):
        touching = [
            frame for frame in frames if overlap(frame, box) > 2 and vertical_overlap(frame, box) > -3
        ]
        frames = [*(frame for frame in frames if frame not in touching), around([box, *touching])]
    frames = [f for f in frames if len({round(w.base / 4) for w in whole.words if holds(f, w)}) > 1]
    return sorted(frames, key=lambda f: (min(o.y0 for o in frames if vertical_overlap(o, f) > 0), f.x0, f.y0))
