"""What the parts of `KnowledgeGraph` share."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from metalead_kg._answers.view import NamesLayer, SourceNames, View, open_view
from metalead_kg._store import open_store

FilePath = str | os.PathLike[str]


class GraphBase:
    def __init__(self, store: FilePath | None = None) -> None:
        self._store = open_store(store)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._store.location!r})"

    def _view(
        self, sources: SourceNames = None, names: NamesLayer = "canonical"
    ) -> AbstractContextManager[View]:
        return open_view(self._store, sources, names)


def as_paths(files: FilePath | Iterable[FilePath]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
