"""Reads JSON one entry at a time, with ijson, so that a large file needs little memory."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import ijson

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.fields import NumberText
from metalead_kg.read.files import open_text

MAX_ENTRY_CHARACTERS = 128 * 2**20
MAX_ENTRY_VALUES = 3_000_000  # each takes about 100 bytes, however short it is
MAX_NESTING = 64
MAX_REPEATS = 100  # of one key in one object
_BLOCK = 2**16
_OPENINGS = {"start_map": "{", "start_array": "[", "end": ""}
# A model's reply is often saved with its Markdown fence, and people write comments between entries.
_PREAMBLE = re.compile(r"(?:\s++|```\w*+|(?://|#)[^\n]*+\n)*+")
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_UP_TO_A_GAP = re.compile(rf'(?:(?:[^",\[{{]++|{_STRING})*+[,\[{{])*+')
# ijson refuses the NaN that Python programs write, respells very small numbers, and crashes on very long ones.
# These reach it as strings, behind a character that Unicode keeps for such use.
_MARK = "\ufdd0"
_MAY_NEED_CARE = re.compile(r"[NI\t\\0-9](?:aN|nfinity|(?<=\t)|u[dD]|[eE][-+]?[0-9]|\.0{6}|[0-9]{99})")
_TOKEN = re.compile(rf"{_STRING}|NaN|-?Infinity|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")


def without_preamble(head: str) -> str:
    """The start of a file without the fence or comments before its JSON, if JSON is what follows them."""
    rest = _PREAMBLE.sub("", head, count=1)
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


class JsonStream:
    """Numbers are NumberText. `line` is that of the last thing looked at."""

    def __init__(self, text: TextIO) -> None:
        self.line = 1
        self._events = chain.from_iterable(self._parsed(text))
        self._next: tuple[str, Any] | None = None
        self._characters = self._values = 0  # of the entry that is being read

    def peek(self) -> str:
        """How the next value opens: "{", "[", or its kind; empty at the end of the file."""
        self._next = self._next or next(self._events, ("end", None))
        return _OPENINGS.get(self._next[0], self._next[0])

    def value(self) -> Any:
        self._characters = self._values = 0
        return self._built(*self._take(), 0)

    def skip(self) -> None:
        """Passes over a value of any size."""
        depth = 0
        for event, _ in chain([self._take()], self._events):
            self._characters = self._values = 0
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > MAX_NESTING:
                raise self._too_deep()
            if not depth:
                return

    def elements(self) -> Iterator[None]:
        """Steps through an array; the caller reads one value at each step."""
        self._open("[", "a list")
        while self.peek() != "end_array":
            yield None
        self._take()

    def members(self) -> Iterator[str]:
        """Steps through an object's keys; the caller reads one value at each step."""
        self._open("{", "an object")
        while self.peek() != "end_map":
            yield self._take()[1]
        self._take()

    def _open(self, opening: str, kind: str) -> None:
        if self.peek() != opening:
            raise InputError(f"the JSON at line {self.line:,} is not {kind}. Mend it there.")
        self._take()

    def _take(self) -> tuple[str, Any]:
        event, self._next = self._next or next(self._events), None
        return event

    def _built(self, event: str, value: Any, depth: int) -> Any:
        if event == "string":
            return value if value[:1] != _MARK else _unmarked(value[1:])
        if event not in _OPENINGS:
            return NumberText(value) if event == "number" else value
        if depth >= MAX_NESTING:
            raise self._too_deep()
        events = self._events
        if event == "start_array":
            return [self._built(*inner, depth + 1) for inner in iter(events.__next__, ("end_array", None))]
        members: dict[str, Any] = {}
        for _, key in iter(events.__next__, ("end_map", None)):
            event, value = next(events)
            if event != "string" or value[:1] == _MARK:
                value = self._built(event, value, depth + 1)
            if key in members:
                add_member(members, key, value)
            else:
                members[key] = value
        return members

    def _parsed(self, text: TextIO) -> Iterator[list[tuple[str, Any]]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        for piece in self._pieces(text):
            try:
                parser.send((_TOKEN.sub(_guarded, piece) if _MAY_NEED_CARE.search(piece) else piece).encode())
            except (ijson.JSONError, ValueError) as error:
                cause = tidy(str(error).partition("\n")[0]).rstrip(".")
                if re.search(r"^[\]}]|,\s*[\]}]", piece) and re.search("object key|unallowed token", cause):
                    cause = "a comma, or a value that is missing, before a closing bracket"
                raise InputError(f"not valid JSON at line {self.line:,} ({cause}). Mend it there.") from None
            self._values += len(events)
            yield events
            events.clear()
        try:
            parser.close()
        except ijson.JSONError:
            raise InputError(
                f"the JSON is cut off at line {self.line:,}. Write or download the file again."
            ) from None
        yield events

    def _pieces(self, text: TextIO) -> Iterator[str]:
        """Lines, so that a fault has a place. A long one is cut between values."""
        rest = ""
        while piece := text.readline(max(_BLOCK, len(rest))):
            self._characters += len(piece)
            if self._characters > MAX_ENTRY_CHARACTERS or self._values > 2 * MAX_ENTRY_VALUES:
                limit = f"{MAX_ENTRY_CHARACTERS // 2**20} MiB or {MAX_ENTRY_VALUES:,} values"
                raise InputError(
                    f"the entry at line {self.line:,} is larger than the limit of {limit}. Split it."
                )
            piece = (rest + piece).lstrip("\ufeff\u00a0 \t")
            if piece.startswith(("```", "#", "//")):
                rest = "" if piece.endswith("\n") else "#"
            else:
                end = len(piece) if piece.endswith("\n") else _UP_TO_A_GAP.match(piece).end()  # type: ignore[union-attr]
                rest = piece[end:]
                yield piece[:end] or " "
            self.line += piece.endswith("\n")
        yield rest.removeprefix("#") or " "

    def _too_deep(self) -> InputError:
        return InputError(
            f"the entry at line {self.line:,} is nested deeper than the limit of {MAX_NESTING} levels."
        )


def _guarded(token: re.Match[str]) -> str:
    if not token[0].startswith('"'):
        return f'"{_MARK}{token[0]}"'
    if "\\u" in token[0] and re.search("[\ud800-\udfff]", json.loads(token[0], strict=False)):
        raise ValueError("half of a \\u surrogate pair")  # ijson would make it a question mark
    return token[0].replace("\t", "\\t")


def _unmarked(text: str) -> str:
    return NumberText(text) if _TOKEN.fullmatch(text) and text[-1].isdigit() else text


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
