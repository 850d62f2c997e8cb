"""Groups a table's words into printed lines, and each line into phrases: the pieces that become cells."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import around, middle, overlap, vertical_overlap
from metalead_kg.read.pdf.page.glyphs import clean
from metalead_kg.read.pdf.page.numbers import MARKS, SIZE_UNITS, Parsed, is_blank, parse_numbers
from metalead_kg.read.pdf.page.words import Script, Word

_SPACE = 0.13
_SCRIPT_SPACE = 0.19
"""An italic letter leaves a gap before its script."""
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RAISED_LETTERS = dict(zip("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ", strict=True))
_SECOND_LINE = re.compile(
    r"[(\[]? ?± ?[\d.]+%?[)\]]?|\([-+↑↓]? ?\d*\.\d+%?\)|\(?[A-Z][^()]*[ (](19|20)\d\d[a-z]?\)"
)
_SCORE = re.compile(r"\d+\.\d+")
_DECIMAL = re.compile(r"[-+±(↑↓ ]*\d*\.\d+[%) ]*")


@dataclass(slots=True, eq=False)
class Phrase:
    words: list[Word]
    x0: float = field(init=False)
    y0: float = field(init=False)
    x1: float = field(init=False)
    y1: float = field(init=False)
    text: str = field(init=False)
    """With its superscripts."""
    bare: str = field(init=False)
    """Without them."""
    marks: str = field(init=False)
    parsed: Parsed | None = field(init=False)
    size: float = field(init=False)
    is_value: bool = field(init=False)
    """A number, or a dash in its place."""
    has_decimals: bool = field(init=False)
    """Of a score: those of a size, as in `1.3B`, don't count."""

    def __post_init__(self) -> None:
        self.x0, self.y0, self.x1, self.y1 = around(self.words)
        text = bare = bold = marks = ""
        for script, piece, is_bold in _pieces(self.words):
            if script is Script.SUPER and not (_DECIMAL.fullmatch(piece) and bare[-1:].isdigit()):
                text += _RAISED_LETTERS.get(piece) or piece.translate(_RAISED_DIGITS)
                if re.search(r"[×·] ?10$", bare):
                    bare += piece.translate(_RAISED_DIGITS)
                else:
                    marks += piece.strip()
                continue
            text += piece
            if script is not Script.NONE and re.fullmatch(r"[\d.%]+\*?", bare.rpartition(" ")[2]):
                piece = _beside_number(piece.strip())
            bare += piece
            bold += ("b" if is_bold else " ") * len(piece)
        bare = clean(bare)
        self.text, self.bare = clean(text).strip(), bare.strip()
        self.parsed = parse_numbers(bare, bold)
        self.size = max([word.size for word in self.words])
        self.is_value = self.parsed is not None or self.is_blank
        self.has_decimals = self.parsed is not None and any(
            "." in number.text and number.unit not in SIZE_UNITS for number in self.parsed.numbers
        )
        self.marks = marks + (
            self.parsed.marks if self.parsed else "".join(c for c in self.bare if c in MARKS[:-2])
        )

    @property
    def bold(self) -> bool:
        inked = [w for w in self.words if w.script is Script.NONE and any(map(str.isalnum, w.text))]
        if self.parsed:
            return any(number.bold for number in self.parsed.numbers)
        return bool(inked) and all(word.bold for word in inked)

    @property
    def style(self) -> tuple[bool, bool]:
        longest = max(self.words, key=lambda word: len(word.text))
        return longest.bold, longest.italic

    @property
    def is_blank(self) -> bool:
        return is_blank(self.bare)

    @property
    def is_size(self) -> bool:
        return self.parsed is not None and self.parsed.numbers[0].unit in SIZE_UNITS

    @property
    def is_turned(self) -> bool:
        return bool(self.words[0].slant)


@dataclass(slots=True, eq=False)
class Printed:
    """A printed line of a table."""

    phrases: list[Phrase]
    y: float
    """The height of its middle."""

    @property
    def size(self) -> float:
        return self.phrases[0].size

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def _beside_number(script: str) -> str:
    """A small number set beside a score is its deviation, unless it has a sign or brackets."""
    if re.fullmatch(r"\d*\.?\d+", script):
        return f" ±{script}"
    return f" {script}" if re.search(r"\d", script) else ""


def _pieces(words: list[Word]) -> list[tuple[Script, str, bool]]:
    """The words with the spaces between them, and each script as one piece."""
    if len(words) == 1 and words[0].script is Script.NONE:
        return [(Script.NONE, words[0].text, words[0].bold)]
    spaced: list[tuple[Script, str, bool]] = []
    for before, word in zip([None, *words], words, strict=False):
        apart = before is not None and (
            word.x0 - before.x1 > (_SPACE if word.script is before.script else _SCRIPT_SPACE) * word.size
            or abs(word.base - before.base) > 0.6 * word.size
            or word.slant
        )
        if before and word.base > before.base + 0.6 * word.size and re.search(r"[a-z]-$", before.text):
            # A word that is broken over two lines.
            script, text, bold = spaced.pop()
            spaced.append((script, text[:-1] if word.text[0].islower() else text, bold))
            apart = False
        spaced.append((word.script, " " * bool(apart) + word.text, word.bold))
    pieces = []
    for script, run in groupby(spaced, key=lambda piece: piece[0]):
        if script is Script.NONE:
            pieces += list(run)
        else:
            pieces.append((script, clean("".join(text for _, text, _ in run)), False))
    return pieces


def joined(phrases: list[Phrase]) -> Phrase:
    """One phrase, with the words in reading order."""
    if len(phrases) == 1:
        return phrases[0]
    words = [word for phrase in phrases for word in phrase.words]
    if all(word.slant for word in words):
        return Phrase(sorted(words, key=lambda word: word.slant * word.x0))
    return Phrase([word for line in _by_baseline(words) for word in sorted(line, key=lambda word: word.x0)])


def _by_baseline(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.base):
        if lines and word.base - lines[-1][len(lines[-1]) // 2].base < 0.3 * word.size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def read_lines(words: list[Word], down: list[Box]) -> list[Printed]:
    """The upright words as lines, top to bottom."""
    lines = _by_baseline([word for word in words if not word.slant])
    return [Printed(_phrases(line, down), middle(line[len(line) // 2])) for line in lines]


def with_second_lines(lines: list[Printed]) -> list[Printed]:
    """Joins to a score what is printed under it in its cell: `(±0.1)`, `(+1.2)`, a citation."""
    result: list[Printed] = []
    for line in lines:
        for upper in reversed(result[-3:]):
            if pairs := _second_lines(upper, line):
                upper.phrases = [joined([p, pairs[p]]) if p in pairs else p for p in upper.phrases]
                y = (upper.y + line.y) / 2
                for between in [
                    other for other in result if abs(other.y - y) < 0.3 * line.size and other is not upper
                ]:
                    upper.phrases = sorted(upper.phrases + between.phrases, key=lambda phrase: phrase.x0)
                    upper.y = between.y
                    result.remove(between)
                line.phrases = [phrase for phrase in line.phrases if phrase not in pairs.values()]
                break
        if line.phrases:
            result.append(line)
    return sorted(result, key=lambda line: line.y)


def _second_lines(upper: Printed, lower: Printed) -> dict[Phrase, Phrase]:
    if lower.y - upper.y > 1.7 * upper.size:
        return {}
    scores = [phrase for phrase in upper.phrases if phrase.has_decimals]
    pairs = {score: tail for score in scores for tail in lower.phrases if overlap(score, tail) > 0}
    rest = [phrase for phrase in lower.phrases if phrase not in pairs.values()]
    if len(set(pairs.values())) < len(pairs) or not all(
        _SECOND_LINE.fullmatch(tail.bare) for tail in pairs.values()
    ):
        return {}
    is_row = any(not _SECOND_LINE.fullmatch(phrase.bare) for phrase in rest)
    return {} if is_row and not all("±" in tail.bare for tail in pairs.values()) else pairs


def read_turned(words: list[Word]) -> list[Phrase]:
    return [Phrase([word]) for word in words if word.slant]


def _phrases(words: list[Word], down: list[Box]) -> list[Phrase]:
    y = middle(words[0])
    walls = [rule.x0 for rule in down if rule.y0 < y < rule.y1]
    tokens: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.x0):
        if tokens and _touch(tokens[-1][-1], word, walls):
            tokens[-1].append(word)
        else:
            tokens.append([word])
    phrases: list[Phrase] = []
    for token in map(Phrase, tokens):
        if (
            phrases
            and not any(phrases[-1].x1 - 1 < x < token.x0 + 1 for x in walls)
            and _belong(phrases[-1], token)
        ):
            phrases[-1] = joined([phrases[-1], token])
        else:
            phrases.append(token)
    return phrases


def _touch(left: Word, right: Word, walls: list[float]) -> bool:
    """Whether two words are printed as one."""
    gap = (right.x0 - left.x1) / right.size
    if right.script is not Script.NONE:
        return gap < 0.45
    if gap >= _SPACE or (_SCORE.fullmatch(left.text) and _SCORE.fullmatch(right.text)):
        return False
    return gap < 0.03 or not any(left.x1 - 0.2 < x < right.x0 + 0.2 for x in walls)


def _belong(left: Phrase, right: Phrase) -> bool:
    """Whether two neighbours are one cell: a space apart, or tied by a slash or a plus-minus sign."""
    gap = (right.x0 - left.x1) / max(left.size, right.size)
    space = max(left.words[-1].space, right.words[0].space) / right.size
    if right.text[:1] == "±" or right.text[:2] == "(±" or left.text[-1:] == "±":
        return gap < 2.5 and (left.parsed is not None or gap < 0.62 or left.text[-1:] == "±")
    if (right.text[:1] == "/" and left.is_value) or (left.text[-1:] == "/" and len(left.text) > 1):
        return gap < 1.1
    if left.text[0] in "([" and left.text[-1] == ",":
        return gap < 0.62
    if left.parsed and right.parsed and _awaits_number(left, right):
        return gap < 1.1
    if left.is_value and right.is_value and right.text[:1] not in "([+↑↓":
        # Two numbers a space apart are two tight columns, unless they are `1 234`.
        is_sign = left.is_blank and right.parsed is not None and gap < 0.3
        return is_sign or (gap < 0.3 and not left.has_decimals and bool(re.fullmatch(r"\d{3}", right.bare)))
    if right.has_decimals and not left.is_value and right.text[:1] != "(":
        return gap < max(0.39, 1.1 * space) or (gap < 0.62 and left.text[-1:] in "=:.,")
    return gap < max(0.62, 1.15 * space)


def _awaits_number(left: Phrase, right: Phrase) -> bool:
    """The change beside a score: after its opening bracket and sign, or signed and in smaller type."""
    is_change = right.text[0] in "+-–↑↓" and right.size < 0.9 * left.size
    return is_change or bool(re.search(r"[(\[] ?[-+–↑↓]?$| \+$", left.text))


def stacked(upper: Phrase, lower: Phrase) -> bool:
    """Whether two phrases are set as consecutive lines of one cell."""
    if upper.is_turned and lower.is_turned:
        return overlap(upper, lower) > -0.5 * upper.size and vertical_overlap(upper, lower) > 0
    return overlap(upper, lower) > 0 and vertical_overlap(upper, lower) > -0.55 * upper.size
