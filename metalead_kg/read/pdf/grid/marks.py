"""Tells a footnote mark from a superscript that is part of a name, as those of `R²` and `AP⁵⁰` are."""

import re
from collections.abc import Container

from metalead_kg.read.pdf.grid.phrases import Phrase
from metalead_kg.read.pdf.page.words import Script, Word

_MARK = re.compile(r"\(?(\d{1,2}|[a-h])(,(\d{1,2}|[a-h]))*\)?")
_SIGNS = "*∗†‡§¶⋆★♠♣♦♢♡♥◦•♯♮⋄◊,"
_POWER = re.compile(r"(?<!\w)\d+$")
_RAISED_NUMBER = re.compile(r"(?<=[A-Za-z])[⁰¹²³⁴-⁹]{2,}")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def label_text(label: Phrase, notes: Container[str]) -> str:
    """Signs such as `†` stay, as they tell a system from its rerun. `notes` are the page's footnotes' marks."""
    return _without(label, _footnote_marks(label.words, notes))


def header_text(header: Phrase, notes: Container[str]) -> str:
    signs = [word for word in header.words if word.script is Script.SUPER and not word.text.strip(_SIGNS)]
    return _without(header, signs + _footnote_marks([w for w in header.words if w not in signs], notes))


def _without(phrase: Phrase, marks: list[Word]) -> str:
    if marks and len(marks) < len(phrase.words):
        phrase = Phrase([word for word in phrase.words if word not in marks])
    return _RAISED_NUMBER.sub(lambda match: match[0].translate(_LOWERED), phrase.text)


def _footnote_marks(words: list[Word], notes: Container[str]) -> list[Word]:
    found: list[Word] = []
    for at, word in enumerate(words):
        if word.script is not Script.SUPER or (at and words[at - 1].script is Script.SUPER):
            continue
        end = next((n for n in range(at, len(words)) if words[n].script is not Script.SUPER), len(words))
        after = words[end] if end < len(words) else None
        # A mark ends a word; `M³P` and `d²ₖ` go on.
        if after and after.x0 - words[end - 1].x1 < 0.13 * word.size and after.text[0] not in ",;:.)":
            continue
        raised = [each for each in words[at:end] if each.text.strip(_SIGNS) or each.text == ","]
        if at and _is_mark("".join(each.text for each in raised).strip(_SIGNS), words[at - 1].text, notes):
            found += raised
    return found


def _is_mark(raised: str, host: str, notes: Container[str]) -> bool:
    if not _MARK.fullmatch(raised):
        return False
    if not raised.isalnum() or host[-1] in ")]":
        return True
    if _POWER.search(host) or (len(host) == 1 and host.isalpha()):
        return raised in notes and host != "10" and raised != "2"
    if raised in notes:
        return True
    # With no footnote in sight: names are squared and cubed, and short metrics take a threshold or a letter.
    is_metric = re.fullmatch(r"m?[A-Z]{2,3}|m?IoU|Acc" if len(raised) > 1 else r"m?A[PR]", host)
    return raised not in ("2", "3") and not is_metric
