"""Turns the rows of one table into records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.records import PaperRef
from metalead_kg.model.text import shorten
from metalead_kg.names.headings import only_metric, paired, value_parts, with_split, with_subset
from metalead_kg.read.fields import DITTO, paper_from, record_from, squash
from metalead_kg.read.model import Entry, Item, Notice, SetAside
from metalead_kg.read.sheets.columns import Column
from metalead_kg.read.sheets.dates import iso_date
from metalead_kg.read.sheets.header_names import FIELDS, KEYS, PAPER_FIELDS, SUMMARY
from metalead_kg.read.sheets.layout import SheetLayout
from metalead_kg.read.sheets.numbers import DecimalMarks, is_blank, is_number, whole_arxiv_id
from metalead_kg.read.sheets.score_columns import ScoreColumn
from metalead_kg.read.sheets.sheets import Sheet, SheetRow
from metalead_kg.read.sheets.twins import Twins

_REQUIRED = ("task", "test", "metric")
_NAMES = (*_REQUIRED, "train", "split", "subset", "shots", "experiment_type")
_IDENTIFYING = ("key", "url", "title", "arxiv", "anthology", "doi")
_MARKDOWN_LINK = re.compile(r"\[(.+)\]\((https?://\S+)\)")
_CUT_AT_COMMA = re.compile(r"-?\d+,\d+%?")
_WORD = re.compile(r"[^\W\d_]{3}|^[^\W\d_]{2}(?!\w)")


class RowReader:
    def __init__(self, sheet: Sheet, layout: SheetLayout) -> None:
        self._separator, self._layout = sheet.separator, layout
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        self._mark_implied = sheet.separator == ";" and layout.marks == DecimalMarks()
        self._marks = DecimalMarks(comma=True) if self._mark_implied else layout.marks
        self._above: dict[str, str] = {}
        self._said: set[str] = set()
        self._stated: dict[str, str] = {}
        self._paper: PaperRef | None = None
        self._subsets = [field for field in layout.fields if field.startswith("subset")]
        self._names = {*_NAMES, *self._subsets}
        has_method = "method" in (*layout.fields, *layout.defaults) or any(s.method for s in layout.scores)
        self._twins = Twins(layout.unrecognised, has_method=has_method)
        self._grouped = [
            field
            for field in (*self._names, *_IDENTIFYING, "method")
            if field in layout.fields.keys() - layout.defaults.keys()
            and layout.fields[field].profile.is_grouped
        ]
        # Under their own headers, "Run" and "Type" would be taken for fields after all.
        self._other_keys = {
            column.index: column.label + (" (column)" if squash(column.label) in (*FIELDS, "run") else "")
            for column in layout.others
        }

    def read(self, row: SheetRow, place: str) -> Iterator[Item]:
        layout = self._layout
        scored = [score for score in layout.scores if row.cell(score.column.index)]
        if not scored and len(row.filled) == 1:
            yield Notice(
                place, f"'{shorten(row.filled[0])}' stands alone, and was taken for a heading or a remark"
            )
            return
        if reason := self._why_unusable(row):
            yield SetAside(None, place, reason, {"Cells": row.cells})
            return
        if self._separator and len(row.cells) < len(layout.columns):
            yield from self._once(place, "it has fewer cells than the header; the last were taken as empty")
        elif any(row.cells[len(layout.columns) :]):
            yield from self._once(place, "cells to the right of the last header were not read")
        fields = {field: row.cell(column.index) for field, column in layout.fields.items()}
        yield from self._fill_down(fields, place)
        self._fill_defaults(fields)
        self._name_subsets(fields)
        yield from self._take_paper(fields, place)
        board = (fields.get(field) for field in (*self._names, "method") if field != "experiment_type")
        yield from self._twins.check(row, (self._paper and self._paper.key, *board), place)
        others = {key: cell for index, key in self._other_keys.items() if (cell := row.cell(index))}
        # In a wide table an empty cell is no result. A row with none at all is a missing score.
        for score in scored or layout.scores[:1]:
            where = f"{place}, {shorten(score.column.label)}" if len(layout.scores) > 1 and scored else place
            shared = others | _record_fields(fields, score)
            if score.spread is not None and not is_blank(spread := row.cell(score.spread)):
                shared[KEYS["uncertainty"]] = self._settle(spread)[0]
            yield from self._results(shared, score.column, row.cell(score.column.index), where)

    def _results(self, shared: dict[str, Any], column: Column, cell: str, place: str) -> Iterator[Item]:
        if column.parts > 1 and not is_blank(cell):
            if len(parts := value_parts(cell)) != column.parts:
                reason = f"its header names {column.parts} scores, and '{shorten(cell)}' doesn't say which it gives"
                yield SetAside(self._paper, place, reason, shared | {"Cell": cell})
                return
            cell = parts[column.part]
        for metric, score in paired(shared[KEYS["metric"]], cell):
            yield from self._result(shared, f"{metric} {column.unit}" if metric else "", score, place)

    def _why_unusable(self, row: SheetRow) -> str | None:
        width = len(self._layout.columns)
        if self._separator and len(row.cells) > width:
            pairs = (row.cells[score.column.index : score.column.index + 2] for score in self._layout.scores)
            if any(row.cells[width:]) or any(_CUT_AT_COMMA.fullmatch(self._separator.join(p)) for p in pairs):
                return (
                    f"it has {len(row.cells)} cells under {width} headers;"
                    f" put quotes round a cell that has a {self._separator!r} in it"
                )
        if label := next(filter(SUMMARY.fullmatch, row.filled), None):
            others = (cell for cell in row.filled if cell != label)
            if all(is_number(cell) or is_blank(cell) for cell in others):
                return f"it sums up other rows ('{label}'), and is no result"
        return None

    def _fill_down(self, fields: dict[str, str], place: str) -> Iterator[Notice]:
        """Where a field that no result can lack is left out in groups, its blanks mean "as above"."""
        continues = any(field in _REQUIRED and not fields[field] for field in self._grouped)
        starts_paper = any(fields.get(field) for field in _IDENTIFYING)
        for field, cell in fields.items():
            is_implied = continues and field in self._grouped and not (starts_paper and field in _IDENTIFYING)
            if self._above.get(field) and (cell in DITTO or (is_implied and not cell)):
                fields[field] = self._above[field]
                header = self._layout.fields[field].label
                yield from self._once(place, f"empty cells under '{header}' repeat the one above")
        self._above = dict(fields)

    def _fill_defaults(self, fields: dict[str, str]) -> None:
        for field in fields.keys() & {*self._names, *PAPER_FIELDS}:
            if is_blank(fields[field]):
                fields[field] = ""
        has_paper = any(fields.get(field) for field in _IDENTIFYING)
        for field, value in self._layout.defaults.items():
            if not fields.get(field) and not (has_paper and field in PAPER_FIELDS):
                fields[field] = value

    def _name_subsets(self, fields: dict[str, str]) -> None:
        """A bare 10 or ×2 says nothing without its header, and may pass for a part of the dataset's name."""
        for field in self._subsets:
            header, cell = self._layout.fields[field].header, fields[field]
            is_bare = not _WORD.search(cell) or cell.casefold() in ("yes", "no", "true", "false")
            if cell and is_bare and squash(header) not in FIELDS:
                fields[field] = f"{header} {cell}"

    def _take_paper(self, fields: dict[str, str], place: str) -> Iterator[Notice]:
        stated = {
            field: cell for field in list(fields) if field in PAPER_FIELDS and (cell := fields.pop(field))
        }
        if stated != self._stated:
            warnings: list[str] = []
            self._stated, self._paper = stated, _paper(dict(stated), warnings)
            yield from (Notice(place, warning) for warning in warnings if self._paper)
        if self._paper:
            return
        fields |= {f"{KEYS[field]} (no paper)": cell for field, cell in stated.items()}
        if self._layout.fields.keys() & _IDENTIFYING:
            yield Notice(place, "it names no paper; it is kept with its paper unknown")
        else:
            yield from self._once(place, "no column names a paper; --default paper=ID gives all rows one")

    def _result(self, shared: dict[str, Any], metric: str, cell: str, place: str) -> Iterator[Item]:
        number, as_thousands = self._settle(cell)
        printed = shared.get(KEYS["printed"]) or cell
        raw = shared | {KEYS["metric"]: metric, KEYS["score"]: number, KEYS["printed"]: printed}
        try:
            yield Entry(self._paper, record_from(raw))
        except InputError as error:
            yield SetAside(
                self._paper, place, str(error), {key: value for key, value in raw.items() if value}
            )
        else:
            if self._mark_implied and "," in cell and "," not in number:
                yield from self._once(
                    place, "commas in scores are taken as decimal marks, going by the semicolons"
                )
            if as_thousands:
                yield Notice(place, f"'{cell}' was read as {number}, going by the other scores' decimal mark")

    def _settle(self, cell: str) -> tuple[str, bool]:
        return (self._layout.marks if "." in cell else self._marks).settle(cell)

    def _once(self, place: str, message: str) -> Iterator[Notice]:
        if message not in self._said:
            self._said.add(message)
            yield Notice(f"from {place}", message)


def _paper(details: dict[str, str], warnings: list[str]) -> PaperRef | None:
    for field in details.keys() & {"key", "arxiv"}:
        details[field] = whole_arxiv_id(details[field])
    for field in ("key", "title"):
        if link := _MARKDOWN_LINK.fullmatch(details.get(field, "")):
            details[field], details["url"] = link[1], details.get("url", link[2])
    if written := details.get("date"):
        details["date"], in_doubt = iso_date(written)
        if in_doubt:
            warnings.append(f"'{written}' may have its day or its month first; only its year was taken")
    return paper_from({KEYS[field]: cell for field, cell in details.items()}, warnings.append)


def _record_fields(row_fields: dict[str, str], score: ScoreColumn) -> dict[str, Any]:
    """A row's fields with what the column's header adds, under the keys that the record parser takes."""
    fields: dict[str, Any] = dict(row_fields)
    subsets = [fields.pop(field) for field in row_fields if field.startswith("subset")]
    shots, split = fields.pop("shots", ""), fields.pop("split", "")
    if test := score.says.dataset or fields.get("test"):
        for part in (*subsets, score.subset, f"{shots}-shot" if shots.isdigit() else shots):
            test = with_subset(test, part)
        fields["test"] = with_split(test, score.says.whole_split or split)
    fields["metric"] = (
        score.says.metric or fields.get("metric") or only_metric(score.says.dataset or "") or ""
    )
    if score.method:
        fields["method"] = score.method
    if fields.get("code_links"):
        fields["code_links"] = fields["code_links"].split("; ")
    if fields.get("evidence", "").startswith("{"):
        with suppress(ValueError, RecursionError):
            fields["evidence"] = json.loads(fields["evidence"])
    return {KEYS.get(field, field): value for field, value in fields.items()}
