"""The tables that a person has labelled. Their results stay when the source's other results are replaced."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from metalead_kg.graph.record_file import NO_MENTION, RecordFile
from metalead_kg.model.records import Evidence, PaperRef, Record
from metalead_kg.names.repeats import without_repeats
from metalead_kg.read.model import Entry, Item

_REVIEWED, _UNPLACED = "reviewed", "Unplaced"


class TableKey(NamedTuple):
    page: int | None
    table: str | None


@dataclass
class TableContent:
    records: list[Record] = field(default_factory=list)
    unplaced: list[Any] = field(default_factory=list)


Reviews = Mapping[str, Mapping[TableKey, TableContent]]
"""By the checksum of their PDF."""


def marked_as_reviewed(run: Mapping[str, Any] | None, tables: Iterable[TableKey]) -> dict[str, Any]:
    """A paper's `Run`, with these tables among its reviewed ones."""
    listed = [key._asdict() for key in sorted({*reviewed_tables(run), *tables})]
    return dict(sorted({**(run or {}), **({_REVIEWED: listed} if listed else {})}.items()))


def reviewed_tables(run: Mapping[str, Any] | None) -> list[TableKey]:
    keys = map(_key, _listed(run, _REVIEWED))
    return [key for key in keys if None not in key]


def tables_of(records: RecordFile, mention: int) -> defaultdict[TableKey, TableContent]:
    tables: defaultdict[TableKey, TableContent] = defaultdict(TableContent)
    for record in records.records(mention):
        evidence = record.evidence or Evidence()
        tables[TableKey(evidence.page, evidence.table)].records.append(record)
    for number in _listed(records.mentions[mention].other_fields, _UNPLACED):
        tables[_key(number.get("Evidence"))].unplaced.append(number)
    return tables


def reviews_in(records: RecordFile) -> Reviews:
    reviews = {}
    for mention, paper in enumerate(records.mentions):
        if paper.pdf_sha256 and (keys := reviewed_tables(paper.run)):
            tables = tables_of(records, mention)
            reviews[paper.pdf_sha256] = {key: tables[key] for key in keys}
    return reviews


def reviews_to_keep(old: RecordFile, new: RecordFile) -> Reviews:
    """Those of the PDFs that `new` has too, but for the tables that it has reviewed itself."""
    earlier, kept = reviews_in(old), {}
    for paper in new.mentions if earlier else ():
        if (checksum := paper.pdf_sha256 or "") in earlier:
            own = reviewed_tables(paper.run)
            kept[checksum] = {key: content for key, content in earlier[checksum].items() if key not in own}
    return {checksum: tables for checksum, tables in kept.items() if tables}


def with_reviews(records: RecordFile, reviews: Reviews) -> Iterator[Item]:
    """All that `records` holds, with the reviewed tables in place of its own."""
    papers: dict[int, PaperRef] = {}
    for mention, paper in enumerate(records.mentions):
        if reviewed := reviews.get(paper.pdf_sha256 or ""):
            papers[id(paper)], results = _overlaid(paper, tables_of(records, mention), reviewed)
        else:
            papers[id(paper)], results = paper, list(records.records(mention))
        yield from (Entry(papers[id(paper)], record) for record in (None, *results))
    yield from (Entry(None, record) for record in records.records(NO_MENTION))
    yield from (item._replace(paper=papers.get(id(item.paper))) for item in records.set_aside())
    yield from records.notices()


def _overlaid(
    paper: PaperRef, own: Mapping[TableKey, TableContent], reviewed: Mapping[TableKey, TableContent]
) -> tuple[PaperRef, list[Record]]:
    tables = {**own, **reviewed}
    by_person = [record for content in reviewed.values() for record in content.records]
    others = [record for key, content in own.items() if key not in reviewed for record in content.records]
    # Of a result that two tables print, the one that a person has seen counts.
    repeats = set(map(id, without_repeats([*by_person, *others])[1]))
    in_order = [tables[key] for key in sorted(tables, key=lambda key: (key.page or 0, key.table or ""))]
    fields = {name: value for name, value in (paper.other_fields or {}).items() if name != _UNPLACED}
    if unplaced := [number for content in in_order for number in content.unplaced]:
        fields[_UNPLACED] = unplaced
    details = {"run": marked_as_reviewed(paper.run, reviewed), "other_fields": fields or None}
    return paper.model_copy(update=details), [
        record for content in in_order for record in content.records if id(record) not in repeats
    ]


def _listed(fields: Mapping[str, Any] | None, name: str) -> list[dict[str, Any]]:
    """Any file of results may use these keys, for anything."""
    found = (fields or {}).get(name)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def _key(place: Any) -> TableKey:
    match place:
        case {"page": int(page), "table": str(table)}:
            return TableKey(page, table)
    return TableKey(None, None)
