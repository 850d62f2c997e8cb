"""The methods that give the graph away."""

import io
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, overload

from metalead_kg.api.base import FilePath, GraphBase
from metalead_kg.errors import UsageError
from metalead_kg.publish.export.options import ExportOptions, checked_base
from metalead_kg.publish.formats import AS_INGESTED, ORKG_WRITERS, SUFFIXES, writer_for
from metalead_kg.query.view import NamesLayer, SourceNames
from metalead_kg.show.files import replacing


class Exporting(GraphBase):
    @overload
    def export(
        self,
        output: None = None,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
        names: NamesLayer = "canonical",
        research_field: str | None = None,
        types: str | Iterable[str] | None = None,
        notify: Callable[[str], None] = warnings.warn,
    ) -> str: ...

    @overload
    def export(
        self,
        output: FilePath | BinaryIO,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
        names: NamesLayer = "canonical",
        research_field: str | None = None,
        types: str | Iterable[str] | None = None,
        notify: Callable[[str], None] = warnings.warn,
    ) -> None: ...

    def export(
        self,
        output: FilePath | BinaryIO | None = None,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
        names: NamesLayer = "canonical",
        research_field: str | None = None,
        types: str | Iterable[str] | None = None,
        notify: Callable[[str], None] = warnings.warn,
    ) -> str | None:
        """Writes to a file or a binary stream, or returns the text. The default format is the file's, or Turtle.

        `names`, `research_field` and `types` (of experiment) are for the ORKG formats. `notify` gets the notes,
        such as which papers were left out for lack of a title.
        """
        suffix = Path(output).suffix.lower() if isinstance(output, str | os.PathLike) else ""
        format = format or SUFFIXES.get(suffix, "turtle")
        write = writer_for(format)
        kinds = (types,) if isinstance(types, str) else tuple(types or ())
        if format not in ORKG_WRITERS and (research_field or kinds or names != "canonical"):
            raise UsageError(
                f"--research-field, --type and --names are for the ORKG formats, not for {format}."
            )
        options = ExportOptions(checked_base(base_iri), research_field, kinds, notify)
        with self._view(sources, names) as view:
            if format in AS_INGESTED and any(
                view.catalogue.rules.corrections.get(s.name) for s in view.sources
            ):
                notify(
                    f"{format} gives the records as they were ingested, without your corrections. RDF has both."
                )
            if output is None:
                write(view, buffer := io.BytesIO(), options)
                return buffer.getvalue().decode()
            if isinstance(output, str | os.PathLike):
                with replacing(Path(output)) as stream:
                    write(view, stream, options)
            else:
                write(view, output, options)
        return None
