"""One write to a store: sources come and go, rules change, and only what that touches is derived again."""

import sqlite3
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from metalead_kg.errors import StoreError
from metalead_kg.graph import terms
from metalead_kg.graph.carrying import carried
from metalead_kg.graph.catalogue import Catalogue, Source, derivation
from metalead_kg.graph.counts import stats
from metalead_kg.graph.index import INDEX_FILE
from metalead_kg.graph.index_writer import IndexWriter
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.rewrite import Rewrite
from metalead_kg.graph.whole import Derivation
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Paper
from metalead_kg.store.base import Store, Transaction


@contextmanager
def updating(store: Store, *, create: bool = False) -> Iterator["Update"]:
    """Commits when the block ends without an error, and only if something changed."""
    with (
        store.write(create=create) as transaction,
        tempfile.TemporaryDirectory(prefix="metalead-kg-") as scratch,
    ):
        update = Update(transaction, Path(scratch))
        yield update
        update.commit()


class Update:
    def __init__(self, transaction: Transaction, scratch: Path) -> None:
        self._transaction = transaction
        self._scratch = scratch
        self.before = Catalogue.from_json(transaction.base.catalogue) if transaction.base else Catalogue()
        self.sources = dict(self.before.sources)
        self.rules = self.before.rules
        self.papers: dict[str, list[Paper]] = {}  # after the commit: the papers of each new source's mentions
        self.doubts: dict[str, list[tuple[str, str]]] = {}  # and each new source's (result, reason)
        self._added: dict[str, Path] = {}
        self._compacting = False
        self._attached: dict[str, tuple[list[str], list[str]]] = {}

    def add(self, source: Source, records: Path) -> None:
        """Adds a source, or replaces the one of its name."""
        if source.name in self.sources and (rules := self.rules.corrections.get(source.name)):
            with self.records(source.name) as old, RecordFile(records) as new:
                kept = carried(source.name, rules, old, new, Names(self.rules))
            self.rules = replace(self.rules, corrections=self.rules.corrections | {source.name: kept})
        self.sources[source.name] = source
        self._added[source.name] = records

    def remove(self, name: str) -> None:
        """Removes a source, and the corrections made to it."""
        self.before.source(name)
        self.sources.pop(name, None)
        corrections = {source: kept for source, kept in self.rules.corrections.items() if source != name}
        self.rules = replace(self.rules, corrections=corrections)

    def attach(self, graph: str, statements: Iterable[str], computed_from: Collection[str]) -> None:
        """Stores a graph that is dropped as soon as one of the sources it was computed from changes."""
        self._attached[graph] = (list(statements), sorted(computed_from))

    def compact(self) -> None:
        self._transaction.compact()
        self._compacting = True

    def records(self, name: str) -> RecordFile:
        return RecordFile(self._added.get(name) or self._stored(self.sources[name].records_file))

    def commit(self) -> None:
        before = self.before
        unchanged = self.sources == before.sources and self.rules == before.rules
        if unchanged and not (self._attached or self._compacting or before.is_stale):
            return
        path, names = self._scratch / INDEX_FILE, Names(self.rules)
        fresh = [name for name in self.sources if name in self._added or before.is_stale]
        stored = None if len(fresh) == len(self.sources) else self._stored(INDEX_FILE)
        attachments = self._kept_attachments()
        try:
            with IndexWriter(path, stored, names) as index:
                derived = Derivation(index, names, self.rules, list(self.sources.values()), self.records)
                rewrite = Rewrite(self._transaction, index, derived, before, stored)
                self.papers = rewrite.plan(fresh)
                # A saved evaluation names papers, so it goes when one of its sources means another by a mention.
                attachments = {
                    g: sources
                    for g, sources in attachments.items()
                    if rewrite.moved.keys().isdisjoint(sources)
                }
                rewrite.write(dropped=before.attachments.keys() - attachments.keys())
                self.doubts = rewrite.doubts
                index.finish()
                counts = {"canonical": stats(index, exact=False), "exact": stats(index, exact=True)}
        except sqlite3.Error as error:
            raise StoreError(
                f"Can't write the index in {self._scratch.parent}: {error}. The store is unchanged."
            ) from None
        for graph, (statements, sources) in self._attached.items():
            self._transaction.load(graph, terms.documents(statements))
            attachments[graph] = sources
        self._transaction.put_file(INDEX_FILE, path)
        for name in before.sources.keys() - self.sources.keys():
            self._transaction.put_file(before.sources[name].records_file, None)
        for name, records in self._added.items():
            self._transaction.put_file(self.sources[name].records_file, records)
        self._transaction.commit(
            Catalogue(self.sources, self.rules, attachments, counts, derivation()).to_json()
        )

    def _kept_attachments(self) -> dict[str, list[str]]:
        """An upgrade derives every source again, and must not cost what was saved on them."""
        now, before = self.rules, self.before.rules
        if (now.aliases, now.directions) != (before.aliases, before.directions):
            return {}
        unchanged = {
            name
            for name in self.sources
            if name not in self._added and now.corrections.get(name) == before.corrections.get(name)
        }
        return {
            graph: sources
            for graph, sources in self.before.attachments.items()
            if graph not in self._attached and unchanged.issuperset(sources)
        }

    def _stored(self, file: str) -> Path:
        assert self._transaction.base
        return self._transaction.base.file(file)
