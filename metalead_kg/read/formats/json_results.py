"""Reads METALEAD's JSON, and the shapes that extractors write instead: flat lists and JSON Lines."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from metalead_kg.model.text import shorten, tidy
from metalead_kg.read.fields import PAPER_KEYS, RECORD_KEYS, paper_from, plain_json, squash
from metalead_kg.read.json_stream import JsonStream, add_member, open_json
from metalead_kg.read.model import (
    Entry,
    FlatRows,
    Item,
    Notice,
    Reading,
    ReadOptions,
    SetAside,
    read_record,
)

ORDER = 50
_LIST_KEYS = frozenset(
    {"tdms", "tdm", "results", "records", "tuples", "extractions", "experiments", "setaside"}
)
_UNPLACED = "unplaced"  # a run's numbers for review: labelled like results, but more likely wrong than right
_WRAPPER_KEYS = _LIST_KEYS | {"data", "papers", "rows", "items", "predictions"}


def matches(path: Path, head: str) -> bool:
    return head.startswith(("{", "["))


def read(path: Path, options: ReadOptions) -> Iterator[Reading]:
    yield Reading("METALEAD JSON", _Document(options).items(path))


class _Document:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._rows = FlatRows(options)
        self._count = 0

    def items(self, path: Path) -> Iterator[Item]:
        with open_json(path, self._options.encoding) as stream:
            while opening := stream.peek():
                if opening == "[":
                    for _ in stream.elements():
                        stream.peek()
                        line = stream.line
                        yield from self._element(stream.value(), line)
                elif opening == "{":
                    yield from self._top_object(stream)
                else:
                    yield from self._element(stream.value(), stream.line)
                stream.skip_comma()

    def _top_object(self, stream: JsonStream) -> Iterator[Item]:
        """Papers by name, read as they come; or one row or one paper, known only at its end."""
        line = stream.line
        rest: dict[str, Any] = {}
        held_papers = False
        for key in stream.members():
            value = stream.value()
            if squash(key) == _UNPLACED:
                continue
            if _is_field(key) or not _is_paper(value):
                add_member(rest, key, value)
            else:
                held_papers = True
                yield from self._paper(value, key)
        if not held_papers:
            yield from self._element(rest, line) if rest else ()
            return
        for key, value in rest.items():
            yield SetAside(
                None, f"key '{shorten(tidy(key))}'", "it holds no list of results", {key: plain_json(value)}
            )

    def _element(self, value: Any, line: int) -> Iterator[Item]:
        if isinstance(value, Mapping) and not _is_record(value):
            lists = _lists_in(value, _WRAPPER_KEYS)
            if lists and any(squash(key) in PAPER_KEYS and squash(key) != "run" for key in value):
                yield from self._paper(value, None, f"the paper at line {line:,}")
                return
            wrapped = [inner for key, inner in value.items() if squash(key) in _WRAPPER_KEYS]
            if lists:
                for element in (element for key in lists for element in value[key]):
                    yield from self._element(element, 0)
                return
            by_name = next((inner for inner in wrapped if isinstance(inner, Mapping)), value)
            if by_name and all(_is_paper(inner) for inner in by_name.values()):
                for key, inner in by_name.items():
                    yield from self._paper(inner, key)
                return
        self._count += 1
        yield from self._rows.read(value, f"row {self._count}" + (f" (line {line:,})" if line else ""))

    def _paper(self, value: Any, key: str | None, where: str = "") -> Iterator[Item]:
        where = where or shorten(tidy(key or ""))
        if not isinstance(value, Mapping):
            value = {"TDMs": value}
        lists = _lists_in(value, _LIST_KEYS if _lists_in(value, _LIST_KEYS) else _WRAPPER_KEYS)
        details = {name: detail for name, detail in value.items() if name not in lists}
        if key is not None and "Paper" not in details:
            details["Paper"] = key
        warnings: list[str] = []
        paper = paper_from(details, warnings.append)
        yield from (Notice(where, warning) for warning in warnings)
        if paper:
            yield Entry(paper, None)
        if paper and paper.run and (failure := paper.run.get("failure")):
            yield Notice(where, f"the run failed on this paper, so its results are missing: {failure}")
        records = [record for name in lists for record in value[name]]
        for number, raw in enumerate(records, 1):
            yield read_record(raw, paper, f"{where}, record {number}", self._options)
        if records and not paper:
            yield Notice(
                where or "key ''", "it names no paper; its results are kept with their paper unknown"
            )


def _is_field(key: str) -> bool:
    return squash(key) in RECORD_KEYS or squash(key) in PAPER_KEYS or squash(key) in _WRAPPER_KEYS


def _is_record(value: Mapping[str, Any]) -> bool:
    return any(RECORD_KEYS.get(squash(key)) == "metric" for key in value) and not _holds_records(value)


def _holds_records(value: Mapping[str, Any]) -> bool:
    return any(isinstance(item, Mapping) for key in _lists_in(value, _LIST_KEYS) for item in value[key])


def _is_paper(value: Any) -> bool:
    if isinstance(value, Mapping):
        return bool(_lists_in(value, _LIST_KEYS))
    return isinstance(value, list) and (
        not value
        or any(
            isinstance(item, Mapping) and any(squash(key) in RECORD_KEYS for key in item) for item in value
        )
    )


def _lists_in(value: Mapping[str, Any], keys: frozenset[str]) -> list[str]:
    return [key for key, inner in value.items() if isinstance(inner, list) and squash(key) in keys]
