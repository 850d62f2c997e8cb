"""Rankings for pages, and where a method stands in each of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metalead_kg.query.leaderboard import Filters, rank_boards
from metalead_kg.query.ranking import Ranking
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.edition import Edition
from metalead_kg.web.results import details

_REMEMBERED = 100  # results


def ranking_of(edition: Edition, boards: Sequence[Row], filters: Filters) -> Ranking:
    """Of boards that differ only in their training data. A small ranking is made once for the pages that show it."""
    iris, size = [board["iri"] for board in boards], sum(board["results"] for board in boards)
    if filters.window and filters.window.start == 0 and size <= filters.window.stop:
        filters = replace(filters, window=None)
    if size > _REMEMBERED or filters.methods:
        return rank_boards(edition, iris, filters)[0]
    return edition.rankings.get((*iris, filters), lambda: rank_boards(edition, iris, filters)[0])


def ranks_of(edition: Edition, method: str, boards: Sequence[Row], *, one_of_many: bool) -> list[Row]:
    """The method's best row in the ranking of each of its boards, those with most results first.

    Where every method will be asked for, each ranking is read once for them all.
    """
    only = frozenset(() if one_of_many else [method])
    places = (
        edition.ranks.get((ranking[0]["iri"], only), lambda: _first_rows(edition, ranking, only))  # noqa: B023 (called at once)
        for ranking in _rankings(edition, boards)
    )
    rows = sorted((found[method] for found in places if method in found), key=lambda row: -row["results"])
    more = details(edition, (row["result"] for row in rows))
    return [more[row["result"]] | row for row in rows]


def _rankings(edition: Edition, boards: Sequence[Row]) -> Iterator[list[Row]]:
    own = {board["iri"] for board in boards}
    tested = directory.boards_with(edition, {board["test_iri"] for board in boards}, ["boardTest"])
    return (group for group in directory.rankings(tested) if any(board["iri"] in own for board in group))


def _first_rows(edition: Edition, boards: list[Row], methods: frozenset[str]) -> dict[str, Row]:
    ranking = ranking_of(edition, boards, Filters(methods=methods))
    assert ranking.best
    shared = {"results": ranking.results, "best": ranking.best, "on": boards}
    return {
        row["method_iri"]: shared | {"result": row["result"], "rank": row["rank"]}
        for row in reversed(ranking.rows)
        if row["method_iri"]
    }
