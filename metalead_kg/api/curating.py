"""The methods that audit and correct results."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metalead_kg.api.base import FilePath, GraphBase
from metalead_kg.query.view import NamesLayer, SourceNames
from metalead_kg.show.table import Table

if TYPE_CHECKING:
    from metalead_kg.curate.audit.findings import Findings


class Curating(GraphBase):
    def audit(
        self,
        checks: str | Iterable[str] = (),
        *,
        sources: SourceNames = None,
        names: NamesLayer = "canonical",
    ) -> "Findings":
        """What would corrupt a leaderboard, each with its reason and a remedy. Nothing is changed."""
        from metalead_kg.curate.audit.checks import audit

        with self._view(sources, names) as view:
            return audit(view, [checks] if isinstance(checks, str) else checks)

    def correct(
        self,
        corrections: FilePath | Iterable[Mapping[str, Any]],
        *,
        replace: bool = False,
        dry_run: bool = False,
        sources: SourceNames = None,
    ) -> Table:
        """Applies a file of corrections, or its entries as dicts, all or none. Gives a row for each result.

        With `replace`, the old corrections go. With `sources`, the other sources are not touched.
        """
        from metalead_kg.curate.corrections.file import corrections_from, read_corrections
        from metalead_kg.curate.corrections.layer import apply_corrections

        if isinstance(corrections, str | os.PathLike):
            entries = read_corrections(Path(corrections))
        else:
            entries = corrections_from([corrections] if isinstance(corrections, Mapping) else corrections)
        return apply_corrections(self._store, entries, sources, only=replace, dry_run=dry_run)

    def corrections(self, *, sources: SourceNames = None) -> Table:
        """The corrections in force: each result as its source has it, the change and the reason."""
        from metalead_kg.curate.corrections.layer import list_corrections

        with self._view(sources) as view:
            return list_corrections(view)

    def remove_corrections(self, ids: str | Iterable[str] | None) -> int:
        """Removes the corrections of these results, or with None all of them, and says how many."""
        from metalead_kg.curate.corrections.layer import remove_corrections

        return remove_corrections(
            self._store, None if ids is None else [ids] if isinstance(ids, str) else list(ids)
        )
