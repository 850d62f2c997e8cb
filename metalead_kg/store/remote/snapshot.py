"""One state of a remote store. Reading writes nothing, so it can't keep a writer from deleting that state."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from metalead_kg.errors import MetaleadError, StoreChangedError, StoreError
from metalead_kg.store.base import Answer, Limits, Snapshot, Solutions
from metalead_kg.store.outline import outline_of
from metalead_kg.store.remote import querying, virtuoso
from metalead_kg.store.remote.answers import GraphScope
from metalead_kg.store.remote.layout import GraphLayout, Manifest


class RemoteSnapshot(Snapshot):
    def __init__(self, layout: GraphLayout, state: str, manifest: Manifest, cleanup: ExitStack) -> None:
        self.state = state
        self.manifest = manifest
        self.catalogue = manifest.catalogue
        self._layout = layout
        self._cleanup = cleanup

    def select(self, query: str, graphs: Sequence[str] | None = None) -> Solutions:
        outline, listed = outline_of(query), None
        if self._layout.server.is_virtuoso:
            outline, listed = virtuoso.without_long_list(outline)
        with self._still_published():
            answer = querying.answer(self._layout.answers, outline, self._places(graphs))
        assert isinstance(answer, Solutions)
        if listed:
            column, iris = answer.variables.index(listed[0]), listed[1]
            return Solutions(answer.variables, [row for row in answer.rows if str(row[column]) in iris])
        return answer

    def run_limited(self, query: str, graphs: Sequence[str] | None, limits: Limits) -> Answer:
        from metalead_kg.store.sandbox import run_in_worker

        server = self._layout.server
        target = {"url": server.url, "product": server.product, "places": self._places(graphs)}
        with self._still_published():
            return run_in_worker(target, query, limits)

    def triples(self, graph: str) -> Iterator[ox.Triple]:
        if graph not in self.manifest.graphs:
            return iter(())
        with self._still_published():
            query = "SELECT ?s ?p ?o WHERE { ?s ?p ?o }"
            return querying.triples_of(
                self._layout.answers.select(query, GraphScope([self.manifest.graphs[graph]]))
            )

    def file(self, name: str) -> Path:
        path = self._folder / name
        if not path.exists():
            try:
                with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as partial:
                    self._layout.download(self.manifest.files[name], partial)
            except StoreError:
                self._check()
                raise
            Path(partial.name).replace(path)
        return path

    @cached_property
    def _folder(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="metalead-kg-")))

    def _places(self, graphs: Sequence[str] | None) -> dict[str, str]:
        return {
            name: place for name, place in self.manifest.graphs.items() if graphs is None or name in graphs
        }

    @contextmanager
    def _still_published(self) -> Iterator[None]:
        """A state's graphs are deleted only after the next is published. Until then, an answer was whole."""
        try:
            yield
        except MetaleadError:
            self._check()
            raise
        self._check()

    def _check(self) -> None:
        if self._layout.state() != self.state:
            raise StoreChangedError(
                f"The store at {self._layout.server.shown} changed while it was being read. Try again."
            )
