"""The formats of `export`: the writer of each, and the names that its files may have."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO, Literal, NamedTuple

from metalead_kg.errors import UsageError
from metalead_kg.publish.export.options import ExportOptions
from metalead_kg.query.queries import RDF_FORMATS
from metalead_kg.query.view import View
from metalead_kg.show.files import JSON, JSON_LINES, Suffixes

Writer = Callable[[View, BinaryIO, ExportOptions], None]


class ExportFormat(NamedTuple):
    kind: Literal["graph", "records", "orkg"]
    writer: str
    """Its place in this package. It is imported when it is used, so that the command starts at once."""
    suffixes: Suffixes


_RDF = "export.rdf:write_rdf"
# A file's name chooses the first format whose usual ending it has, else the first that allows it.
FORMATS = {
    "turtle": ExportFormat("graph", _RDF, (".ttl", ".n3")),
    "ntriples": ExportFormat("graph", _RDF, (".nt", ".ttl")),
    "nquads": ExportFormat("graph", _RDF, (".nq",)),
    "trig": ExportFormat("graph", _RDF, (".trig",)),
    "jsonld": ExportFormat("graph", _RDF, (".jsonld", ".json")),
    "rdfxml": ExportFormat("graph", _RDF, (".rdf", ".xml", ".owl")),
    "metalead": ExportFormat("records", "export.records:write_metalead", JSON),
    "csv": ExportFormat("records", "export.records:write_csv", (".csv",)),
    "model-index": ExportFormat("records", "export.model_index:write_model_index", (".yaml", ".yml")),
    "every-eval-ever": ExportFormat("records", "export.every_eval_ever:write_every_eval_ever", JSON_LINES),
    "every-eval-ever-zip": ExportFormat("records", "export.every_eval_ever:write_datastore", (".zip",)),
    "orkg-rdf": ExportFormat("orkg", "orkg.rdf:write_orkg_rdf", (".ttl",)),
    "orkg-json": ExportFormat("orkg", "orkg.requests:write_orkg_json", JSON),
    "orkg-csv": ExportFormat("orkg", "orkg.flat:write_orkg_csv", (".csv",)),
}


def format_of(path: Path | None, format: str | None) -> str:
    """The format that is named, else the file's, else Turtle."""
    if format is None:
        suffix = path.suffix.lower() if path else ""
        fitting = [name for name, each in FORMATS.items() if suffix in each.suffixes]
        return min(fitting, key=lambda name: FORMATS[name].suffixes.index(suffix), default="turtle")
    if format not in FORMATS:
        raise UsageError(f"There is no export format '{format}'. Choose from {', '.join(FORMATS)}.")
    return format


def writer_for(format: str) -> Writer:
    write: Callable[..., None] = resolve_name(f"{__package__}.{FORMATS[format].writer}")
    return partial(write, rdf_format=RDF_FORMATS[format]) if format in RDF_FORMATS else write
