"""Changes a copy of the index, and notes which shared things the changes touch."""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from metalead_kg.graph.counts import tally
from metalead_kg.graph.index import SCHEMA, Index
from metalead_kg.graph.shared_graph import Scope
from metalead_kg.graph.summary import Summary
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.names.papers import Clues, Paper, evidence_keys, resolve

_SETTINGS_OF_SOURCE = "SELECT id FROM settings WHERE source = ?"


class IndexWriter(Index):
    def __init__(self, path: Path, stored: Path | None) -> None:
        if stored:
            shutil.copyfile(stored, path)
        super().__init__(sqlite3.connect(path))
        self._database.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {'' if stored else SCHEMA}"
        )
        self.touched = Scope()
        self.touched_things: set[str] = set()
        self._touched_keys: set[str] = set()
        self._untallied: set[str] = set()

    def remove(self, source: str) -> None:
        self.drop_results(source)
        self.set_mentions(source, ())
        self.rows("DELETE FROM sources WHERE name = ?", source)

    def set_mentions(self, source: str, mentions: Sequence[Clues]) -> None:
        """A new source comes last in the order of ingest; a replaced one keeps its place."""
        self.rows("INSERT OR IGNORE INTO sources (name) VALUES (?)", source)
        number = self._number(source)
        for mention, paper, clues in self.rows(
            "SELECT id, paper, clues FROM mentions WHERE source = ?", number
        ):
            self.touched.papers.add(paper)
            self._evidence("DELETE FROM evidence WHERE key = ? AND mention = ?", json.loads(clues), mention)
        self.rows("DELETE FROM mentions WHERE source = ?", number)
        for clues in mentions:
            row = self._database.execute(
                "INSERT INTO mentions VALUES (NULL, ?, NULL, ?)", (number, json.dumps(clues))
            )
            self._evidence("INSERT INTO evidence VALUES (?, ?)", clues, row.lastrowid)

    def identify_papers(self) -> tuple[dict[str, Paper], set[str]]:
        """Decides anew on every mention that is linked to a changed one.

        Gives those papers by id, and the sources in which a mention now stands for another paper.
        """
        linked: dict[tuple[int, int], tuple[str, str | None, Clues]] = {}
        seen, waiting = set(self._touched_keys), list(self._touched_keys)
        while waiting:
            for number, mention, source, paper, content in self.rows(
                "SELECT source, mention, name, paper, clues FROM evidence JOIN mentions ON mentions.id = mention"
                " JOIN sources ON sources.id = source WHERE key = ?",
                waiting.pop(),
            ):
                if (number, mention) not in linked:
                    linked[number, mention] = (source, paper, clues := json.loads(content))
                    waiting += (keys := set(evidence_keys(clues)) - seen)
                    seen |= keys
        order = sorted(linked)
        papers = resolve([linked[place][2] for place in order])
        moved = set()
        for place, paper in zip(order, papers, strict=True):
            source, before, _ = linked[place]
            self.touched.papers.update(filter(None, (before, paper.id)))
            if before != paper.id:
                moved.add(source)
                self.rows("UPDATE mentions SET paper = ? WHERE id = ?", paper.id, place[1])
        return {paper.id: paper for paper in papers}, moved

    def settings_of(self, source: str) -> list[WrittenNames]:
        return self.rows(
            "SELECT task, train, test, metric FROM settings WHERE source = ?", self._number(source)
        )

    def drop_results(self, source: str) -> None:
        self._touch(source)
        number = self._number(source)
        self.rows(f"DELETE FROM cells WHERE setting IN ({_SETTINGS_OF_SOURCE})", number)
        for table in ("settings", "things", "methods"):
            self.rows(f"DELETE FROM {table} WHERE source = ?", number)

    def add_results(self, source: str, summary: Summary) -> None:
        number = self._number(source)
        [first] = self.column("SELECT COALESCE(MAX(id), 0) + 1 FROM settings")
        settings = enumerate(zip(summary.settings, summary.boards, strict=True), first)
        self._insert(
            "settings", 10, ((i, number, *names, *board.split("|")) for i, (names, board) in settings)
        )
        self._insert("cells", 4, ((first + c.setting, c.paper, c.converted, c.values) for c in summary.cells))
        self._insert("methods", 2, ((name, number) for name in summary.methods))
        things = (
            (path, number, _json_of(summary.votes, path), _json_of(summary.spellings, path))
            for path in sorted(summary.votes.keys() | summary.spellings.keys())
        )
        self._insert("things", 4, things)
        self._touch(source)

    def finish(self) -> None:
        for paper in self._untallied:
            self.rows("DELETE FROM tallies WHERE paper = ?", paper)
            if cells := self.cells_of_paper(paper):
                self._insert("tallies", 7, [(paper, *tally(cells))])
        self._database.commit()
        [free], [size] = self.column("PRAGMA freelist_count"), self.column("PRAGMA page_count")
        if free > size / 2:
            self.rows("VACUUM")

    def _touch(self, source: str) -> None:
        number = self._number(source)
        self.touched.settings.update(self.settings_of(source))
        self.touched.methods.update(self.column("SELECT name FROM methods WHERE source = ?", number))
        self.touched_things.update(self.column("SELECT path FROM things WHERE source = ?", number))
        self._untallied.update(
            self.column(f"SELECT DISTINCT paper FROM cells WHERE setting IN ({_SETTINGS_OF_SOURCE})", number)
        )

    def _number(self, source: str) -> int:
        number: int = self.column("SELECT id FROM sources WHERE name = ?", source)[0]
        return number

    def _evidence(self, sql: str, clues: Clues, mention: int | None) -> None:
        keys = evidence_keys(clues)
        self._touched_keys.update(keys)
        self._database.executemany(sql, ((key, mention) for key in keys))

    def _insert(self, table: str, width: int, rows: Iterable[Sequence[Any]]) -> None:
        self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)


def _json_of(table: Mapping[str, Any], key: str) -> str | None:
    return json.dumps(table[key], separators=(",", ":")) if key in table else None
