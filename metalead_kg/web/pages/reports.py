"""A paper with all that it reports, and a method's name with all that is reported of it."""

from collections import Counter, defaultdict
from itertools import groupby

from metalead_kg.show.formats import Row
from metalead_kg.web.edition import Edition
from metalead_kg.web.nodes import node_at, nodes, pointing
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import agreed, best_first, details, pdf_of

_ROWS = 1000
_PROPERTIES = {"paper": "reportedIn", "method": "method"}
_HOSTS = {"arxiv.org": "arXiv", "aclanthology.org": "ACL Anthology", "doi.org": "DOI"}


def page(request: PageRequest) -> Reply:
    edition, kind = request.edition, request.path.partition("/")[0]
    node = node_at(edition, request.path)
    rows = _by_board(
        edition, agreed(details(edition, pointing(edition, node.iri, _PROPERTIES[kind])).values())
    )
    paged = request.paged(rows, _ROWS)
    outside = {_HOSTS.get(url.split("/")[2], "Link"): url for url in node.all("sameAs")}
    outside = (outside or {"Paper": node["url"]}) | {"PDF": pdf_of(node)}
    return request.html(
        "report",
        kind=kind,
        node=node,
        outside={name: url for name, url in outside.items() if url and request.link(url)},
        types=Counter(row["experiment_type"] for row in rows),
        board_count=len({row["board"] for row in rows}),
        several_sources=len({name for row in rows for name in row["sources"]}) > 1,
        paged=paged,
        groups=[(board, list(own)) for board, own in groupby(paged.items, lambda row: row["board_node"])],
    )


def _by_board(edition: Edition, rows: list[Row]) -> list[Row]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["board"]].append(row)
    boards = nodes(edition, grouped)
    metrics = nodes(edition, (board["boardMetric"] for board in boards.values()))
    ordered = sorted(
        boards.values(),
        key=lambda b: (
            b["taskName"],
            not b["isMainBoard"],
            b["testName"],
            b["trainName"] or "",
            b["metricName"],
        ),
    )
    return [
        row | {"board_node": board}
        for board in ordered
        for row in best_first(grouped[board.iri], metrics[board["boardMetric"]]["direction"])
    ]
