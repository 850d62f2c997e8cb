"""Applies a file of labels to a store: its tables are read again, and replace those of their source."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError, UsageError
from metalead_kg.extraction.closed_names import ClosedNames
from metalead_kg.extraction.labels.records import has_table
from metalead_kg.extraction.outcome import Outcome
from metalead_kg.extraction.runs.pdfs import checksum_of
from metalead_kg.extraction.runs.reading import relabelled
from metalead_kg.extraction.runs.run import mention_of
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.graph.ingest import restaged, stage
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.reviewed import Reviews, TableContent, TableKey, reviews_in, tables_of
from metalead_kg.graph.update import Update, updating
from metalead_kg.model.labels import PaperLabels
from metalead_kg.model.metalead_json import metalead_json
from metalead_kg.model.records import Record
from metalead_kg.model.text import counted
from metalead_kg.read import read_file
from metalead_kg.read.pdf.document import read_document
from metalead_kg.show.table import Table
from metalead_kg.store.base import Store

_COLUMNS = ("source", "paper", "page", "table", "results", "added", "changed", "removed", "not_placed")
Saved = Mapping[str, PaperLabels]


def relabel(
    store: Store,
    saved: Saved,
    pdfs: Sequence[Path],
    sources: Collection[str],
    vocabulary: Vocabulary | None,
    *,
    dry_run: bool,
) -> Table:
    rows: list[dict[str, Any]] = []
    notes: list[str] = []
    with tempfile.TemporaryDirectory(prefix="metalead-kg-") as scratch, updating(store) as update:
        homes = _homes(update, saved, sources, vocabulary)
        reviews = _read_again(saved, _found(saved, pdfs), vocabulary, Path(scratch))
        for name, mentions in homes.items():
            with update.records(name) as records:
                taken: dict[str, dict[TableKey, TableContent]] = defaultdict(dict)
                for checksum, mention in mentions.items():
                    before, paper = tables_of(records, mention), records.mentions[mention].key
                    for key, content in reviews[checksum].items():
                        if content != before[key] or _is_checked(saved[checksum], key):
                            taken[checksum][key] = content
                            rows.append(
                                {"source": name, "paper": paper, **_change(key, before[key], content)}
                            )
                            notes += _unplaced(f"{paper}, {key.table}", content)
                if taken and not dry_run:
                    update.add(*restaged(update.sources[name], records, taken, Path(scratch)))
    return Table(_COLUMNS, rows, notes)


def _homes(
    update: Update, saved: Saved, sources: Collection[str], vocabulary: Vocabulary | None
) -> dict[str, dict[str, int]]:
    """For each source the PDFs that it holds, with their mentions."""
    holders: dict[str, dict[str, int]] = defaultdict(dict)
    closed: dict[tuple[str, str], str | None] = {}
    for name in sources or update.sources:
        with update.records(update.before.source(name).name) as records:
            for mention, paper in enumerate(records.mentions):
                if paper.pdf_sha256 and paper.pdf_sha256 in saved:
                    holders[paper.pdf_sha256][name] = mention
                    closed[name, paper.pdf_sha256] = (paper.run or {}).get("vocabulary")
    homes: dict[str, dict[str, int]] = defaultdict(dict)
    for checksum, labels in saved.items():
        if not holders[checksum]:
            where = f"The source {' or '.join(sources)} has no" if sources else "No source has"
            raise InputError(
                f"{where} results from the PDF that the labels of {labels.paper} were made on."
                " Ingest its run first, or give the labels to `extract --labels`."
            )
        (name, mention), *others = holders[checksum].items()
        if others:
            raise UsageError(
                f"{labels.paper} is in the sources {', '.join(holders[checksum])}. Name one with --source."
            )
        if closed[name, checksum] != (vocabulary and vocabulary.checksum):
            step = "Give the same one with" if closed[name, checksum] else "Leave out"
            made = "a" if closed[name, checksum] else "no"
            raise UsageError(
                f"The source '{name}' was extracted with {made} vocabulary. {step} --vocabulary."
            )
        homes[name][checksum] = mention
    return homes


def _found(saved: Saved, pdfs: Sequence[Path]) -> dict[str, Path]:
    """A PDF that has been renamed is found too, after those that have their old names."""
    names = {labels.paper for labels in saved.values()}
    found: dict[str, Path] = {}
    for path in sorted(pdfs, key=lambda path: path.name not in names):
        if len(found) == len(saved):
            break
        if isinstance(checksum := checksum_of(path), str) and checksum in saved:
            found[checksum] = path
    if missing := [labels.paper for checksum, labels in saved.items() if checksum not in found]:
        raise InputError(
            f"None of these PDFs is the very file that the labels of {missing[0]} were made on. Add its path."
        )
    return found


def _read_again(
    saved: Saved, pdfs: Mapping[str, Path], vocabulary: Vocabulary | None, scratch: Path
) -> Reviews:
    """By way of a run file, so that the results are those that `extract` and `ingest` would give."""
    names, run = ClosedNames(vocabulary) if vocabulary else None, scratch / "run.json"
    outcomes = (_outcome(pdfs[checksum], labels, names) for checksum, labels in saved.items())
    with run.open("w", encoding="utf-8") as stream:
        stream.writelines(metalead_json((mention_of(each, {}), each.records) for each in outcomes))
    (reading,) = read_file(run)
    with RecordFile(stage(reading, "labels", scratch).records) as records:
        return defaultdict(dict, reviews_in(records))


def _outcome(pdf: Path, labels: PaperLabels, names: ClosedNames | None) -> Outcome:
    document = read_document(pdf, appendix=True)
    for each in labels.tables:
        alone = labels.model_copy(update={"tables": (each,)})
        if each.labels and not any(has_table(alone, t) for t in document.tables if t.page == each.page):
            raise InputError(
                f"The labels of {each.table} on page {each.page} of {labels.paper} cover no number."
                " Check their page and boxes."
            )
    return relabelled(document, labels, None, names)


def _is_checked(labels: PaperLabels, key: TableKey) -> bool:
    """A person's word is kept even where it changes nothing today."""
    tables = (table for table in labels.tables if (table.page, table.table) == key)
    return any(label.checked for table in tables for label in table.labels)


def _change(key: TableKey, before: TableContent, after: TableContent) -> dict[str, Any]:
    def cells(records: list[Record]) -> Counter[object]:
        return Counter((record.evidence and record.evidence.box, record.score) for record in records)

    def whole(records: list[Record]) -> Counter[str]:
        return Counter(record.model_copy(update={"confidence": None}).to_json() for record in records)

    added = (cells(after.records) - cells(before.records)).total()
    return {
        **key._asdict(),
        "results": len(after.records),
        "added": added,
        "changed": (whole(after.records) - whole(before.records)).total() - added,
        "removed": (cells(before.records) - cells(after.records)).total(),
        "not_placed": len(after.unplaced),
    }


def _unplaced(place: str, content: TableContent) -> Iterator[str]:
    for reason, count in Counter(number["Reason"] for number in content.unplaced).items():
        yield f"{place}: {counted(count, 'number')} not placed: {reason}."
