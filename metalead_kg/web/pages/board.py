"""A leaderboard: ranked as the `leaderboard` command ranks it, with its filters in its address."""

from typing import Any, NamedTuple, cast

from metalead_kg.namespaces import TYPE_TERMS
from metalead_kg.query.leaderboard import Domain, Filters, Leaderboard, rank_boards
from metalead_kg.query.ranking import Ranking
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.chart import chart
from metalead_kg.web.nodes import node_at
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import details

_ROWS = 100
_TYPES = {None: "All", "proposed": "Proposed", "variation": "Variations", "baseline": "Baselines"}
_DOMAINS = {None: "Any", "in": "In-domain", "cross": "Cross-domain"}


class Option(NamedTuple):
    label: str
    href: str | None  # None where the choice would leave no rows
    chosen: bool
    results: int | None = None


def page(request: PageRequest) -> Reply:
    node = node_at(request.edition, request.path)
    tested = directory.boards_with(request.edition, [node["boardTest"]], ["boardTest"])
    related = [b for b in tested if b["task_iri"] == node["boardTask"]]
    board = next(b for b in related if b["iri"] == node.iri)
    siblings = [b for b in related if b["metric_iri"] == board["metric_iri"]]
    filters = Filters(
        experiment_type=request.choice("type", list(TYPE_TERMS)),
        domain=cast(Domain | None, request.choice("domain", ["in", "cross"])),
        best_per_paper=bool(request.choice("best", ["paper"])),
    )
    # A board has one train dataset, and so one domain: that filter chooses among all training data.
    together = bool(request.choice("train", ["all"]) or filters.domain)
    iris = [b["iri"] for b in siblings] if together else [node.iri]
    [ranking] = rank_boards(request.edition, iris, filters)
    if request.target.suffix:
        return request.download(Leaderboard([ranking]))
    paged = request.paged(ranking.rows, _ROWS)
    more = details(request.edition, (row["result"] for row in (*paged.items, *ranking.best_proposed[:1])))
    return request.html(
        "board",
        node=node,
        board=board,
        ranking=ranking,
        together=together,
        paged=paged,
        rows=[more[row["result"]] | row for row in paged.items],
        champion=next((more[row["result"]] | row for row in ranking.best_proposed[:1]), None),
        chart=chart(ranking.rows, ranking.direction),
        metrics=sorted(
            (b for b in related if b["train_iri"] == board["train_iri"]), key=lambda b: b["metric"]
        ),
        types=_types(request, iris, filters),
        downloads=_downloads(request, ranking),
        **_training(request, board, siblings, filters, together),
    )


def _types(request: PageRequest, iris: list[str], filters: Filters) -> list[Option]:
    [whole] = rank_boards(request.edition, iris, Filters(domain=filters.domain, all_rows=True))
    options = []
    for kind, label in _TYPES.items():
        count = sum(kind in (None, row["experiment_type"]) for row in whole.rows)
        href = request.here(type=kind) if count or not kind else None
        options.append(Option(label, href, kind == filters.experiment_type, count))
    return options


def _training(
    request: PageRequest, board: Row, siblings: list[Row], filters: Filters, together: bool
) -> dict[str, Any]:
    """The choices of train dataset and of domain. Those that join boards belong to the largest board's page."""
    kept = {name: request.parameters.get(name) for name in ("type", "best")}

    def joined(**parameters: object) -> str | None:
        return request.link(siblings[0]["iri"], **kept, **parameters)

    trains = [
        Option(
            b["train"] or "unknown", request.link(b["iri"], **kept), b is board and not together, b["results"]
        )
        for b in siblings
    ]
    if len(siblings) > 1:
        trains.append(
            Option("All training data", joined(train="all"), together, sum(b["results"] for b in siblings))
        )
    elif request.site.links.is_static:  # the one domain would only double the board's files
        return {"trains": trains, "domains": []}
    domains = [
        Option(
            _DOMAINS[None],
            joined(train=len(siblings) > 1 and "all") if together else request.here(),
            not filters.domain,
        )
    ]
    for domain in ("in", "cross"):
        count = sum(b["results"] for b in siblings if b["cross_domain"] is (domain == "cross"))
        domains.append(
            Option(_DOMAINS[domain], joined(domain=domain) if count else None, domain == filters.domain)
        )
    return {"trains": trains, "domains": domains}


def _downloads(request: PageRequest, ranking: Ranking) -> dict[str, str]:
    """A static site has files of the whole board only."""
    names = {".csv": "CSV", ".json": "JSON", ".tex": "LaTeX", ".md": "Markdown"}
    if request.site.links.is_static:
        return {name: request.href(request.path + suffix) for suffix, name in names.items()}
    return {name: request.here(suffix) for suffix, name in names.items()} if ranking.rows else {}
