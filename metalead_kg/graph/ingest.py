"""Takes files into a store as sources: all of them or none."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from metalead_kg.errors import InputError, UsageError
from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.record_file import RecordFile, write_record_file
from metalead_kg.graph.reviewed import Reviews, reviews_to_keep, with_reviews
from metalead_kg.graph.source_graph import mention_clues
from metalead_kg.graph.update import Update, updating
from metalead_kg.model.text import counted, shorten, tidy
from metalead_kg.names.rules import Rules
from metalead_kg.read import read_file
from metalead_kg.read.files import stem_of
from metalead_kg.read.folders import sha256_of
from metalead_kg.read.look_alikes import KNOWN_FORMATS
from metalead_kg.read.model import Reading, ReadOptions
from metalead_kg.store.base import Store

MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class IngestReport:
    """What became of one source. `set_aside`, `notices` and `doubts` hold (place, reason) pairs."""

    source: str
    status: Literal["added", "replaced", "unchanged"]
    results: int
    papers: int
    set_aside: list[tuple[str, str]] = field(default_factory=list)
    notices: list[tuple[str, str]] = field(default_factory=list)
    doubts: list[tuple[str, str]] = field(default_factory=list)  # results that are kept, but not ranked


@dataclass(frozen=True)
class Staged:
    """A source that has been read and is ready to be stored."""

    source: Source
    records: Path
    named: bool  # it keeps its name even if a source of another name has the same content
    rules: str | None = None
    notices: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class IngestOptions:
    name: str | None = None
    replace: bool = False
    strict: bool = False
    licence: str | None = None
    credit: str | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


def ingest(store: Store, paths: Sequence[Path], options: IngestOptions) -> list[IngestReport]:
    with tempfile.TemporaryDirectory(prefix="metalead-kg-") as scratch:
        staged = [one for path in paths for one in stage_file(path, options, Path(scratch))]
        if options.name is not None and len(staged) > 1:
            raise UsageError(f"--name names one source, and these are {len(staged)}. Leave it out.")
        return store_staged(store, staged, replace_existing=options.replace)


def stage_file(path: Path, options: IngestOptions, scratch: Path) -> Iterator[Staged]:
    if path.exists() and not (path.is_file() or path.is_dir()):
        path = _copy_of_pipe(path, scratch)
    for reading in read_file(path, options.reading):
        own_name = _name_of(path) if path.is_dir() else stem_of(path)
        name = (reading.name or own_name) if options.name is None else options.name
        reading.licence, reading.credit = options.licence or reading.licence, options.credit or reading.credit
        staged = stage(reading, name, scratch, named=bool(options.name or reading.name))
        if reading.checksum not in (None, staged.source.checksum):
            raise InputError(
                f"{path}: source '{name}' is cut off or was edited: its checksum differs. Export it again."
            )
        _check_usable(staged, path, strict=options.strict, restored=reading.name is not None)
        source = replace(staged.source, file=_readable(_name_of(path)), file_sha256=sha256_of(path))
        yield replace(staged, source=source)


def _name_of(path: Path) -> str:
    return path.resolve().name if path.name in ("", "..") else path.name


def stage(reading: Reading, name: str, scratch: Path, *, named: bool = True) -> Staged:
    name = _readable(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UsageError(f"A source's name has 1 to {MAX_NAME_LENGTH} characters. Give another with --name.")
    path = Path(tempfile.mkdtemp(dir=scratch)) / "records"
    written = write_record_file(path, reading.items)
    with RecordFile(path) as records:
        runs = [
            {key.casefold(): value for key, value in paper.run.items()}
            for paper in records.mentions
            if paper.run
        ]
    source = Source(
        name=name,
        checksum=written.checksum,
        format=reading.format,
        file="",
        file_sha256="",
        ingested=datetime.now(UTC).isoformat(timespec="seconds"),
        results=written.results,
        set_aside=written.set_aside,
        licence=reading.licence or _stated(runs, "licence") or _stated(runs, "license"),
        credit=reading.credit or _stated(runs, "credit"),
        runs=_distinct_runs(runs),
    )
    return Staged(source, path, named, reading.rules)


def restaged(source: Source, records: RecordFile, reviews: Reviews, scratch: Path) -> tuple[Source, Path]:
    """The source and its records, with the reviewed tables in place of their own."""
    path = Path(tempfile.mkdtemp(dir=scratch)) / "records"
    return replace(source, **write_record_file(path, with_reviews(records, reviews))._asdict()), path


def store_staged(store: Store, staged: Sequence[Staged], *, replace_existing: bool) -> list[IngestReport]:
    with updating(store, create=True) as update:
        names = [one.source.name for one in staged]
        staged = [_keeping_reviews(update, one) if replace_existing else one for one in staged]
        outcomes = [
            _add(update, one, replace_existing and one.source.name not in names[:i])
            for i, one in enumerate(staged)
        ]
        notices = _adopt_rules(update, staged)
    reports = [_report(update, one, *outcome) for one, outcome in zip(staged, outcomes, strict=True)]
    if reports:
        reports[0].notices.extend(notices)
    return reports


def _keeping_reviews(update: Update, staged: Staged) -> Staged:
    if staged.source.name not in update.sources:
        return staged
    with update.records(staged.source.name) as old, RecordFile(staged.records) as new:
        if not (reviews := reviews_to_keep(old, new)):
            return staged
        source, records = restaged(staged.source, new, reviews, staged.records.parent)
        kept = [
            (
                paper.key,
                f"the results of its reviewed tables were kept: {', '.join(str(key.table) for key in tables)}",
            )
            for paper in new.mentions
            if (tables := reviews.get(paper.pdf_sha256 or ""))
        ]
    return replace(staged, source=source, records=records, notices=kept)


def _add(
    update: Update, staged: Staged, may_replace: bool
) -> tuple[str, Literal["added", "replaced", "unchanged"]]:
    new = staged.source
    old = update.sources.get(new.name)
    if old and old.checksum == new.checksum:
        new = replace(old, licence=new.licence or old.licence, credit=new.credit or old.credit)
        if new == old:
            return old.name, "unchanged"
    if old and not may_replace:
        raise InputError(
            f"{new.file or new.name}: a source named '{new.name}' holds other content."
            " Give --replace to replace it, or --name to keep both."
        )
    twin = next((source for source in update.sources.values() if source.checksum == new.checksum), None)
    if twin and not old and not staged.named:
        return twin.name, "unchanged"
    update.add(new, staged.records)
    return new.name, "replaced" if old else "added"


def _adopt_rules(update: Update, staged: Sequence[Staged]) -> list[tuple[str, str]]:
    """An export's aliases and corrections come along into a new store, but never alter other sources."""
    for one in staged:
        if one.rules and (rules := Rules.from_json(one.rules)) != update.rules:
            if update.before.sources or update.rules:
                return [
                    (
                        one.source.file,
                        "its aliases, directions and corrections were not applied: this store has its own",
                    )
                ]
            update.rules = rules
    return []


def _report(
    update: Update, staged: Staged, name: str, status: Literal["added", "replaced", "unchanged"]
) -> IngestReport:
    with RecordFile(staged.records) as records:
        set_aside = [(item.place, item.reason) for item in records.set_aside()]
        notices: list[tuple[str, str]] = [*records.notices(), *staged.notices]
        reporting = records.mentions_with_records()
        doubts = update.doubts.get(name, [])
        if status == "unchanged":
            return IngestReport(
                name, status, staged.source.results, len(reporting), set_aside, notices, doubts
            )
        for clues, paper in zip(mention_clues(records), update.papers[name], strict=True):
            if clues.get("title_key") not in (None, paper.details.get("title_key")):
                known, given = shorten(paper.details["title"]), shorten(clues["title"])
                notices.append(
                    (paper.label, f"the paper keeps its title '{known}'; this file calls it '{given}'")
                )
    papers = len({update.papers[name][mention].id for mention in reporting})
    return IngestReport(name, status, staged.source.results, papers, set_aside, notices, doubts)


def _check_usable(staged: Staged, path: Path, *, strict: bool, restored: bool) -> None:
    source = staged.source
    with RecordFile(staged.records) as records:
        first, notice = next(records.set_aside(), None), next(records.notices(), None)
    example = f" The first is {first.place}: {first.reason}." if first else ""
    if not source.results and not restored:
        looks = f" It was read as {source.format}." if source.format != "folder" else ""
        note = f" {notice.place}: {notice.message}." if notice and not first else ""
        step = _next_step(first.reason if first else note)
        raise InputError(f"{path}: it holds no usable result.{example}{note}{looks}\n{step}")
    if strict and first:
        raise InputError(
            f"{path}: {counted(source.set_aside, 'record')} can't be read, and --strict is on.{example}"
        )


def _next_step(cause: str) -> str:
    if "looks like a PDF" in cause:
        return "Run `metalead-kg extract` on the folder, and ingest the run."
    if cause.startswith("it has no "):
        return (
            "A result needs a dataset, a metric and a score; --default FIELD=VALUE gives one that all share."
        )
    return KNOWN_FORMATS


def _copy_of_pipe(path: Path, scratch: Path) -> Path:
    """Readers go over a file more than once, which a pipe doesn't allow."""
    import shutil

    copy = Path(tempfile.mkdtemp(dir=scratch)) / path.name
    with path.open("rb") as stream, copy.open("wb") as target:
        shutil.copyfileobj(stream, target)
    return copy


def _readable(name: str) -> str:
    return tidy(name.encode(errors="backslashreplace").decode())


def _stated(runs: Iterable[dict[str, Any]], key: str) -> str | None:
    return "; ".join(sorted({tidy(str(run[key])) for run in runs if run.get(key)})) or None


def _distinct_runs(runs: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    described = ({key: run[key] for key in ("engine", "model", "settings") if run.get(key)} for run in runs)
    return [json.loads(run) for run in sorted({json.dumps(run) for run in described if run})]
