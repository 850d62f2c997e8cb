"""Turns the rows of one table into records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from metalead_kg._readers.headings import (
    UNNAMED_METRIC,
    only_metric,
    paired,
    with_split,
    with_subset,
)
from metalead_kg._readers.model import Entry, Item, Notice, SetAside
from metalead_kg._readers.tables.header_names import FIELDS, KEYS, PAPER_FIELDS
from metalead_kg._readers.tables.layout import Layout
from metalead_kg._readers.tables.numbers import is_blank, is_number, whole_arxiv_id
from metalead_kg._readers.tables.score_columns import ScoreColumn
from metalead_kg._readers.tables.sheets import Row, Sheet
from metalead_kg._records.fields import paper_from, record_from, squash
from metalead_kg._records.model import PaperRef
from metalead_kg._text import shorten
from metalead_kg.errors import InputError

_REQUIRED = ("task", "test", "metric")
_IDENTIFYING = ("key", "url", "title", "arxiv", "anthology", "doi")
_SUMMARY = re.compile(r"(?:grand |sub-?)?totals?:?|sum|average|avg\.?|mean|median|max|min", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[(.+)\]\((https?://\S+)\)")
_DITTO = frozenset({"〃", "''", '"', "ditto"})


class RowReader:
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self._sheet, self._layout = sheet, layout
        self._above: dict[str, str] = {}
        self._said: set[str] = set()
        self._paper: tuple[dict[str, str], PaperRef | None] = ({}, None)
        self._grouped = [
            field
            for field, column in layout.fields.items()
            if column.profile.is_grouped
            and field not in layout.defaults
            and field in (*_REQUIRED, *_IDENTIFYING, "train", "method", "split", "subset")
        ]
        # "Run" and "Type" would be taken for fields again.
        self._other_keys = {
            column.index: f"{column.label} (column)"
            if squash(column.label) in (*FIELDS, "run")
            else column.label
            for column in layout.others
        }

    def read(self, row: Row, place: str) -> Iterator[Item]:
        layout = self._layout
        if len(row.filled) == 1 and not any(row.cell(score.column.index) for score in layout.scores):
            yield Notice(
                place, f"'{shorten(row.filled[0])}' stands alone, and was taken for a heading or a remark"
            )
            return
        if reason := self._why_unusable(row):
            yield SetAside(None, place, reason, {"Cells": row.cells})
            return
        if self._sheet.separator and len(row.cells) < len(layout.columns):
            yield from self._once(
                place, "short", "it has fewer cells than the header; the last were taken as empty"
            )
        fields = {field: row.cell(column.index) for field, column in layout.fields.items()}
        yield from self._fill_down(fields, place)
        for field, value in layout.defaults.items():
            if not fields.get(field) and not (field in PAPER_FIELDS and self._names_paper(row)):
                fields[field] = value
        yield from self._read_paper(fields, place)
        others = {key: cell for index, key in self._other_keys.items() if (cell := row.cell(index))}
        # In a wide table an empty cell is no result. A row with none at all is a missing score.
        scored = [score for score in layout.scores if row.cell(score.column.index)]
        for score in scored or layout.scores[:1]:
            where = f"{place}, {shorten(score.column.label)}" if len(layout.scores) > 1 and scored else place
            metric = score.says.metric or fields.get("metric", "")
            for name, cell in paired(metric, row.cell(score.column.index)):
                yield from self._result(fields, others, score, name, cell, row, where)

    def _why_unusable(self, row: Row) -> str | None:
        layout = self._layout
        beyond = row.cells[len(layout.columns) :]
        split_number = any(
            re.fullmatch(r"-?\d+", row.cell(score.column.index))
            and re.fullmatch(r"\d+%?", row.cell(score.column.index + 1))
            for score in layout.scores
        )
        if self._sheet.separator and (
            any(beyond) or (beyond and split_number and self._sheet.separator == ",")
        ):
            return (
                f"it has {len(row.cells)} cells under {len(layout.columns)} headers;"
                f" put quotes round a cell that has a {self._sheet.separator!r} in it"
            )
        words = [cell for cell in row.filled if not is_number(cell) and not is_blank(cell)]
        if len(words) == 1 and _SUMMARY.fullmatch(words[0]):
            return f"it is a '{words[0]}' of other rows, not a result"
        return None

    def _names_paper(self, row: Row) -> bool:
        return any(
            row.cell(column.index) for field, column in self._layout.fields.items() if field in _IDENTIFYING
        )

    def _fill_down(self, fields: dict[str, str], place: str) -> Iterator[Notice]:
        """Where a field that no result can lack is left out in groups, its blanks mean "as above"."""
        continues = any(field in _REQUIRED and not fields[field] for field in self._grouped)
        for field, cell in fields.items():
            if field in self._above and (
                cell in _DITTO or (not cell and continues and field in self._grouped)
            ):
                fields[field] = self._above[field]
                header = self._layout.fields[field].label
                yield from self._once(place, header, f"empty cells under '{header}' repeat the one above")
        self._above = dict(fields)

    def _read_paper(self, fields: dict[str, str], place: str) -> Iterator[Notice]:
        stated = {field: fields.pop(field) for field in list(fields) if field in PAPER_FIELDS}
        if stated != self._paper[0]:
            details = {field: cell for field, cell in stated.items() if not is_blank(cell)}
            for field in details.keys() & {"key", "arxiv"}:
                details[field] = whole_arxiv_id(details[field])
            for field in ("key", "title"):
                if link := _MARKDOWN_LINK.fullmatch(details.get(field, "")):
                    details[field], details["url"] = link[1], details.get("url", link[2])
            warnings: list[str] = []
            self._paper = stated, paper_from({KEYS[f]: cell for f, cell in details.items()}, warnings.append)
            yield from (Notice(place, warning) for warning in warnings)
        if self._paper[1] is None:
            fields |= {
                f"{KEYS[field]} (no paper)": cell for field, cell in stated.items() if not is_blank(cell)
            }
            if self._layout.fields.keys() & _IDENTIFYING:
                yield Notice(place, "it names no paper; it is kept with its paper unknown")
            else:
                yield from self._once(
                    place, "paper", "no column names a paper; --default paper=ID gives all rows one"
                )

    def _result(
        self,
        fields: dict[str, str],
        others: dict[str, str],
        score: ScoreColumn,
        metric: str,
        cell: str,
        row: Row,
        place: str,
    ) -> Iterator[Item]:
        names = {
            field: ""
            if is_blank(value) and field in (*_REQUIRED, "train", "split", "subset", "experiment_type")
            else value
            for field, value in fields.items()
        }
        test = score.says.dataset or names.get("test", "")
        subsets, split = (names.pop("subset", None), score.subset), names.pop("split", None)
        if test:
            for subset in subsets:
                test = with_subset(test, subset)
            test = with_split(test, score.says.split or split)
        if not metric and "metric" not in fields:
            metric = only_metric(test) or UNNAMED_METRIC
        number, as_thousands = self._layout.marks.settle(cell)
        raw: dict[str, Any] = {KEYS.get(field, field): value for field, value in names.items()}
        raw |= {
            KEYS["test"]: test,
            KEYS["metric"]: f"{metric} {score.column.unit}".strip() if metric else "",
            KEYS["score"]: number,
            KEYS["printed"]: names.get("printed") or cell,
        }
        if score.method:
            raw[KEYS["method"]] = score.method
        if score.spread is not None and not is_blank(spread := row.cell(score.spread)):
            raw[KEYS["uncertainty"]] = self._layout.marks.settle(spread)[0]
        if code := names.get("code_links"):
            raw[KEYS["code_links"]] = code.split("; ")
        if names.get("evidence", "").startswith("{"):
            with suppress(ValueError, RecursionError):
                raw[KEYS["evidence"]] = json.loads(names["evidence"])
        try:
            yield Entry(self._paper[1], record_from(others | raw))
        except InputError as error:
            yield SetAside(self._paper[1], place, str(error), others | {k: v for k, v in raw.items() if v})
        else:
            if as_thousands:
                yield Notice(
                    place, f"'{cell}' was read as {number}, going by the decimal mark of the other scores"
                )

    def _once(self, place: str, topic: str, message: str) -> Iterator[Notice]:
        if topic not in self._said:
            self._said.add(topic)
            yield Notice(f"from {place}", message)
