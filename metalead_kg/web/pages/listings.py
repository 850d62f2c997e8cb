"""The front page, the lists of boards and things, and search."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from metalead_kg.namespaces import BASE
from metalead_kg.query.listings import stats
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.directory import Thing
from metalead_kg.web.edition import Edition
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import with_leaders
from metalead_kg.web.search import entries, hits

BOARDS_A_PAGE = 30
_THINGS_A_PAGE = 60
_SUGGESTIONS = 8
_BOARDS_HINTED = 9


def home(request: PageRequest) -> Reply:
    edition = request.edition
    # A board a test dataset, or one benchmark's three metrics would fill the list.
    largest: dict[str, Row] = {}
    for board in _boards_of(edition, directory.sizes(edition)[:BOARDS_A_PAGE]):
        if len(largest) < 8:
            largest.setdefault(board["test_iri"], board)
    return request.html(
        "home",
        stats=stats(edition),
        boards=with_leaders(edition, list(largest.values())),
        tasks=_with_hints(edition, _sized(edition, "task")[:9], "test"),
        papers=_with_sizes(edition, _newest_first(edition)[:6]),
    )


def boards(request: PageRequest) -> Reply:
    paged = request.paged(directory.sizes(request.edition), BOARDS_A_PAGE)
    listed = with_leaders(request.edition, _boards_of(request.edition, paged.items))
    return request.html("boards", paged=paged, boards=listed)


def things(request: PageRequest) -> Reply:
    kind = request.path.removesuffix("s")
    paged = request.paged(_sized(request.edition, kind), _THINGS_A_PAGE)
    listed = _with_hints(request.edition, paged.items, "test" if kind == "task" else "task")
    return request.html("things", kind=kind, paged=paged, things=listed)


def papers(request: PageRequest) -> Reply:
    paged = request.paged(_newest_first(request.edition), _THINGS_A_PAGE)
    return request.html("papers", paged=paged, papers=_with_sizes(request.edition, paged.items))


def search(request: PageRequest) -> Reply:
    text = request.parameters.get("q", "")[:200]
    found = hits(request.edition, text)
    if request.target.suffix != ".json":
        return request.html("search", text=text, paged=request.paged(found, _THINGS_A_PAGE))
    # Where no server will search, the browser gets everything.
    listed = entries(request.edition) if request.site.links.is_static else found[:_SUGGESTIONS]
    rows = [e._replace(iri=request.href(e.iri.removeprefix(BASE)).removeprefix(request.root)) for e in listed]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def _boards_of(edition: Edition, sizes: Iterable[Row]) -> list[Row]:
    return directory.boards_at(edition, (board["iri"] for board in sizes))


def _sized(edition: Edition, kind: str) -> list[Row]:
    """The things of a kind, each with the sizes of its boards, those with most results first."""

    def listing() -> list[Row]:
        own: dict[str, dict[str, Row]] = defaultdict(dict)
        for name in directory.BOARD_PROPERTIES[kind]:
            for board in directory.sizes(edition, name):
                own[board["part"]][board["iri"]] = board
        sized: list[Row] = [
            {
                "thing": thing,
                "boards": [*own[iri].values()],
                "results": sum(b["results"] for b in own[iri].values()),
            }
            for iri, thing in directory.things(edition, kind).items()
        ]
        return sorted(sized, key=lambda row: (-row["results"], row["thing"].label))

    return edition.lasting.get(("sized", kind), listing)


def _with_hints(edition: Edition, rows: Sequence[Row], field: str) -> list[Row]:
    """Each thing with the first few test datasets, or tasks, of its boards."""
    first = [row["boards"][:_BOARDS_HINTED] for row in rows]
    names = {board["iri"]: board[field] for board in _boards_of(edition, chain(*first))}
    hints = ([*dict.fromkeys(names[board["iri"]] for board in own)][:3] for own in first)
    return [row | {"hints": own} for row, own in zip(rows, hints, strict=True)]


def _newest_first(edition: Edition) -> list[Thing]:
    return sorted(
        directory.things(edition, "paper").values(), key=lambda paper: paper.date or "", reverse=True
    )


def _with_sizes(edition: Edition, listed: Sequence[Thing]) -> list[tuple[Thing, int]]:
    rows = edition.select("page-paper-sizes", paper=[paper.iri for paper in listed])
    sizes = {row["paper"]: row["results"] for row in rows}
    return [(paper, sizes.get(paper.iri, 0)) for paper in listed]
