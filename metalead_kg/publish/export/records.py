"""Records as METALEAD's JSON and as CSV, with names as their sources spell them."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from metalead_kg.graph.record_file import NO_MENTION, RecordFile
from metalead_kg.model.metalead_json import metalead_json, paper_fields, record_fields
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.publish.export.selection import entries, record_files
from metalead_kg.query.view import View
from metalead_kg.show.formats import csv_cell

CSV_COLUMNS = (
    *("Paper", "Task", "Train-Dataset", "Test-Dataset", "Metric", "Result", "Experiment-Type", "Method"),
    *("Printed", "Uncertainty", "Notes", "Confidence", "Evidence", "Code"),
    *("PaperURL", "Title", "Authors", "Date", "arXiv", "Anthology", "DOI", "Source"),
    *("Conditions", "Scale", "Doubt"),  # last, for those who count columns
)


def write_metalead(view: View, output: BinaryIO, options: ExportOptions) -> None:
    with record_files(view, options) as files:
        for piece in metalead_json(_papers([records for _, records in files])):
            output.write(piece.encode())


def write_csv(view: View, output: BinaryIO, options: ExportOptions) -> None:
    text = io.TextIOWrapper(output, encoding="utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for source, paper, record in entries(view, options):
        about = {**paper_fields(paper), "Paper": paper.key} if paper else {}
        fields = about | record_fields(record) | {"Printed": record.printed, "Source": source.name}
        writer.writerow(_cell(fields.get(column)) for column in CSV_COLUMNS)
    text.detach()


def _cell(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else csv_cell(value)


def _papers(files: list[RecordFile]) -> Iterator[tuple[PaperRef | None, Iterator[Record], list[Any]]]:
    """Sources that mention a paper in the same words share its entry."""
    places: dict[str, list[tuple[RecordFile, int]]] = defaultdict(list)
    set_aside = defaultdict(list)
    for records in files:
        for number, paper in enumerate(records.mentions):
            places[paper.to_json()].append((records, number))
        for item in records.set_aside():
            set_aside[item.paper.to_json() if item.paper else ""].append(item.raw)
    if set_aside.get("") or any(next(records.record_texts(NO_MENTION), None) for records in files):
        places[""] = [(records, NO_MENTION) for records in files]
    for content, found in places.items():
        everything = chain.from_iterable(records.records(number) for records, number in found)
        yield found[0][0].paper(found[0][1]), everything, set_aside[content]
