"""One write to a store: sources come and go, rules change, and only what that touches is derived again."""

import sqlite3
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from metalead_kg.assets import ASSETS
from metalead_kg.errors import StoreError
from metalead_kg.graph import terms
from metalead_kg.graph.catalogue import Catalogue, Source, derivation
from metalead_kg.graph.counts import stats
from metalead_kg.graph.index import INDEX_FILE, Index
from metalead_kg.graph.index_writer import IndexWriter
from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.shared_graph import SharedGraph
from metalead_kg.graph.source_graph import SourceGraph, mention_clues
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Paper
from metalead_kg.namespaces import BASE, ONTOLOGY, SHARED_GRAPH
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
        self._added: dict[str, Path] = {}
        self._compacting = False
        self._attached: dict[str, tuple[list[str], list[str]]] = {}

    def add(self, source: Source, records: Path) -> None:
        """Adds a source, or replaces the one of its name."""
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
        path = self._scratch / INDEX_FILE
        try:
            with IndexWriter(path, None if before.is_stale else self._stored(INDEX_FILE)) as index:
                attachments = self._write_graphs(index)
                index.finish()
                counts = {"canonical": stats(index, exact=False), "exact": stats(index, exact=True)}
        except sqlite3.Error as error:
            raise StoreError(
                f"Can't write the index in {self._scratch.parent}: {error}. The store is unchanged."
            ) from None
        self._transaction.put_file(INDEX_FILE, path)
        for name in before.sources.keys() - self.sources.keys():
            self._transaction.put_file(before.sources[name].records_file, None)
        for name, records in self._added.items():
            self._transaction.put_file(self.sources[name].records_file, records)
        self._transaction.commit(
            Catalogue(self.sources, self.rules, attachments, counts, derivation()).to_json()
        )

    def _write_graphs(self, index: IndexWriter) -> dict[str, list[str]]:
        """Gives the attachments that the store then has."""
        before, names = self.before, Names(self.rules)
        names_changed = (self.rules.aliases, self.rules.directions) != (
            before.rules.aliases,
            before.rules.directions,
        )
        outdated = self._identify_papers(index) | self._newly_corrected()
        if names_changed:
            old_names = Names(before.rules)
            outdated.update(
                n for n in self.sources if _fold_otherwise(index.settings_of(n), names, old_names)
            )
        gone = {name for name in before.sources if name in outdated or name not in self.sources}
        changed = gone
        if before.is_stale:  # an upgrade derives every source again, and must not cost what was saved on them
            changed = {*self._added, *self._newly_corrected(), *(before.sources.keys() - self.sources.keys())}
        attachments = {
            graph: sources
            for graph, sources in before.attachments.items()
            if not (names_changed or graph in self._attached or changed.intersection(sources))
        }
        afresh = names_changed or outdated.issuperset(self.sources)
        dropped = {*map(terms.source_graph, gone), *(before.attachments.keys() - attachments.keys())}
        self._transaction.drop(dropped | ({SHARED_GRAPH, ONTOLOGY} if afresh else set()))
        for name in self.sources:
            if name in outdated:
                self._derive(self.sources[name], index, names)
        shared = SharedGraph(index, names)
        if afresh:
            self._transaction.load(
                ONTOLOGY, [(ASSETS / "ontology" / "metalead.ttl").read_text(encoding="utf-8")]
            )
            self._transaction.load(SHARED_GRAPH, terms.documents(shared.statements()))
        else:
            self._refresh(shared, index)
        for graph, (statements, sources) in self._attached.items():
            self._transaction.load(graph, terms.documents(statements))
            attachments[graph] = sources
        return attachments

    def _stored(self, file: str) -> Path:
        assert self._transaction.base
        return self._transaction.base.file(file)

    def _identify_papers(self, index: IndexWriter) -> set[str]:
        """Gives the sources that are new to the index, and those whose papers have changed."""
        if not self.before.is_stale:
            for name in self.before.sources.keys() - self.sources.keys():
                index.remove(name)
        new = [name for name in self.sources if name in self._added or self.before.is_stale]
        for name in new:
            with self.records(name) as records:
                index.set_mentions(name, mention_clues(records))
        papers, moved = index.identify_papers()
        self.papers = {name: [papers[paper] for paper in index.papers_of(name)] for name in new}
        return moved.union(new)

    def _newly_corrected(self) -> set[str]:
        now, before = self.rules.corrections, self.before.rules.corrections
        return {name for name in self.sources if now.get(name) != before.get(name)}

    def _derive(self, source: Source, index: IndexWriter, names: Names) -> None:
        index.drop_results(source.name)
        with self.records(source.name) as records:
            graph = SourceGraph(source, records, index.papers_of(source.name), names, self.rules)
            self._transaction.load(terms.source_graph(source.name), terms.documents(graph.statements()))
        index.add_results(source.name, graph.summary)

    def _refresh(self, shared: SharedGraph, index: IndexWriter) -> None:
        """Describes again the shared things that the changed sources use, and the boards that they relabel."""
        with Index.open(self._stored(INDEX_FILE)) as old:
            old_labels = ThingLabels(old)
            for path in index.touched_things:
                was, now = old_labels.winner(path), shared.labels.winner(path)
                if was and now and was != now:
                    index.touched.settings.update(index.settings_naming(path.partition("/")[2]))
        described = dict(shared.describe(index.touched))
        self._transaction.forget(SHARED_GRAPH, (BASE + path for path in described))
        self._transaction.load(SHARED_GRAPH, terms.documents(filter(None, described.values())))


def _fold_otherwise(settings: Iterable[WrittenNames], names: Names, old_names: Names) -> bool:
    return any(names.board(*setting) != old_names.board(*setting) for setting in settings)
