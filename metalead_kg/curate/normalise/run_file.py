"""A run, whoever made it, read whole so that it can be written again with other names."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.names.papers import clues_of, resolve
from metalead_kg.read import read_file
from metalead_kg.read.model import Entry, SetAside


@dataclass
class PaperResults:
    paper: PaperRef | None
    records: list[Record] = field(default_factory=list)
    set_aside: list[Any] = field(default_factory=list)
    """What could not be read as a record, as it was written."""


def read_run(path: Path) -> list[PaperResults]:
    papers: dict[str, PaperResults] = {}
    for item in (item for reading in read_file(path) for item in reading.items):
        if isinstance(item, Entry | SetAside):
            results = papers.setdefault(item.paper.to_json() if item.paper else "", PaperResults(item.paper))
            if isinstance(item, SetAside):
                results.set_aside.append(item.raw)
            elif item.record:
                results.records.append(item.record)
    if not any(results.records for results in papers.values()):
        raise InputError(f"{path} holds no result that can be read. `metalead-kg ingest` says why.")
    return list(papers.values())


def gold_names(run: list[PaperResults], gold: list[PaperResults]) -> list[Vocabulary | None]:
    """For each paper of the run, the names that the gold has for it; None where the gold lacks it."""
    named = [(results, results.paper) for results in (*gold, *run) if results.paper]
    resolved = resolve([clues_of(paper.model_dump()) for _, paper in named])
    ids = {id(results): paper.id for (results, _), paper in zip(named, resolved, strict=True)}
    records: dict[str | None, list[Record]] = {}
    for results in (results for results in gold if results.paper):
        records.setdefault(ids[id(results)], []).extend(results.records)
    return [_names_in(records.get(ids.get(id(results)), [])) for results in run]


def _names_in(records: list[Record]) -> Vocabulary | None:
    tasks = {record.task for record in records if record.task}
    datasets = {name for record in records for name in (record.train, record.test) if name}
    metrics = {record.metric for record in records}
    return Vocabulary(*(tuple(sorted(names)) for names in (tasks, datasets, metrics))) if records else None
