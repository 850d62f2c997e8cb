"""Where a method stands in each of its rankings, as `leaderboard --method` has it."""

from collections.abc import Iterator, Sequence

from metalead_kg.query.leaderboard import Filters, rank_boards
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.edition import Edition
from metalead_kg.web.results import details


def ranks_of(edition: Edition, method: str, boards: Sequence[Row], *, one_of_many: bool) -> list[Row]:
    """The method's best row in the ranking of each of its boards, those with most results first.

    Where every method will be asked for, each ranking is read once for them all.
    """
    only = frozenset(() if one_of_many else [method])
    places = (
        edition.ranks.get((ranking, only), lambda: _first_rows(edition, ranking, only))  # noqa: B023 (called at once)
        for ranking in _rankings(edition, boards)
    )
    rows = sorted((found[method] for found in places if method in found), key=lambda row: -row["results"])
    more = details(edition, (row["result"] for row in rows))
    return [more[row["result"]] | row for row in rows]


def _rankings(edition: Edition, boards: Sequence[Row]) -> Iterator[tuple[str, ...]]:
    own = {board["iri"] for board in boards}
    tested = directory.boards_with(edition, {board["test_iri"] for board in boards}, ["boardTest"])
    rankings = (tuple(board["iri"] for board in group) for group in directory.rankings(tested))
    return (iris for iris in rankings if not own.isdisjoint(iris))


def _first_rows(edition: Edition, boards: tuple[str, ...], methods: frozenset[str]) -> dict[str, Row]:
    [ranking] = rank_boards(edition, list(boards), Filters(methods=methods))
    assert ranking.best
    shared = {"results": ranking.results, "best": ranking.best, "on": directory.boards_at(edition, boards)}
    return {
        row["method_iri"]: shared | {"result": row["result"], "rank": row["rank"]}
        for row in reversed(ranking.rows)
        if row["method_iri"]
    }
