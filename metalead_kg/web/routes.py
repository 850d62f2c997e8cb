"""Which page answers at which path, for the server and for the static site alike."""

import re
from collections.abc import Callable
from pathlib import Path

from metalead_kg.publish.export.description import DATASET_PATH
from metalead_kg.web import linked_data
from metalead_kg.web.links import Target
from metalead_kg.web.nodes import nothing_at
from metalead_kg.web.pages import (
    analyses,
    audit,
    board,
    comparison,
    data,
    editor,
    listings,
    reports,
    result,
    things,
)
from metalead_kg.web.request import TABLE_FORMATS, PageRequest, Reply

_ASSETS = {f"assets/{file.name}": file for file in (Path(__file__).parent / "assets").iterdir()}
_Page = Callable[[PageRequest], Reply]
_PAGES: dict[str, _Page] = {
    "": listings.home,
    "leaderboards": listings.boards,
    **dict.fromkeys(("tasks", "datasets", "metrics"), listings.things),
    "methods": listings.methods,
    "compare": comparison.page,
    "papers": listings.papers,
    "search": listings.search,
    "analyses": analyses.catalogue,
    "audit": audit.page,
    "query": editor.page,
    DATASET_PATH: data.overview,
    "ontology": data.ontology,
}
_KINDS: dict[str, _Page] = {
    "leaderboard": board.page,
    **dict.fromkeys(("task", "dataset", "family", "metric"), things.page),
    "paper": reports.paper,
    "method": reports.method,
    "method-family": listings.methods,
    "result": result.page,
    "analysis": analyses.analysis,
}
_FILES: dict[_Page, set[str]] = {
    board.page: {*TABLE_FORMATS},
    analyses.analysis: {*TABLE_FORMATS, ".svg"},
    audit.page: {*TABLE_FORMATS},
    comparison.page: {*TABLE_FORMATS, ".bib"},
    result.page: {".svg"},
    listings.search: {".json"},
}
_PATH = re.compile(r"[\w.~+/-]*", re.ASCII)


def respond(request: PageRequest) -> Reply:
    path, suffix, _ = request.target
    kind, slash, _ = path.partition("/")
    if not _PATH.fullmatch(path):
        raise nothing_at(path)
    if (file := asset(request.target)) is not None:
        return file
    if kind == "dumps":
        return data.dump(request)
    if suffix in linked_data.RDF_SUFFIXES:
        return linked_data.document(request)
    page = (_KINDS.get(kind) if slash else _PAGES.get(path)) or data.resource
    if suffix and suffix not in _FILES.get(page, ()):
        raise nothing_at(path + suffix)
    return page(request)


def asset(target: Target) -> bytes | None:
    file = _ASSETS.get(target.path + target.suffix)
    return file.read_bytes() if file else None


def has_rdf(target: Target) -> bool:
    """Whether the path is a resource's, rather than that of a listing, a tool or a file."""
    if target.suffix or target.path.startswith("analysis/"):
        return False
    return target.path not in _PAGES or target.path in ("", DATASET_PATH, "ontology")


def may_be_slow(target: Target) -> bool:
    kind = target.path.partition("/")[0]
    is_picture = kind == "result" and target.suffix == ".svg"
    return (
        is_picture or kind in ("analysis", "audit", "compare", "dumps") or "query" in dict(target.parameters)
    )
