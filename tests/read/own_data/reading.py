"""Reads a file without a store, for the tests of the readers."""

from typing import NamedTuple

from metalead_kg.read import read_file
from metalead_kg.read.model import Entry, Notice, ReadOptions, SetAside


class Read(NamedTuple):
    entries: list
    set_aside: list
    notices: list

    def values(self, *fields):
        """These fields of each record: `paper` is its paper's key, and numbers are floats."""

        def value(entry, field):
            if field == "paper":
                return entry.paper and entry.paper.key
            found = getattr(entry.record, field)
            return float(found) if field in ("score", "uncertainty") and found is not None else found

        rows = [tuple(value(entry, field) for field in fields) for entry in self.entries]
        return [row[0] for row in rows] if len(fields) == 1 else rows

    def said(self, text):
        return any(text in f"{place}: {message}" for place, message in self.notices)


def read(path, columns=None, *, keep=(), encoding=None, **defaults):
    options = ReadOptions(columns or {}, defaults, keep, encoding)
    items = [item for reading in read_file(path, options) for item in reading.items]
    return Read(
        [item for item in items if isinstance(item, Entry) and item.record],
        [(item.place, item.reason) for item in items if isinstance(item, SetAside)],
        [item for item in items if isinstance(item, Notice)],
    )
