"""The methods that change a store. Each is all or nothing."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from metalead_kg.api.base import FilePath, GraphBase, as_paths
from metalead_kg.model.things import Direction, Kind

if TYPE_CHECKING:
    from metalead_kg.graph.ingest import IngestReport


class Writing(GraphBase):
    def ingest(
        self,
        files: FilePath | Iterable[FilePath],
        *,
        name: str | None = None,
        replace: bool = False,
        strict: bool = False,
        licence: str | None = None,
        credit: str | None = None,
        columns: Mapping[str, str] | None = None,
        defaults: Mapping[str, str] | None = None,
        keep: str | Iterable[str] = (),
        encoding: str | None = None,
    ) -> list["IngestReport"]:
        """Adds each file or folder as a source named after it, and creates the store if need be.

        A record that can't be read is set aside and reported; `strict` refuses its file instead.
        `columns` maps a table's own headers to fields, and `defaults` gives fields that rows leave out.
        `keep` names the only columns to read as scores, and `encoding` that of text which is not Unicode.
        """
        from metalead_kg.graph.ingest import IngestOptions, ingest
        from metalead_kg.read.model import ReadOptions

        kept = (keep,) if isinstance(keep, str) else tuple(keep)
        reading = ReadOptions(columns or {}, defaults or {}, kept, encoding)
        options = IngestOptions(name, replace, strict, licence, credit, reading)
        return ingest(self._store, as_paths(files), options)

    def fetch(
        self,
        dataset: str = "metalead",
        *,
        url: str | None = None,
        name: str | None = None,
        replace: bool = False,
    ) -> "IngestReport":
        """Downloads a published data set, from `url` if it has moved, and ingests it with its licence."""
        from metalead_kg.read.download import download, published

        known = published(dataset)
        with tempfile.TemporaryDirectory(prefix="metalead-kg-") as scratch:
            path = Path(scratch) / f"{dataset}.json"
            download(url or known.url, path)
            return self.ingest(path, name=name, replace=replace, licence=known.licence, credit=known.credit)[
                0
            ]

    def remove(self, *sources: str) -> None:
        """Removes sources, with their corrections and everything computed from them."""
        from metalead_kg.graph.update import updating

        with updating(self._store) as update:
            for source in sources:
                update.remove(source)

    def compact(self) -> None:
        """Merges a folder store's files, so that analyses of a large store run faster. No answer changes."""
        from metalead_kg.graph.update import updating

        with updating(self._store) as update:
            update.compact()

    def set_alias(self, kind: Kind, name: str, target: str | None) -> None:
        """Makes a task's, dataset's or metric's `name` stand for `target`; None removes the alias."""
        from metalead_kg.graph.name_rules import set_alias

        set_alias(self._store, kind, name, target)

    def set_direction(self, metric: str, direction: Direction | None) -> None:
        """Says whether "higher" or "lower" is better; None removes what was said."""
        from metalead_kg.graph.name_rules import set_direction

        set_direction(self._store, metric, direction)
