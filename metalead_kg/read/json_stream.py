"""Reads JSON one top-level member at a time, so that a large file needs little memory.

The standard decoder does the parsing. It is faster than ijson's events, names the line of a fault, and
accepts NaN, which Python programs write for a missing score.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.fields import NumberText
from metalead_kg.read.files import open_text

MAX_ENTRY_CHARACTERS = 128 * 2**20
MAX_ENTRY_VALUES = 3_000_000  # each takes about 100 bytes, however short it is
MAX_NESTING = 64
MAX_REPEATS = 100  # of one key in one object
_BLOCK = 2**20
# A model's reply is often saved with its Markdown fence, and people write comments between entries.
_SPACE = re.compile(r"(?:[\s\ufeff]++|```\w*+|(?://|#)[^\n]*+\n)*+")
_LONE_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def without_preamble(head: str) -> str:
    """The start of a file without the fence or comments before its JSON, if JSON is what follows them."""
    rest = _SPACE.sub("", head, count=1)
    return rest if re.match(r'[\[{]\s*["{]', rest) else head


def add_member(members: dict[str, Any], key: str, value: Any) -> None:
    """A plain dict would keep only the last value of a repeated key; a trailing space keeps them apart."""
    for spaces in range(MAX_REPEATS):
        if (free := key + " " * spaces) not in members:
            members[free] = value
            return
    raise InputError(
        f"an object has the key '{shorten(tidy(key))}' more than {MAX_REPEATS} times. Use a list."
    )


def _keep_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        members = {}
        for key, value in pairs:
            add_member(members, key, value)
    return members


DECODER = json.JSONDecoder(
    parse_float=NumberText,
    parse_int=NumberText,
    parse_constant=str,
    object_pairs_hook=_keep_repeated_keys,
    strict=False,
)


class JsonStream:
    def __init__(self, text: TextIO) -> None:
        self._file = text
        self._buffer = ""
        self._at = 0
        self._counted = 0
        self._line = 1

    @property
    def line(self) -> int:
        self._line += self._buffer.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """The next character that is not a space; empty at the end of the file."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except RecursionError:
                raise self._too_deep() from None
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos >= len(self._buffer) - 10
                if ran_out and self._fill():
                    continue
                cut_off = error.msg.startswith("Unterminated") or not set(self._buffer[error.pos :]) & set(
                    "]}"
                )
                raise self._fault(error.pos, error.msg.removesuffix(" at"), cut_off=cut_off) from None
            if end < len(self._buffer) - 2 or not self._fill():  # a number may go on in the next block
                self._check(value, end)
                self._at = end
                return value

    def skip(self) -> None:
        """Passes over a list or an object of any size, an entry at a time."""
        opening = self.peek()
        for _ in self.elements() if opening == "[" else self.members() if opening == "{" else [None]:
            self.value()

    def elements(self) -> Iterator[None]:
        """Steps through an array; the caller reads one value at each step."""
        return self._steps("[", "]")

    def members(self) -> Iterator[str]:
        """Steps through an object's keys; the caller reads one value at each step."""
        for _ in self._steps("{", "}"):
            if self.peek() != '"':
                raise self._fault(self._at, "Expecting a name in double quotes", cut_off=not self.peek())
            key = self.value()
            self._expect(":")
            yield key

    def skip_comma(self) -> None:
        if self.peek() == ",":
            self._at += 1

    def _steps(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self.peek() != closing:
            yield None
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._fault(self._at, f"Expecting '{character}'", cut_off=not self.peek())
        self._at += 1

    def _fill(self) -> bool:
        pending = len(self._buffer) - self._at
        if pending > MAX_ENTRY_CHARACTERS or self._buffer.count(",", self._at) > MAX_ENTRY_VALUES:
            limit = f"{MAX_ENTRY_CHARACTERS // 2**20} MiB or {MAX_ENTRY_VALUES:,} values"
            raise InputError(
                f"the entry at line {self.line:,} is larger than the limit of {limit}. Split it."
            )
        more = self._file.read(max(_BLOCK, min(pending, MAX_ENTRY_CHARACTERS - pending)))
        if more:
            self._line = self.line
            self._buffer = self._buffer[self._at :] + more
            self._at = self._counted = 0
        return bool(more)

    def _check(self, value: Any, end: int) -> None:
        if _LONE_SURROGATE.search(self._buffer, self._at, end):
            try:
                json.dumps(value, ensure_ascii=False).encode()
            except UnicodeEncodeError:
                raise self._fault(self._at, "This entry has half of a \\u surrogate pair") from None
        if self._buffer.count("{", self._at, end) + self._buffer.count("[", self._at, end) <= MAX_NESTING:
            return
        level = [value]
        for _ in range(MAX_NESTING):
            nested = (
                item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)
            )
            level = [child for children in nested for child in children if type(child) in (dict, list)]
            if not level:
                return
        raise self._too_deep()

    def _too_deep(self) -> InputError:
        return InputError(
            f"the entry at line {self.line:,} is nested deeper than the limit of {MAX_NESTING} levels."
        )

    def _fault(self, position: int, cause: str, *, cut_off: bool = False) -> InputError:
        line = self.line + self._buffer.count("\n", self._at, position)
        if cut_off:
            return InputError(f"the JSON is cut off at line {line:,}. Write or download the file again.")
        column = position - self._buffer.rfind("\n", 0, position)
        return InputError(f"not valid JSON at line {line:,}, column {column:,} ({cause}). Mend it there.")


@contextmanager
def open_json(path: Path, encoding: str | None) -> Iterator[JsonStream]:
    with open_text(path, encoding) as text:
        yield JsonStream(text)


def objects_in(path: Path, encoding: str | None, *, without: str = "") -> Iterator[dict[str, Any]]:
    """The objects of a file that has one, a list of them, or one on each line. A member may be passed over."""
    with open_json(path, encoding) as stream:
        while opening := stream.peek():
            for _ in stream.elements() if opening == "[" else [None]:
                members: dict[str, Any] = {}
                for key in stream.members():
                    if key == without:
                        stream.skip()
                    else:
                        add_member(members, key, stream.value())
                yield members
            stream.skip_comma()
