"""One write to a store: sources come and go, rules change, and only what that touches is derived again."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from metalead_kg._assets import ASSETS
from metalead_kg._graph import terms
from metalead_kg._graph.catalogue import Catalogue, Source, derivation
from metalead_kg._graph.counts import stats
from metalead_kg._graph.labels import Labels
from metalead_kg._graph.record_file import RecordFile
from metalead_kg._graph.shared_graph import Scope, SharedGraph
from metalead_kg._graph.source_graph import SourceGraph, mention_clues
from metalead_kg._graph.summary import Summary
from metalead_kg._names.folding import Names
from metalead_kg._names.papers import Clues, Paper, resolve
from metalead_kg._namespaces import BASE, ONTOLOGY, SHARED_GRAPH
from metalead_kg._store.base import Store, Transaction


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
        self.papers: dict[str, list[Paper]] = {}  # after the commit: the paper of each source's mentions
        self._added: dict[str, Path] = {}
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

    def records(self, name: str) -> RecordFile:
        return RecordFile(self._added.get(name) or self._stored(self.sources[name].records_file))

    def commit(self) -> None:
        before = self.before
        names_changed = (self.rules.aliases, self.rules.directions) != (
            before.rules.aliases,
            before.rules.directions,
        )
        unchanged = self.sources == before.sources and self.rules == before.rules
        if unchanged and not self._attached and not before.is_stale:
            return
        names = Names(self.rules)
        old = (
            {}
            if before.is_stale
            else {n: Summary.load(self._stored(s.summary_file)) for n, s in before.sources.items()}
        )
        self._identify_papers(old)
        kept = {
            name: old[name] for name in self.sources if self._holds(name, old.get(name), names, names_changed)
        }
        gone = [name for name in before.sources if name not in kept]
        attachments = {
            graph: sources
            for graph, sources in before.attachments.items()
            if not (names_changed or graph in self._attached or set(sources) & set(gone))
        }
        afresh = names_changed or not kept
        dropped = {*map(terms.source_graph, gone), *(before.attachments.keys() - attachments.keys())}
        self._transaction.drop(dropped | ({SHARED_GRAPH, ONTOLOGY} if afresh else set()))
        for name in before.sources.keys() - self.sources.keys():
            self._transaction.put_file(before.sources[name].records_file, None)
            self._transaction.put_file(before.sources[name].summary_file, None)

        derived = [self._derive(source, names) for name, source in self.sources.items() if name not in kept]
        summaries = [*kept.values(), *derived]
        shared = SharedGraph(summaries, {p.id: p for papers in self.papers.values() for p in papers}, names)
        if afresh:
            self._transaction.load(
                ONTOLOGY, [(ASSETS / "ontology" / "metalead.ttl").read_text(encoding="utf-8")]
            )
            self._transaction.load(SHARED_GRAPH, terms.documents(shared.statements()))
        else:
            self._refresh(shared, [*derived, *(old[name] for name in gone)], list(old.values()))
        for graph, (statements, sources) in self._attached.items():
            self._transaction.load(graph, terms.documents(statements))
            attachments[graph] = sources
        counts = {"canonical": stats(summaries, exact=False), "exact": stats(summaries, exact=True)}
        self._transaction.commit(
            Catalogue(self.sources, self.rules, attachments, counts, derivation()).to_json()
        )

    def _stored(self, file: str) -> Path:
        assert self._transaction.base
        return self._transaction.base.file(file)

    def _identify_papers(self, old: dict[str, Summary]) -> None:
        clues: dict[str, list[Clues]] = {}
        for name in self.sources:
            with self.records(name) as records:
                clues[name] = (
                    old[name].mentions if name in old and name not in self._added else mention_clues(records)
                )
        papers = iter(resolve([mention for mentions in clues.values() for mention in mentions]))
        self.papers = {name: [next(papers) for _ in mentions] for name, mentions in clues.items()}

    def _holds(self, name: str, summary: Summary | None, names: Names, names_changed: bool) -> bool:
        """Whether a source's stored graph is still what its records would give."""
        return (
            summary is not None
            and name not in self._added
            and summary.papers == [paper.id for paper in self.papers[name]]
            and self.rules.corrections.get(name) == self.before.rules.corrections.get(name)
            and not (names_changed and _folds_otherwise(summary, names, Names(self.before.rules)))
        )

    def _derive(self, source: Source, names: Names) -> Summary:
        with self.records(source.name) as records:
            graph = SourceGraph(
                source, records, [paper.id for paper in self.papers[source.name]], names, self.rules
            )
            self._transaction.load(terms.source_graph(source.name), terms.documents(graph.statements()))
        graph.summary.save(self._scratch / source.summary_file)
        self._transaction.put_file(source.summary_file, self._scratch / source.summary_file)
        if source.name in self._added:
            self._transaction.put_file(source.records_file, self._added[source.name])
        return graph.summary

    def _refresh(self, shared: SharedGraph, changed: list[Summary], old: list[Summary]) -> None:
        """Describes again the shared things that the changed sources use, and the boards that they relabel."""
        scope = Scope.of(changed)
        old_labels = Labels(old)
        for path in {path for summary in changed for path in summary.votes}:
            was, now = old_labels.winner(path), shared.labels.winner(path)
            if was and now and was != now:
                thing = path.partition("/")[2]
                for summary in old:
                    scope.settings.update(
                        s for s, key in zip(summary.settings, summary.boards, strict=True) if thing in key
                    )
        described = dict(shared.describe(scope))
        self._transaction.forget(SHARED_GRAPH, (BASE + path for path in described))
        self._transaction.load(SHARED_GRAPH, terms.documents(filter(None, described.values())))


def _folds_otherwise(summary: Summary, names: Names, old_names: Names) -> bool:
    return any(names.board(*setting) != old_names.board(*setting) for setting in summary.settings)
