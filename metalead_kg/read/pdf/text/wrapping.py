"""Joins printed lines into running text."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_LAST_WORD = re.compile(r"([\w-]*\w)-$")
_COMPOUND_HEADS = frozenset(("self", "non", "cross", "well", "semi", "low", "high", "fine", "state", "end"))


class Unwrapper:
    """Decides whether a hyphen at a line's end is the word's own, by how the paper spells it elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._spellings = Counter(_WORD.findall("\n".join(lines).lower()))

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts and parts[-1].endswith("-") and (match := _LAST_WORD.search(parts[-1][-40:])):
                if not self._keeps_hyphen(match[1], line):
                    parts[-1] = parts[-1][:-1]
            elif parts:
                parts.append(" ")
            parts.append(line)
        return "".join(parts)

    def _keeps_hyphen(self, head: str, line: str) -> bool:
        match = _WORD.match(line.lower())
        if not match or not head[-1].isalpha():
            return True
        whole, hyphenated = (self._spellings[f"{head.lower()}{hyphen}{match[0]}"] for hyphen in ("", "-"))
        if whole or hyphenated:
            return hyphenated > whole
        return not line[0].islower() or head[-1].isupper() or "-" in head or head.lower() in _COMPOUND_HEADS
