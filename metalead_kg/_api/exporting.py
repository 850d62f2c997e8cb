"""The methods that give the graph away."""

import io
import os
from pathlib import Path
from typing import BinaryIO, overload

from metalead_kg._answers.view import SourceNames
from metalead_kg._api.base import FilePath, GraphBase
from metalead_kg._export import SUFFIXES, writer_for
from metalead_kg._export.options import ExportOptions, checked_base
from metalead_kg._output.files import replacing


class Exporting(GraphBase):
    @overload
    def export(
        self,
        output: None = None,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
    ) -> str: ...

    @overload
    def export(
        self,
        output: FilePath | BinaryIO,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
    ) -> None: ...

    def export(
        self,
        output: FilePath | BinaryIO | None = None,
        *,
        format: str | None = None,
        base_iri: str | None = None,
        sources: SourceNames = None,
    ) -> str | None:
        """Writes to a file or a binary stream, or returns the text. The default format is the file's, or Turtle."""
        suffix = Path(output).suffix.lower() if isinstance(output, str | os.PathLike) else ""
        write = writer_for(format or SUFFIXES.get(suffix, "turtle"))
        options = ExportOptions(checked_base(base_iri))
        with self._view(sources) as view:
            if output is None:
                write(view, buffer := io.BytesIO(), options)
                return buffer.getvalue().decode()
            if isinstance(output, str | os.PathLike):
                with replacing(Path(output)) as stream:
                    write(view, stream, options)
            else:
                write(view, output, options)
        return None
