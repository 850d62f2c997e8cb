"""A task, a dataset, a dataset family or a metric, with its boards.

A task also has its train-by-test matrix, and a benchmark its table of methods.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from metalead_kg.model.text import digest
from metalead_kg.query.comparison import Choice, compare
from metalead_kg.query.leaderboard import Filters
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.directory import BOARD_PROPERTIES
from metalead_kg.web.nodes import local_name, node_at, pointing, shared_nodes
from metalead_kg.web.pages.listings import BOARDS_A_PAGE
from metalead_kg.web.ranks import ranking_of
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import with_leaders

_COLUMNS = 8
_METHODS, _LEADING = 20, 100


def page(request: PageRequest) -> Reply:
    edition, kind = request.edition, request.path.partition("/")[0]
    node = node_at(edition, request.path)
    members = pointing(edition, node.iri, "family") if kind == "family" else [node.iri]
    boards = directory.boards_with(
        edition, members, BOARD_PROPERTIES["dataset" if kind == "family" else kind]
    )
    paged = request.paged(boards, BOARDS_A_PAGE)
    tested = [board for board in boards if board["test_iri"] in members]
    if (
        kind == "family" and len({board["test_iri"] for board in tested}) < 2
    ):  # that dataset's page has the table
        tested = []
    has_matrix = kind == "task" and paged.number == 1 and not request.site.extent.is_leanest
    related = {
        "Family": node.all("family"),
        "Made of": node.all("hasPart"),
        "Part of": pointing(edition, node.iri, "hasPart") if kind == "dataset" else [],
        "Splits and subsets": members if kind == "family" else [],
    }
    return request.html(
        "thing",
        kind=kind,
        node=node,
        related={
            label: list(shared_nodes(edition, iris).values()) for label, iris in related.items() if iris
        },
        results=sum(board["results"] for board in boards),
        matrix=_matrix(request, boards) if has_matrix else None,
        table=_table(request, tested) if tested and paged.number == 1 else None,
        paged=paged,
        boards=with_leaders(edition, paged.items),
    )


def _table(request: PageRequest, boards: Sequence[Row]) -> Row | None:
    """The leading methods, with a column for each metric and set of conditions, some columns at a time."""
    columns = request.paged(directory.rankings(boards), _COLUMNS, "columns")
    if columns.total < 2:  # the board's own page says more
        return None
    edition, iris = request.edition, [board["iri"] for group in columns.items for board in group]
    # The same rows that each board's own page starts with, so that a large board is not read whole.
    rankings = [ranking_of(edition, group, Filters(window=range(_LEADING))) for group in columns.items]
    named = [[row["method_iri"] for row in ranking.rows if row["method_iri"]] for ranking in rankings]
    leading = [*dict.fromkeys(filter(None, chain(*zip_longest(*named))))][:_METHODS]
    methods = [iri for iri in dict.fromkeys(chain(*named)) if iri in leading]
    comparison = compare(edition, Choice(methods=methods, boards=iris)) if methods else None
    return {"columns": columns, "comparison": comparison, "rankings": rankings}


def _matrix(request: PageRequest, boards: Sequence[Row]) -> Row:
    """The best score for each train and test dataset, in one metric and conditions, some test datasets at a time."""
    sizes: Counter[tuple[str, str]] = Counter()
    for board in boards:
        sizes[_measure(board)] += board["results"]
    metrics = dict(metric for metric, _ in sizes.most_common())
    metric = request.choice("metric", list(metrics)) or next(iter(metrics))
    measured = [board for board in boards if _measure(board)[0] == metric]
    # A matrix is read for what lies off its diagonal, so test sets with several train sets lead.
    trained = Counter(board["test_iri"] for board in measured)
    tests = {board["test_iri"]: board["test"] for board in measured}
    columns = request.paged(
        sorted(tests.items(), key=lambda test: trained[test[0]] == 1), _COLUMNS, "columns"
    )
    place = {iri: number for number, (iri, _) in enumerate(columns.items)}
    shown = with_leaders(request.edition, [board for board in measured if board["test_iri"] in place])
    shown.sort(key=lambda board: place.get(board["train_iri"], place[board["test_iri"]] + 0.5))
    return {
        "metrics": metrics,
        "metric": metric,
        "columns": columns,
        "trains": {board["train_iri"]: board["train"] for board in shown},
        "cells": {(board["train_iri"], board["test_iri"]): board for board in shown},
    }


def _measure(board: Row) -> tuple[str, str]:
    """What the scores of one matrix share: its key in an address, and its name."""
    key, conditions = local_name(board["metric_iri"]), board["conditions"]
    return (
        (f"{key}-{digest(conditions, 8)}", f"{board['metric']} ({conditions})")
        if conditions
        else (key, board["metric"])
    )
