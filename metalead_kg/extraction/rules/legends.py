"""The sentences of a caption that speak of some rows or of one column, and not of the whole table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_MARK = "[†‡§¶*∗⋆★♦♠♣◇♢]+"
_EXPLAINS_MARK = re.compile(
    rf"(?:^[(“\"]?|\b(?:with|by) (?:an? )?[(“\"]?)(?P<first>{_MARK})"
    rf"|(?P<second>{_MARK})[)”\"]?:? ?(?:means|indicate|denote|mark|represent|refer|signif)"
)
_BEFORE_MARK = re.compile(rf"(?<=[.;]) (?=[(“\"]?{_MARK})")
_GIVES_ROLE = re.compile(r"(\S+) (?:is|serves)(?: used)?(?: as)? (?:the|our) (?:dev|validation|tuning)")


class Legend(NamedTuple):
    """`† is scored on the development set`, or `MT02 is the development set`."""

    subject: str
    text: str


def without_legends(sentences: Sequence[str], headers: str) -> tuple[list[str], list[Legend]]:
    """What is said of the whole table, and what of its parts. The opening words always are of the whole."""
    first, *others = [part for sentence in sentences for part in _BEFORE_MARK.split(sentence)] or [""]
    general, legends = [first], []
    for sentence in others:
        if match := _EXPLAINS_MARK.search(sentence):
            legends.append(Legend(match["first"] or match["second"], sentence))
        elif (match := _GIVES_ROLE.search(sentence)) and match[1] in headers.split():
            legends.append(Legend(match[1], sentence))
        else:
            general.append(sentence)
    return general, legends
