"""Loads YAML as JSON's types, with every scalar as the text written, within limits on size and nesting."""

from collections.abc import Iterator
from typing import Any

import yaml

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.json_stream import MAX_NESTING

MAX_ALIASED_CHARACTERS = 16 * 2**20
_NULLS = ("", "~", "null", "Null", "NULL")


def load_yaml(text: str) -> list[Any]:
    """Each document. A score keeps its digits, and the language "no" stays a word."""
    try:
        return list(_Builder(text).documents())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1:,}" if mark else ""
        cause = shorten(tidy(getattr(error, "problem", None) or str(error)), 100)
        raise InputError(f"not valid YAML{where} ({cause}). Mend it there.") from None


class _Builder:
    """Builds from the parser's events, since the loaders expand aliases and recurse without a bound."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self._size = self._aliased = self._deepest = 0

    def documents(self) -> Iterator[Any]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield self._value(event, 0)

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        before, deepest, self._deepest = self._size, self._deepest, 0
        self._reach(depth, event)
        self._size += 8
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(inner, depth + 1) for inner in self._until_end()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - before, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self._until_end():
            key, value = str(self._value(event, depth)), self._value(next(self._events), depth)
            if key == "<<":
                for inner in value if isinstance(value, list) else [value]:
                    merged = inner | merged if isinstance(inner, dict) else merged
            elif own.setdefault(key, value) != value:
                raise _fault(
                    event, f"gives '{shorten(tidy(key))}' a second, different value. Is a '-' missing?"
                )
        return merged | own

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _fault(event, f"uses the alias *{shorten(event.anchor)}, which nothing before it defines.")
        value, size, height = self._anchors[event.anchor]
        self._reach(depth + height, event)
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_CHARACTERS:
            raise _fault(event, f"takes its aliases over the limit of {MAX_ALIASED_CHARACTERS // 2**20} MiB.")
        return value

    def _reach(self, depth: int, event: Any) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            raise _fault(event, f"is nested deeper than the limit of {MAX_NESTING} levels.")

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event


def _fault(event: Any, what: str) -> InputError:
    return InputError(f"line {event.start_mark.line + 1:,} {what}")
