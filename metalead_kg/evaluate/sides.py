"""The sides of an evaluation. Each is a stored source, or a file that is read without touching the store."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from metalead_kg.errors import InputError, NotFoundError, StoreError, not_found
from metalead_kg.graph.catalogue import Catalogue, Source
from metalead_kg.graph.ingest import IngestOptions, Staged, stage, stage_file
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.results import NO_PAPER, Result, results_by_paper
from metalead_kg.graph.source_graph import mention_clues
from metalead_kg.model.text import tidy
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Clues, resolve
from metalead_kg.names.rules import Rules
from metalead_kg.query.view import View, open_view
from metalead_kg.read import read_file
from metalead_kg.read.files import stem_of
from metalead_kg.read.model import Entry, Reading, SetAside
from metalead_kg.store.base import Store, missing

SideName = str | os.PathLike[str]


@dataclass
class Side:
    given: str
    source: Source
    records: RecordFile
    names: Names
    rules: Rules
    stored_papers: list[str] | None = None  # for a stored source, the store's paper of each mention

    @classmethod
    def stored(cls, view: View, source: Source, records: RecordFile) -> "Side":
        return cls(source.name, source, records, view.names, view.catalogue.rules, view.papers_of(source))

    @property
    def is_stored(self) -> bool:
        return self.stored_papers is not None

    @cached_property
    def clues(self) -> list[Clues]:
        return mention_clues(self.records)

    @cached_property
    def papers(self) -> list[str]:
        """The paper id of each mention."""
        return self.stored_papers or [paper.id for paper in resolve(self.clues)]

    @cached_property
    def labels(self) -> dict[str, str]:
        """What this side calls each of its papers."""
        return {paper: clues["name"] for paper, clues in zip(self.papers, self.clues, strict=True)}

    def papers_meant_by(self, mentions: Sequence[Clues]) -> list[str | None]:
        """This side's paper for each of these mentions, where it has one."""
        joint = resolve([*self.clues, *mentions])
        own = {id(paper): paper_id for paper, paper_id in zip(joint, self.papers, strict=False)}
        return [own.get(id(paper)) for paper in joint[len(self.clues) :]]

    def papers_in(self, gold: "Side") -> list[str]:
        """The paper id of each mention: the gold's, for a paper that the gold has."""
        if self.is_stored and gold.is_stored:
            return self.papers
        meant = gold.papers_meant_by(self.clues)
        return [known or f"other-{own}" for known, own in zip(meant, self.papers, strict=True)]

    def results(self, papers: Sequence[str]) -> dict[str | None, list[Result]]:
        """The results under these paper ids; None holds those that name no paper."""
        corrections = self.rules.corrections.get(self.source.name, {}) if self.is_stored else {}
        found: dict[str | None, list[Result]] = {}
        for paper, results in results_by_paper(
            self.source.name, self.records, papers, self.names, corrections
        ):
            if kept := [result for result in results if not result.excluded]:
                found.setdefault(None if paper == NO_PAPER else paper, []).extend(kept)
        return found


class Sides:
    """Opens sides by name. All are folded by one set of rules: the store's, if there is a store."""

    def __init__(self, store: Store, stack: ExitStack) -> None:
        self._store = store
        self._stack = stack
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="metalead-kg-")))
        self._store_problem: StoreError | None = None
        try:
            with store.read() as snapshot:  # unlike a view, this never migrates the store
                self._catalogue = Catalogue.from_json(snapshot.catalogue)
        except StoreError as error:
            self._catalogue, self._store_problem = Catalogue(), error
        self._shadowed: set[str] = set()
        self.rules = self._catalogue.rules
        self._names = Names(self.rules)

    def is_source(self, name: SideName) -> bool:
        return isinstance(name, str) and name in self._catalogue.sources

    def open(self, name: SideName) -> Side:
        given = os.fspath(name)
        if self.is_source(name):
            if Path(given).is_file():
                self._shadowed.add(given)
            source = self._view.catalogue.source(given)
            return Side.stored(self._view, source, self._stack.enter_context(self._view.records(source)))
        if not os.path.exists(given):  # noqa: PTH110 (text too long for a path is no error here)
            raise self._missing(given)
        staged = _staged(Path(given), self._scratch)
        records = self._stack.enter_context(RecordFile(staged.records))
        return Side(given, staged.source, records, self._names, self.rules)

    def store_says(self, graph: str, text: str) -> bool:
        """Whether a computed graph is in the store, and has this text in it."""
        if graph not in self._view.catalogue.attachments:
            return False
        return any(triple.object == ox.Literal(text) for triple in self._view.snapshot.triples(graph))

    def notes(self, *, exact: bool) -> Iterator[str]:
        """How the store bears on the scores, where that is not plain from the command."""
        for name in sorted(self._shadowed):
            yield f"'{name}' is both a source and a file. The source is scored; for the file, write ./{name}."
        if self._store_problem and str(self._store_problem) != str(missing(self._store.location)):
            yield f"The store's aliases and metric directions are not applied. {self._store_problem}"
        if self.rules.directions or (not exact and any(self.rules.aliases.values())):
            yield f"The {'' if exact else 'aliases and '}metric directions of {self._store.location} apply."

    @cached_property
    def _view(self) -> View:
        return self._stack.enter_context(open_view(self._store))

    def _missing(self, name: str) -> NotFoundError:
        if self._store_problem:
            return NotFoundError(
                f"There is no file {name}, and no source of that name. {self._store_problem}"
            )
        return not_found("file or source", name, self._catalogue.sources)


@contextmanager
def opening_sides(store: Store) -> Iterator[Sides]:
    with ExitStack() as stack:
        yield Sides(store, stack)


def _staged(path: Path, scratch: Path) -> Staged:
    try:
        staged = list(stage_file(path, IngestOptions(), scratch))
    except InputError:
        # A store refuses a file without results, but a run that found nothing has a score: 0.
        mentions = _mentions_alone(path) if path.is_file() else None
        if mentions is None:
            raise
        return stage(Reading("", mentions), tidy(stem_of(path)) or "run", scratch)
    if len(staged) != 1:
        raise InputError(
            f"{path}: it holds {len(staged)} sources. Ingest it, and name the one that you mean."
        )
    return staged[0]


def _mentions_alone(path: Path) -> list[Entry] | None:
    """The papers of a file that has no record at all, readable or not."""
    mentions = []
    for item in (item for reading in read_file(path) for item in reading.items):
        if isinstance(item, SetAside) or (isinstance(item, Entry) and item.record):
            return None
        if isinstance(item, Entry):
            mentions.append(item)
    return mentions
