"""Finding phrases in text, whatever their case, spacing and punctuation."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Generic, TypeVar

T = TypeVar("T")

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*|\+\+|@")
_A_PAPER = 4096
"""About how many different texts one paper has."""


class Tokens:
    """The runs of letters and the numbers of a text. Most texts are never asked where they are."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.keys = " ".join(_TOKEN.findall(text)).casefold().split()

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in _TOKEN.finditer(self.text)]

    def start(self, index: int) -> int:
        return self.spans[index][0]

    def end(self, index: int) -> int:
        return self.spans[index][1]


def plain(text: str) -> str:
    """The text without ligatures, subscripts and other typographic forms of letters."""
    return unicodedata.normalize("NFKC", text)


@lru_cache(maxsize=_A_PAPER)
def tokenize(text: str) -> Tokens:
    return Tokens(text)


def words(text: str) -> list[str]:
    return Tokens(plain(text)).keys


@lru_cache(maxsize=_A_PAPER)
def key(text: str) -> str:
    """What `CNN/DailyMail` and `CNN-Daily Mail` have in common."""
    return "".join(words(text))


class PhraseIndex(Generic[T]):
    """Phrases and what they mean. One phrase can mean several things."""

    def __init__(self) -> None:
        self._meanings: dict[str, list[T]] = defaultdict(list)
        self._prefixes: set[str] = set()

    def add(self, phrase: str, meaning: T) -> None:
        joined = key(phrase)
        if joined and meaning not in self._meanings[joined]:
            self._meanings[joined].append(meaning)
            self._prefixes.update(joined[:end] for end in range(1, len(joined) + 1))

    def put(self, phrase: str, meaning: T) -> None:
        """Gives a phrase this meaning alone."""
        self._meanings.pop(key(phrase), None)
        self.add(phrase, meaning)

    def discard(self, is_unwanted: Callable[[T], bool]) -> None:
        for joined, meanings in list(self._meanings.items()):
            meanings[:] = [meaning for meaning in meanings if not is_unwanted(meaning)]
            if not meanings:
                del self._meanings[joined]

    def get(self, phrase: str) -> Sequence[T]:
        return self._meanings.get(key(phrase), ())

    def keys(self) -> set[str]:
        return set(self._meanings)

    def starts(self, keys: Sequence[str], also: Container[str] = ()) -> list[int]:
        """The tokens at which a phrase may begin, and those among `also`."""
        whole, begun = self._meanings, self._prefixes
        return [
            at
            for at, (first, second) in enumerate(pairwise([*keys, " "]))
            if (first in begun and (first in whole or first + second in begun)) or first in also
        ]

    def starting_at(self, keys: Sequence[str], start: int) -> Iterator[tuple[int, Sequence[T]]]:
        """The phrases that begin at a token, each as the index after its last token and its meanings."""
        joined = ""
        for end in range(start, len(keys)):
            joined += keys[end]
            if joined not in self._prefixes:
                return
            if joined in self._meanings:
                yield end + 1, self._meanings[joined]

    def copy(self) -> "PhraseIndex[T]":
        other: PhraseIndex[T] = PhraseIndex()
        other._meanings.update({joined: list(meanings) for joined, meanings in self._meanings.items()})
        other._prefixes = set(self._prefixes)
        return other
