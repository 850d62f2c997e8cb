"""The methods that give the graph away."""

import hashlib
import io
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, overload

from metalead_kg.api.base import FilePath, GraphBase
from metalead_kg.errors import UsageError
from metalead_kg.publish.export.options import ExportOptions, checked_base
from metalead_kg.publish.formats import FORMATS, format_of, writer_for
from metalead_kg.query.view import NamesLayer, SourceNames, View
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
        as_written: bool = False,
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
        as_written: bool = False,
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
        as_written: bool = False,
        notify: Callable[[str], None] = warnings.warn,
    ) -> str | None:
        """Writes to a file or a binary stream, or returns the text. The default format is the file's, or Turtle.

        The formats of records give them corrected, and without the excluded ones, unless `as_written`.
        `names`, `research_field` and `types` (of experiment) are for the ORKG formats. `notify` gets the notes,
        such as which papers were left out for lack of a title.
        """
        format = format_of(Path(output) if isinstance(output, str | os.PathLike) else None, format)
        write = writer_for(format)
        kinds = (types,) if isinstance(types, str) else tuple(types or ())
        if FORMATS[format].kind != "orkg" and (research_field or kinds or names != "canonical"):
            raise UsageError(
                f"--research-field, --type and --names are for the ORKG formats, not for {format}."
            )
        if as_written and FORMATS[format].kind != "records":
            raise UsageError(
                f"--as-written is for the formats of records, such as csv, and not for {format}."
            )
        if output is None and format.endswith("-zip"):
            raise UsageError(f"{format} is no text. Give a file or a binary stream to write to.")
        options = ExportOptions(
            checked_base(base_iri), research_field, kinds, notify, as_written, bool(sources)
        )
        with self._view(sources, names) as view:
            if output is None:
                write(view, buffer := io.BytesIO(), options)
                return buffer.getvalue().decode()
            if isinstance(output, str | os.PathLike):
                inputs = [Path(self._store.location), *_if_ingested(Path(output), view)]
                with replacing(Path(output), FORMATS[format].suffixes, inputs) as stream:
                    write(view, stream, options)
            else:
                write(view, output, options)
        return None


def _if_ingested(path: Path, view: View) -> list[Path]:
    """The file that a source was read from is an input of every export."""
    checksums = {source.file_sha256 for source in view.catalogue.sources.values() if source.file == path.name}
    if not (checksums and path.is_file()):
        return []
    with path.open("rb") as stream:
        return [path] if hashlib.file_digest(stream, "sha256").hexdigest() in checksums else []
