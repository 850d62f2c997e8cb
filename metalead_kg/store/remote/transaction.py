"""A write to a remote store: it fills new graphs, and then publishes a state that names them."""

import io
import json
from collections.abc import Collection, Iterable, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

from metalead_kg.errors import StoreBusyError, StoreError
from metalead_kg.store.base import Transaction
from metalead_kg.store.remote.answers import GraphScope
from metalead_kg.store.remote.layout import GraphLayout, Manifest
from metalead_kg.store.remote.snapshot import RemoteSnapshot

_MARKS_A_REQUEST = 20_000


class RemoteTransaction(Transaction):
    def __init__(self, layout: GraphLayout, base: RemoteSnapshot | None, claim: str) -> None:
        self.base = base
        self.in_doubt = False  # the commit was sent, and nothing came back
        self._layout = layout
        self._server = layout.server
        self._claim = claim
        self._state = f"{int(base.state.partition('-')[0]) + 1 if base else 1:09}-{claim}"
        self._new = f"{layout.prefix}{self._state}/"
        self._numbers = count(1)
        self._graphs = dict(base.manifest.graphs) if base else {}
        self._files = dict(base.manifest.files) if base else {}

    def drop(self, graphs: Collection[str]) -> None:
        for graph in graphs:
            self._graphs.pop(graph, None)

    def load(self, graph: str, documents: Iterable[str]) -> None:
        if not self._graphs.get(graph, "").startswith(self._new):
            self._forget(graph, ())
        for document in documents:
            self._server.add_to_graph(self._graphs[graph], document.encode())

    def patch(self, graph: str, subjects: Sequence[str], documents: Iterable[str]) -> None:
        if subjects:
            self._forget(graph, subjects)
        self.load(graph, documents)

    def _forget(self, graph: str, subjects: Iterable[str]) -> None:
        old, new = self._graphs.get(graph), self._place("graph")
        self._graphs[graph] = new
        if old is None:
            return
        marks = self._place("graph")
        remaining = iter(subjects)
        while batch := list(islice(remaining, _MARKS_A_REQUEST)):
            self._layout.add_statements(marks, (f"<{subject}> a <{marks}> .\n" for subject in batch))
        kept = f"GRAPH <{old}> {{ ?s ?p ?o }} FILTER NOT EXISTS {{ GRAPH <{marks}> {{ ?s a <{marks}> }} }}"
        self._server.update(f"INSERT {{ GRAPH <{new}> {{ ?s ?p ?o }} }} WHERE {{ {kept} }}")
        answers, scope = self._layout.answers, GraphScope([new], [old, marks])
        if (copied := answers.count("?s ?p ?o", scope)) != (wanted := answers.count(kept, scope)):
            raise StoreError(
                f"{self._server.shown} copied {copied:,} of {wanted:,} triples. Raise its limits."
            )

    def put_file(self, name: str, path: Path | None) -> None:
        self._files.pop(name, None)
        if path:
            self._files[name] = self._place("file")
            with path.open("rb") as content:
                self._layout.upload(self._files[name], content)

    def commit(self, catalogue: dict[str, Any]) -> None:
        layout, place = self._layout, self._layout.manifest_place(self._state)
        layout.add("owns", place)
        layout.upload(
            place, io.BytesIO(json.dumps(vars(Manifest(catalogue, self._graphs, self._files))).encode())
        )
        self.in_doubt = True
        try:
            layout.add("state", self._state, provided=layout.fact("claim", f'"{self._claim}"'))
        except StoreError:
            if layout.state() != self._state:
                raise
        state = layout.state()
        if state == (self.base.state if isinstance(self.base, RemoteSnapshot) else None):
            self.in_doubt = False
        if state != self._state:
            raise StoreBusyError("Another writer took the store over, as this one had stalled.")
        self.in_doubt = False

    def sweep(self) -> None:
        """Deletes the graphs that the published state doesn't name, those of killed writers too."""
        layout = self._layout
        owned, states = layout.values("owns"), layout.values("state")
        if self.in_doubt:
            return
        if self._claim not in layout.values("claim"):  # the rest may be the next writer's
            owned = [place for place in owned if place.startswith(self._new)]
        live: set[str] = set()
        if states:
            manifest = layout.manifest(states[-1])
            live = {layout.manifest_place(states[-1]), *manifest.graphs.values(), *manifest.files.values()}
        layout.discard("state", *states[:-1])
        dead = [place for place in owned if place not in live and place.startswith(layout.prefix)]
        self._server.drop_graphs(dead)
        layout.discard("owns", *dead)

    def _place(self, kind: str) -> str:
        """A new graph, noted before it is filled so that a later writer finds it if this one is killed."""
        place = f"{self._new}{kind}/{next(self._numbers)}"
        self._layout.add("owns", place)
        return place
