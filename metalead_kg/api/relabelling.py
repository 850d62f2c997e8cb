"""The method that applies labels from the review page."""

from collections.abc import Iterable, Mapping, Sequence

from metalead_kg.api.base import FilePath, GraphBase, as_paths
from metalead_kg.query.view import SourceNames
from metalead_kg.show.table import Table


class Relabelling(GraphBase):
    def relabel(
        self,
        labels: FilePath | Iterable[FilePath],
        pdfs: FilePath | Iterable[FilePath],
        *,
        sources: SourceNames = None,
        vocabulary: FilePath | Mapping[str, Sequence[str]] | None = None,
        dry_run: bool = False,
    ) -> Table:
        """Reads the tables that files of labels have from their PDFs, and replaces them in their source.

        `sources` chooses where several hold a paper, and `vocabulary` is the one that it was extracted with.
        All of them are applied or none. Gives a row for each table.
        """
        from metalead_kg.curate.relabelling import relabel
        from metalead_kg.extraction.runs.pdfs import find_pdfs
        from metalead_kg.extraction.runs.running import saved_labels
        from metalead_kg.extraction.vocabulary import Vocabulary

        saved, paths = saved_labels(as_paths(labels)), find_pdfs(as_paths(pdfs))
        names = None if vocabulary is None else Vocabulary.given(vocabulary)
        chosen = [sources] if isinstance(sources, str) else list(sources or ())
        return relabel(self._store, saved, paths, chosen, names, dry_run=dry_run)
