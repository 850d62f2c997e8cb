"""Reads the numbers of a cell: `91.2 ± 0.1`, `44.1/21.3/40.9`, `28.4 (+1.2)`, `213M`."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from metalead_kg.model.document import Number

MARKS = "*†‡§¶⋆★♠♣♦♢♡♥◦•♯♮⋄◊△▽▲▼✝#\ufffd"
SCORE = re.compile(r"\d\d\.\d|\d\.\d\d")
"""Digits that are more likely a score than a version or a setting."""
SIZE_UNITS = frozenset("kKMBTb")
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+|,\d{1,2}(?![\d,])|(?<=^0),\d+)?|\.\d+)"
_UNIT = (
    r"(?:[kKMBGTmbxX×hsd](?! ?10)|[KMGT]i?B|[mµμn]s|mins?|secs?|hrs?|hours?|days?|mil|"
    r"bn|pt|pp|dB|fps|[eE][-+]?\d+|[×·] ?10-?[⁰¹²³⁴-⁹]+)"
)
_NUMBER = re.compile(
    rf"[~∼≈<>≤≥]? ?(?P<sign>[-+–↑↓⇑⇓] ?)?(?P<digits>{_DIGITS})"
    rf"(?: ?(?P<percent>%)| ?(?P<unit>{_UNIT})(?![A-Za-z]))?"
    r"(?P<arrow> ?[↑↓⇑⇓](?! ?[\d.]))?",
    re.ASCII,
)
_UNCERTAINTY = re.compile(rf"[(\[]? ?± ?(?P<digits>{_DIGITS}) ?(?P<percent>%)?(?: ?[)\]])?", re.ASCII)
_BLANK = re.compile(r"[-–—−_]+|n/?a|N/?A|n\.a\.|\?|OOM")
_NAMED = re.compile(r"(?<= )(?:[A-Z][A-Z\d@-]{1,7}|ppl|acc|bpc|mAP|mIoU)(?=$| ?[/(,])")
"""The metric after its score: `27.3 BLEU`."""
_CITATION = re.compile(r"\[\d{1,3}(?:, ?\d{1,3})*\]")
_STATISTIC = r"(?i:avg|mean|median|max|best)\b\.?"
_REMARK = re.compile(
    rf"\((?=[^()]*([A-Za-z]{{2}}|\w ?[=<]))[^()]*\)|[A-Z][^\d()]+\((19|20)\d\d[a-z]?\)|(?<= ){_STATISTIC}"
)
_PLAIN_SCORE = re.compile(r"[0-9]+\.[0-9]+")
_DIMENSIONS = re.compile(r"\d+(?: ?[×x*] ?\d+)+")
_LEAD_IN = re.compile(rf"{_STATISTIC}:? (?=\d\d\.\d|\d\.\d\d)")


@dataclass(frozen=True, slots=True)
class Parsed:
    numbers: tuple[Number, ...]
    slots: int
    marks: str


@lru_cache(maxsize=4096)
def is_blank(text: str) -> bool:
    """A dash or the like, which stands where a number would."""
    return all(_BLANK.fullmatch(part.strip(" ()" + MARKS)) for part in re.split(r"(?<![nN])/", text))


@lru_cache(maxsize=4096)
def parse_numbers(text: str, bold: str = "") -> Parsed | None:
    """The numbers of a cell, or None if it is anything else. `bold` has a `b` for each bold character."""
    if _PLAIN_SCORE.fullmatch(text):
        return Parsed((Number(text, bold="b" in bold),), 1, "")
    if _DIMENSIONS.fullmatch(text):
        return None
    text = text.replace("+/-", " ± ").replace("+-", "± ")
    numbers: list[Number] = []
    marks = ""
    slot = depth = inner = 0
    at = lead_in.end() if (lead_in := _LEAD_IN.match(text)) else 0
    while at < len(text):
        char = text[at]
        if numbers and (match := _UNCERTAINTY.match(text, at)):
            last = numbers[-1]
            numbers[-1] = replace(
                last, uncertainty=_plain(match["digits"]), percent=last.percent or bool(match["percent"])
            )
            depth -= depth > 0 and match[0][0] not in "([" and match[0][-1] in ")]"
        elif numbers and (match := _CITATION.match(text, at) or _REMARK.match(text, at)):
            pass
        elif char != " " and (match := _NUMBER.match(text, at)):
            if numbers and (text[at - 1].isdigit() or text[at - 1] == ".") and char not in "+↑↓":
                return None  # a range, a date or a version
            follows = bool(numbers) and numbers[-1].position == slot
            numbers.append(_number(match, slot + inner, depth > 0, follows, bold))
        elif (
            numbers and "." in numbers[-1].text and not numbers[-1].unit and (match := _NAMED.match(text, at))
        ):
            numbers[-1] = replace(numbers[-1], unit=match[0])
        elif not (match := _BLANK.match(text, at)):
            if char in "/|":
                slot, inner = (slot, inner + 1) if depth else (slot + 1, 0)
            elif char in "([)]":
                depth, inner = max(0, depth + (1 if char in "([" else -1)), 0
                if depth and slot and re.match(r"[^)\]]*/", text[at:]):
                    inner = -slot  # `1/2 (3/4)`: the bracket has slots of its own
            elif char in MARKS or (numbers and _is_sign(char)):
                marks += char
            elif char == "%" and numbers:
                numbers[-1] = replace(numbers[-1], percent=True)
            elif char not in " ,;→" and not (char == "." and at == len(text) - 1):
                return None
        at = match.end() if match else at + 1
    if not numbers or text.startswith("#") or _CITATION.fullmatch(text):
        return None
    return Parsed(tuple(numbers), max(slot, *(number.position for number in numbers)) + 1, marks)


def _is_sign(char: str) -> bool:
    """Authors mark a score with any symbol that they can find."""
    return char in "+∥‖∘⊕⊗⊙∇∆◁▷′'^⁰¹²³⁴⁵⁶⁷⁸⁹⁾ᵃᵇᶜᵈ" or unicodedata.category(char) in ("So", "Co")


def _number(match: re.Match[str], position: int, bracketed: bool, follows: bool, bold: str) -> Number:
    sign = (match["sign"] or "").strip()
    negative = sign in ("-", "–")
    return Number(
        text="-" * negative + _plain(match["digits"]),
        position=position,
        percent=bool(match["percent"]),
        delta=(bool(sign) and (not negative or bracketed or follows)) or (follows and bool(match["arrow"])),
        bracketed=bracketed,
        unit=match["unit"] or "",
        bold="b" in bold[match.start("digits") : match.end("digits")],
    )


def _plain(digits: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        return digits.replace(",", "")
    return digits.replace(",", ".")
