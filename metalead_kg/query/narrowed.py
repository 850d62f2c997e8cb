"""Standings and summaries are stored over all sources. For a view of fewer, they are derived into a temporary store."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.whole import Derivation, Graphs
from metalead_kg.namespaces import BASE
from metalead_kg.store.embedded import EmbeddedStore

_RESULT = re.compile(rf"<{re.escape(BASE)}result/(\w+)>")


class TemporaryStore:
    """It is deleted with the last reference to it."""

    def __init__(self, graphs: Iterable[tuple[str, Iterable[str]]]) -> None:
        resources = ExitStack()
        weakref.finalize(self, resources.close)
        folder = Path(tempfile.mkdtemp(prefix="metalead-kg-"))
        resources.callback(shutil.rmtree, folder, ignore_errors=True)
        store = EmbeddedStore(folder)
        with store.write(create=True) as transaction:
            transaction.drop(())
            for graph, documents in graphs:
                transaction.load(graph, documents)
            transaction.commit({})
        self.snapshot = resources.enter_context(store.read())


def narrowed_graphs(derived: Derivation, labels: ThingLabels, *, all_results: bool) -> Graphs:
    """Without `all_results`, the sources' graphs hold only those that a summary links to."""
    linked: set[str] = set()

    def noting_results(documents: Iterable[str]) -> Iterator[str]:
        for document in documents:
            linked.update(_RESULT.findall(document))
            yield document

    for graph, documents in derived.common_graphs(labels):
        yield graph, noting_results(documents)
    yield from derived.source_graphs(None if all_results else linked)
