"""The front page, the lists of boards and things, and search."""

import json
from collections.abc import Sequence

from metalead_kg._answers.listings import stats
from metalead_kg._namespaces import BASE
from metalead_kg._output.table import Row
from metalead_kg.web import _directory, _search
from metalead_kg.web._directory import Thing
from metalead_kg.web._edition import Edition
from metalead_kg.web._request import Reply, Request
from metalead_kg.web._results import with_leaders

BOARDS_A_PAGE = 30
_THINGS_A_PAGE = 60
_SUGGESTIONS = 8


def home(request: Request) -> Reply:
    edition = request.edition
    # A board a test dataset, or one benchmark's three metrics would fill the list.
    largest: dict[str, Row] = {}
    for board in _directory.boards(edition):
        if len(largest) < 8:
            largest.setdefault(board["test_iri"], board)
    return request.html(
        "home",
        stats=stats(edition),
        boards=with_leaders(edition, list(largest.values())),
        tasks=_sized(edition, "task")[:9],
        papers=_with_sizes(edition, _newest_first(edition)[:6]),
    )


def boards(request: Request) -> Reply:
    paged = request.paged(_directory.boards(request.edition), BOARDS_A_PAGE)
    return request.html("boards", paged=paged, boards=with_leaders(request.edition, paged.items))


def things(request: Request) -> Reply:
    kind = request.path.removesuffix("s")
    return request.html(
        "things", kind=kind, paged=request.paged(_sized(request.edition, kind), _THINGS_A_PAGE)
    )


def papers(request: Request) -> Reply:
    paged = request.paged(_newest_first(request.edition), _THINGS_A_PAGE)
    return request.html("papers", paged=paged, papers=_with_sizes(request.edition, paged.items))


def search(request: Request) -> Reply:
    text = request.parameters.get("q", "")[:200]
    found = _search.search(request.edition, text)
    if request.target.suffix != ".json":
        return request.html("search", text=text, paged=request.paged(found, _THINGS_A_PAGE))
    # Where no server will search, the browser gets everything.
    listed = _search.entries(request.edition) if request.site.links.is_static else found[:_SUGGESTIONS]
    rows = [e._replace(iri=request.href(e.iri.removeprefix(BASE)).removeprefix(request.root)) for e in listed]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def _sized(edition: Edition, kind: str) -> list[Row]:
    def size(thing: Thing) -> Row:
        own = _directory.boards_of(edition, thing.iri)
        hints = dict.fromkeys(board["test" if kind == "task" else "task"] for board in own)
        results = sum(board["results"] for board in own)
        return {"thing": thing, "boards": len(own), "results": results, "hints": list(hints)[:3]}

    def listing() -> list[Row]:
        sized = map(size, _directory.things(edition, kind).values())
        return sorted(sized, key=lambda row: (-row["results"], row["thing"].label))

    return edition.lasting.get(("sized", kind), listing)


def _newest_first(edition: Edition) -> list[Thing]:
    return sorted(
        _directory.things(edition, "paper").values(), key=lambda paper: paper.date or "", reverse=True
    )


def _with_sizes(edition: Edition, listed: Sequence[Thing]) -> list[tuple[Thing, int]]:
    rows = edition.select("page-paper-sizes", paper=[paper.iri for paper in listed])
    sizes = {row["paper"]: row["results"] for row in rows}
    return [(paper, sizes.get(paper.iri, 0)) for paper in listed]
