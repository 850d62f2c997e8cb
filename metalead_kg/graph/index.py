"""The index: what each source adds to the shared things, in one SQLite file.

It is derived from the records, as the graph is. A write looks up here what it touches, so its time doesn't
grow with the store.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from metalead_kg.graph.summary import canonical_values
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.names.papers import Paper, paper_of

INDEX_FILE = "index"
SCHEMA = """
CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE mentions (id INTEGER PRIMARY KEY, source INTEGER, paper TEXT, clues TEXT);
CREATE TABLE evidence (key TEXT, mention INTEGER, PRIMARY KEY (key, mention)) WITHOUT ROWID;
CREATE TABLE settings (
    id INTEGER PRIMARY KEY, source INTEGER, task, train, test, metric, task_id, train_id, test_id, metric_id
);
CREATE TABLE cells (setting INTEGER, paper TEXT, converted INTEGER, scores TEXT);
CREATE TABLE things (path TEXT, source INTEGER, votes TEXT, spellings TEXT, PRIMARY KEY (path, source)) WITHOUT ROWID;
CREATE TABLE methods (name TEXT, source INTEGER, PRIMARY KEY (name, source)) WITHOUT ROWID;
CREATE TABLE tallies (paper TEXT PRIMARY KEY, baseline, proposed, variation, unknown, written, canonical);
CREATE INDEX mentions_of_source ON mentions (source);
CREATE INDEX mentions_of_paper ON mentions (paper);
CREATE INDEX settings_of_source ON settings (source);
CREATE INDEX settings_of_board ON settings (test_id, metric_id, task_id, train_id);
CREATE INDEX cells_of_setting ON cells (setting);
CREATE INDEX cells_of_paper ON cells (paper);
CREATE INDEX things_of_source ON things (source);
CREATE INDEX methods_of_source ON methods (source);
"""
WRITTEN_COLUMNS = ("task", "train", "test", "metric")
CANONICAL_COLUMNS = ("task_id", "train_id", "test_id", "metric_id")
_CELLS = (
    "SELECT source, paper, converted, scores, task, train, test, metric,"
    " task_id || '|' || train_id || '|' || test_id || '|' || metric_id"
    " FROM cells JOIN settings ON settings.id = setting"
)


class IndexedCell(NamedTuple):
    """The results that one source gives for one paper in one setting, each as "p91.2": its type and score."""

    source: int
    paper: str
    names: WrittenNames
    board: str
    written: list[str]
    canonical: list[str]


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def open(cls, path: Path, sources: Collection[str] | None = None) -> Self:
        """A stored index, as if it held only `sources`. Papers keep the identity that all sources give them."""
        database = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
        if sources is not None:
            database.execute("PRAGMA temp_store = MEMORY")
            database.execute(
                "CREATE TEMP TABLE chosen AS SELECT id FROM sources WHERE name IN (SELECT value FROM json_each(?))",
                [json.dumps(list(sources))],
            )
            for table in ("mentions", "settings", "things", "methods"):
                # A temporary view hides the table of its name.
                database.execute(
                    f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE source IN chosen"
                )
        return cls(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self._database.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self._database.execute(sql, parameters)]

    def papers_of(self, source: str) -> list[str]:
        """The paper id of each of a source's mentions."""
        return self.column(
            "SELECT paper FROM mentions WHERE source = (SELECT id FROM sources WHERE name = ?) ORDER BY id",
            source,
        )

    def paper(self, paper_id: str) -> Paper | None:
        """None if no source mentions it."""
        if not self.rows("SELECT 1 FROM mentions WHERE paper = ? LIMIT 1", paper_id):
            return None
        clues = self.column("SELECT clues FROM main.mentions WHERE paper = ? ORDER BY source, id", paper_id)
        return paper_of([json.loads(mention) for mention in clues])

    def has_method(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM methods WHERE name = ? LIMIT 1", name))

    def thing_paths(self) -> set[str]:
        return set(self.column("SELECT path FROM things"))

    def votes(self, path: str) -> Iterator[tuple[list[Any], int]]:
        """A thing's fields as each spelling gives them, with that spelling's uses."""
        for votes in self.column("SELECT votes FROM things WHERE path = ? AND votes IS NOT NULL", path):
            yield from json.loads(votes)

    def spellings(self, path: str) -> list[str] | None:
        """The names as written of a task, dataset or metric; None if no source uses it."""
        found = self.column("SELECT spellings FROM things WHERE path = ? AND spellings IS NOT NULL", path)
        return sorted({name for names in found for name in json.loads(names)}) if found else None

    def settings_naming(self, thing_id: str) -> list[WrittenNames]:
        """The settings whose boards have this thing in their labels, and maybe a few more."""
        key = " || '|' || ".join(CANONICAL_COLUMNS)
        return self.rows(f"SELECT task, train, test, metric FROM settings WHERE instr({key}, ?)", thing_id)

    def cells_of_board(self, key: str) -> list[IndexedCell]:
        condition = " AND ".join(f"{column} = ?" for column in CANONICAL_COLUMNS)
        return list(_cells(self.rows(f"{_CELLS} WHERE {condition}", *key.split("|"))))

    def cells_of_paper(self, paper_id: str) -> list[IndexedCell]:
        return list(_cells(self.rows(f"{_CELLS} WHERE paper = ?", paper_id)))

    def papers_with_results(self) -> list[str]:
        return self.column("SELECT DISTINCT paper FROM cells JOIN settings ON settings.id = setting")


def _cells(rows: Iterable[Any]) -> Iterator[IndexedCell]:
    for source, paper, converted, scores, task, train, test, metric, board in rows:
        written = scores.split()
        canonical = canonical_values(written) if converted else written
        yield IndexedCell(source, paper, (task, train, test, metric), board, written, canonical)
