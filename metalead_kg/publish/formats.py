"""The formats of `export`, and the writer of each."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import pyoxigraph as ox

from metalead_kg.errors import UsageError
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.query.queries import RDF_FORMATS
from metalead_kg.query.view import View

Writer = Callable[[View, BinaryIO, ExportOptions], None]


def _rdf(rdf_format: ox.RdfFormat, view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.export.rdf import write_rdf

    write_rdf(view, output, rdf_format, options.base_iri)


def _metalead(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.export.records import write_metalead

    write_metalead(view, output)


def _csv(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.export.records import write_csv

    write_csv(view, output)


def _model_index(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.export.model_index import write_model_index

    write_model_index(view, output)


def _orkg_rdf(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.orkg.rdf import write_orkg_rdf

    write_orkg_rdf(view, output, options)


def _orkg_json(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.orkg.requests import write_orkg_json

    write_orkg_json(view, output, options)


def _orkg_csv(view: View, output: BinaryIO, options: ExportOptions) -> None:
    from metalead_kg.publish.orkg.flat import write_orkg_csv

    write_orkg_csv(view, output, options)


ORKG_WRITERS: dict[str, Writer] = {"orkg-rdf": _orkg_rdf, "orkg-json": _orkg_json, "orkg-csv": _orkg_csv}
AS_INGESTED: dict[str, Writer] = {"metalead": _metalead, "csv": _csv, "model-index": _model_index}
WRITERS: dict[str, Writer] = {
    **{name: partial(_rdf, rdf_format) for name, rdf_format in RDF_FORMATS.items()},
    **AS_INGESTED,
    **ORKG_WRITERS,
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
