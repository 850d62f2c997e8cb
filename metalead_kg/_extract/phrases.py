"""Finding phrases in text, whatever their case, spacing and punctuation."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*|\+\+|@")
_A_PAPER = 4096
"""About how many different texts one paper has."""


class Token(NamedTuple):
    """A run of letters, or a number."""

    key: str
    start: int
    end: int


def plain(text: str) -> str:
    """The text without ligatures, subscripts and other typographic forms of letters."""
    return unicodedata.normalize("NFKC", text)


@lru_cache(maxsize=_A_PAPER)
def tokenize(text: str) -> Sequence[Token]:
    return [Token(match[0].casefold(), *match.span()) for match in _TOKEN.finditer(text)]


def words(text: str) -> list[str]:
    return [token.casefold() for token in _TOKEN.findall(plain(text))]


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

    def starts(self, tokens: Sequence[Token]) -> list[int]:
        """The tokens at which a phrase may begin."""
        return [at for at, token in enumerate(tokens) if token.key in self._prefixes]

    def starting_at(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, Sequence[T]]]:
        """The phrases that begin at a token, each as the index after its last token and its meanings."""
        joined = ""
        for end in range(start, len(tokens)):
            joined += tokens[end].key
            if joined not in self._prefixes:
                return
            if joined in self._meanings:
                yield end + 1, self._meanings[joined]

    def copy(self) -> "PhraseIndex[T]":
        other: PhraseIndex[T] = PhraseIndex()
        other._meanings.update({joined: list(meanings) for joined, meanings in self._meanings.items()})
        other._prefixes = set(self._prefixes)
        return other
