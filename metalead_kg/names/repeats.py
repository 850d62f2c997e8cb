"""Tells the results that a paper prints more than once."""

from collections.abc import Iterable

from metalead_kg.model.records import Record
from metalead_kg.names.keys import name_key


def without_repeats(records: Iterable[Record]) -> tuple[tuple[Record, ...], tuple[Record, ...]]:
    """A result that a later table prints again counts once. Two systems that tie are two results."""
    tables: dict[object, str | None] = {}
    first: list[Record] = []
    repeats: list[Record] = []
    for record in records:
        table = record.evidence.table if record.evidence else None
        names = (name_key(record.test), name_key(record.metric), record.train, *record.conditions.items())
        system = name_key(record.method or "")
        (first if tables.setdefault((names, record.score, system), table) == table else repeats).append(
            record
        )
    return tuple(first), tuple(repeats)
