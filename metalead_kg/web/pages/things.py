"""A task, a dataset, a dataset family or a metric, with its boards. A task also has its train-by-test matrix."""

from collections import Counter
from collections.abc import Sequence

from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.directory import BOARD_PROPERTIES
from metalead_kg.web.nodes import local_name, node_at, nodes, pointing
from metalead_kg.web.pages.listings import BOARDS_A_PAGE
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import with_leaders

_COLUMNS = 8


def page(request: PageRequest) -> Reply:
    edition, kind = request.edition, request.path.partition("/")[0]
    node = node_at(edition, request.path)
    members = pointing(edition, node.iri, "family") if kind == "family" else [node.iri]
    boards = directory.boards_with(
        edition, members, BOARD_PROPERTIES["dataset" if kind == "family" else kind]
    )
    paged = request.paged(boards, BOARDS_A_PAGE)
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
        related={label: list(nodes(edition, iris).values()) for label, iris in related.items() if iris},
        results=sum(board["results"] for board in boards),
        matrix=_matrix(request, boards) if kind == "task" and paged.number == 1 else None,
        paged=paged,
        boards=with_leaders(edition, paged.items),
    )


def _matrix(request: PageRequest, boards: Sequence[Row]) -> Row:
    """The best score for each train and test dataset, in one metric, some test datasets at a time."""
    sizes: Counter[tuple[str, str]] = Counter()
    for board in boards:
        sizes[local_name(board["metric_iri"]), board["metric"]] += board["results"]
    metrics = dict(metric for metric, _ in sizes.most_common())
    metric = request.choice("metric", list(metrics)) or next(iter(metrics))
    measured = [board for board in boards if local_name(board["metric_iri"]) == metric]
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
