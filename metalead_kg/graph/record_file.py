"""A source's records, kept in one SQLite file. They are the truth from which the graph is derived."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from metalead_kg.errors import StoreError
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.read.model import Entry, Item, Notice, SetAside

NO_MENTION = -1
_BATCH = 5000
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE mentions (id INTEGER PRIMARY KEY, paper TEXT NOT NULL);
CREATE TABLE records (mention INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE set_aside (mention INTEGER NOT NULL, place TEXT NOT NULL, reason TEXT NOT NULL, raw TEXT NOT NULL);
CREATE TABLE notices (place TEXT NOT NULL, message TEXT NOT NULL);
"""


class Written(NamedTuple):
    checksum: str
    results: int
    set_aside: int


def write_record_file(path: Path, items: Iterable[Item]) -> Written:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            written = _Writer(database).write(items)
            database.execute("CREATE INDEX by_mention ON records (mention)")
            database.commit()
            return written
    except sqlite3.OperationalError as error:
        raise StoreError(f"Can't write to {path.parent}: {error}. Free some space, or set TMPDIR.") from None


class _Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._mentions: dict[str, int] = {}
        self._last: tuple[PaperRef | None, int, str] = (None, NO_MENTION, "")
        self._sum = 0  # a sum of hashes doesn't depend on the order of the records

    def write(self, items: Iterable[Item]) -> Written:
        batch: list[tuple[int, str]] = []
        results = set_aside = 0
        for item in items:
            if isinstance(item, Notice):
                self._database.execute("INSERT INTO notices VALUES (?, ?)", item)
                continue
            mention, paper_hash = self._mention(item.paper)
            if isinstance(item, SetAside):
                raw = json.dumps(item.raw)
                self._database.execute(
                    "INSERT INTO set_aside VALUES (?, ?, ?, ?)", (mention, item.place, item.reason, raw)
                )
                self._count(f"{paper_hash} aside {raw}")
                set_aside += 1
            elif item.record:
                batch.append((mention, item.record.to_json()))
                self._count(paper_hash + batch[-1][1])
                results += 1
                if len(batch) == _BATCH:
                    self._flush(batch)
        self._flush(batch)
        return Written(hashlib.sha256(str(self._sum).encode()).hexdigest(), results, set_aside)

    def _flush(self, batch: list[tuple[int, str]]) -> None:
        self._database.executemany("INSERT INTO records VALUES (?, ?)", batch)
        batch.clear()

    def _count(self, content: str) -> None:
        self._sum += int.from_bytes(hashlib.sha256(content.encode()).digest())

    def _mention(self, paper: PaperRef | None) -> tuple[int, str]:
        if paper is None:
            return NO_MENTION, ""
        if paper is not self._last[0]:
            content = paper.to_json()
            if content not in self._mentions:
                self._mentions[content] = len(self._mentions)
                self._database.execute(
                    "INSERT INTO mentions VALUES (?, ?)", (self._mentions[content], content)
                )
                self._count(content)
            self._last = (paper, self._mentions[content], hashlib.sha256(content.encode()).hexdigest())
        return self._last[1:]


class RecordFile:
    def __init__(self, path: Path) -> None:
        self._address = f"{path.absolute().as_uri()}?immutable=1"
        self._database: sqlite3.Connection | None = None

    def __enter__(self) -> "RecordFile":
        return self

    def __exit__(self, *_: object) -> None:
        if self._database:
            self._database.close()

    @cached_property
    def mentions(self) -> list[PaperRef]:
        return [
            PaperRef.model_validate_json(row[0])
            for row in self._rows("SELECT paper FROM mentions ORDER BY id")
        ]

    def mentions_with_records(self) -> list[int]:
        return [row[0] for row in self._rows("SELECT DISTINCT mention FROM records WHERE mention >= 0")]

    def record_texts(self, mention: int) -> Iterator[str]:
        """The JSON of one mention's records, in the file's order."""
        return (
            row[0]
            for row in self._rows("SELECT record FROM records WHERE mention = ? ORDER BY rowid", mention)
        )

    def records(self, mention: int) -> Iterator[Record]:
        return map(Record.model_validate_json, self.record_texts(mention))

    def entries(self) -> Iterator[Entry]:
        """Every record with its paper, in the file's order."""
        for mention, content in self._rows("SELECT mention, record FROM records ORDER BY rowid"):
            yield Entry(self.paper(mention), Record.model_validate_json(content))

    def set_aside(self) -> Iterator[SetAside]:
        for mention, place, reason, raw in self._rows("SELECT * FROM set_aside ORDER BY rowid"):
            yield SetAside(self.paper(mention), place, reason, json.loads(raw))

    def notices(self) -> Iterator[Notice]:
        return (Notice(*row) for row in self._rows("SELECT * FROM notices ORDER BY rowid"))

    def paper(self, mention: int) -> PaperRef | None:
        return None if mention == NO_MENTION else self.mentions[mention]

    def _rows(self, sql: str, *parameters: Any) -> Iterator[Any]:
        try:
            self._database = self._database or sqlite3.connect(self._address, uri=True)
            for row in self._database.execute(sql, parameters):  # noqa: UP028 (`yield from` would close a closed cursor)
                yield row
        except sqlite3.Error as error:
            raise StoreError(f"A source's records can't be read ({error}): {self._address}") from None
