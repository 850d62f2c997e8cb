"""Exports. They are derived from the records, so they stream, and the same content gives the same bytes."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import pyoxigraph as ox

from metalead_kg._answers.queries import RDF_FORMATS
from metalead_kg._answers.view import View
from metalead_kg._export.options import ExportOptions
from metalead_kg.errors import UsageError

Writer = Callable[[View, BinaryIO, ExportOptions], None]


def _rdf(rdf_format: ox.RdfFormat, view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg._export.rdf import write_rdf

    write_rdf(view, output, rdf_format, options.base_iri)


def _metalead(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg._export.records import write_metalead

    write_metalead(view, output)


def _csv(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg._export.records import write_csv

    write_csv(view, output)


def _model_index(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg._export.model_index import write_model_index

    write_model_index(view, output)


WRITERS: dict[str, Writer] = {
    **{name: partial(_rdf, rdf_format) for name, rdf_format in RDF_FORMATS.items()},
    "metalead": _metalead,
    "csv": _csv,
    "model-index": _model_index,
}
SUFFIXES = {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".trig": "trig",
    ".jsonld": "jsonld",
    ".rdf": "rdfxml",
    ".json": "metalead",
    ".csv": "csv",
    ".yaml": "model-index",
    ".yml": "model-index",
}


def writer_for(format: str) -> Writer:
    if format not in WRITERS:
        raise UsageError(f"There is no export format '{format}'. Choose from {', '.join(WRITERS)}.")
    return WRITERS[format]
