"""Writes records as Hugging Face model-index metadata, with one model for each method."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

import yaml

from metalead_kg.model.metalead_json import paper_fields, record_fields
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.model.things import Board
from metalead_kg.names.folding import Names
from metalead_kg.names.vocabulary import find_term
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.publish.export.selection import entries
from metalead_kg.query.view import View
from metalead_kg.read.hub_results import OWN_ARGS, result_fields
from metalead_kg.read.loose import members

_SPLITS = {"train": "train", "dev": "validation", "test": "test"}


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _number(dumper: yaml.SafeDumper, number: Decimal) -> yaml.Node:
    text = format(number, "f")
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in text else 'int'}", text)


_Dumper.add_representer(Decimal, _number)


def write_model_index(view: View, output: BinaryIO, options: ExportOptions) -> None:
    heading = b"model-index:\n"
    for name, own in groupby(_by_model(view, options), itemgetter(0)):
        results: dict[str, dict[str, Any]] = {}
        for _, paper, record in own:
            setting, metric = _entry(name, paper, record, view.names)
            results.setdefault(json.dumps(setting), {**setting, "metrics": []})["metrics"].append(metric)
        model_entry = [{"name": name, "results": list(results.values())}]
        text = yaml.dump(model_entry, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
        output.write(heading + text.encode())
        heading = b""
    if heading:
        output.write(b"model-index: []\n")


def _by_model(view: View, options: ExportOptions) -> Iterator[tuple[str, PaperRef | None, Record]]:
    """Each model's records together, the models in order of first mention. They are gathered on disk."""
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE entries (model, paper, record)")
        spool.executemany("INSERT INTO entries VALUES (?, ?, ?)", _spooled(view, options))
        for model, paper, record in spool.execute(
            "SELECT * FROM entries ORDER BY MIN(rowid) OVER (PARTITION BY model), rowid"
        ):
            yield model, paper and PaperRef.model_validate_json(paper), Record.model_validate_json(record)


def _spooled(view: View, options: ExportOptions) -> Iterator[tuple[str, str | None, str]]:
    for source, paper, record in entries(view, options):
        model = record.method or f"unnamed method of {paper.key if paper else source.name}"
        yield model, paper.to_json() if paper else None, record.to_json()


def _entry(
    model: str, paper: PaperRef | None, record: Record, names: Names
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Names are as written, and types are the Hub's ids where they are known."""
    board = names.board(record.task, record.train, record.test, record.metric)
    task = find_term("task", board.task.label)
    setting: dict[str, Any] = {
        "task": {"type": task.hub[0] if task and task.hub else board.task.id, "name": record.task},
        "dataset": _dataset(board, record.test),
    }
    if paper and paper.url:
        setting["source"] = {"name": paper.title or paper.key, "url": paper.url}
    fields = record_fields(record) | ({"Paper": paper.key, **paper_fields(paper)} if paper else {})
    metric = {"type": board.metric.id.replace("-", "_"), "name": record.metric, "value": fields["Result"]}
    read_back = result_fields(model, setting, members(metric))
    differing = {
        key: fields.get(key) for key in (*fields, *read_back) if fields.get(key) != read_back.get(key)
    }
    return setting, metric | ({"args": {OWN_ARGS: differing}} if differing else {})


def _dataset(board: Board, name: str) -> dict[str, str]:
    family = board.test.family
    term = find_term("dataset", family.label) if family else None
    fallback = family.id if family else board.test.id
    hub_id, _, config = (term.hub[0] if term and term.hub else fallback).partition(":")
    return {
        "type": hub_id,
        "name": name,
        **({"config": config} if config else {}),
        "split": _SPLITS[board.test.split],
    }
