"""A leaderboard: ranked as the `leaderboard` command ranks it, with its filters in its address."""

from dataclasses import replace
from typing import NamedTuple, cast

from metalead_kg.errors import NotFoundError
from metalead_kg.namespaces import TYPE_TERMS
from metalead_kg.query.leaderboard import Domain, Filters, Leaderboard, rank_boards
from metalead_kg.query.ranking import Ranking
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.chart import chart
from metalead_kg.web.nodes import node_at
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import details, leaders

_ROWS = 100
_CHARTED = 500  # a chart reads every result, so that of a larger board has a page of its own
_TYPES = {None: "All", "proposed": "Proposed", "variation": "Variations", "baseline": "Baselines"}
_DOMAINS = {None: "Any", "in": "In-domain", "cross": "Cross-domain"}
_DOWNLOADS = {".csv": "CSV", ".json": "JSON", ".tex": "LaTeX", ".md": "Markdown"}


class Option(NamedTuple):
    label: str
    href: str | None  # None where the choice would leave no rows
    chosen: bool
    count: int | None = None  # type: ignore[assignment]


def page(request: PageRequest) -> Reply:
    edition, around = request.edition, _Surroundings(request)
    filters, iris = around.filters, [board["iri"] for board in around.ranked]
    if request.target.suffix:
        rankings = rank_boards(edition, iris, filters)
        return request.download(Leaderboard(rankings))
    number, is_progress = request.number(), bool(request.choice("view", ["progress"]))
    window = range((number - 1) * _ROWS, number * _ROWS)
    [ranking] = rank_boards(edition, iris, replace(filters, window=window))
    if number > 1 and not ranking.rows:
        raise NotFoundError(f"This ranking ends before page {number:,}.")
    drawn = None
    if is_progress or (ranking.results <= _CHARTED and number == 1):
        everything = rank_boards(edition, iris, filters)[0] if ranking.more else ranking
        drawn = chart(everything.rows, ranking.direction)
    best = ranking.best_proposed[:1] or [row for row in [ranking.best] if row]
    more = details(edition, (row["result"] for row in (*ranking.rows, *best, *ranking.doubts[:_ROWS])))
    return request.html(
        "board",
        node=around.node,
        board=around.board,
        ranking=ranking,
        around=around,
        number=number,
        rows=[] if is_progress else [more[row["result"]] | row for row in ranking.rows],
        doubts=[more[row["result"]] for row in ranking.doubts[:_ROWS]],
        champion=next((more[row["result"]] | row for row in best), None),
        chart=drawn,
        is_progress=is_progress,
        chart_elsewhere=ranking.results > _CHARTED,
        types=_types(request, ranking, filters),
        downloads=_downloads(request, ranking),
    )


class _Surroundings:
    """The boards of the same task and test dataset, and the links to them, which keep the reader's filters."""

    def __init__(self, request: PageRequest) -> None:
        self._request = request
        self.node = node_at(request.edition, request.path)
        tested = directory.boards_with(request.edition, [self.node["boardTest"]], ["boardTest"], doubted=True)
        self.board = next(board for board in tested if board["iri"] == self.node.iri)
        self._related = self._like(tested, "task_iri")
        self._siblings = self._like(self._related, "metric_iri", "conditions")
        self.filters = Filters(
            experiment_type=request.choice("type", list(TYPE_TERMS)),
            domain=cast(Domain | None, request.choice("domain", ["in", "cross"])),
            best_per_paper=bool(request.choice("best", ["paper"])),
        )
        # A board has one train dataset, and so one domain: that filter chooses among all training data.
        self.together = bool(request.choice("train", ["all"]) or self.filters.domain)
        self.ranked = self._siblings if self.together else [self.board]
        self._kept = {name: request.parameters.get(name) for name in ("type", "best")}

    @property
    def has_filters(self) -> bool:
        is_filtered = bool(self._request.parameters.keys() & {"type", "best", "domain"})
        return is_filtered or _size(self.ranked) >= self._request.site.extent.least_filtered

    @property
    def everywhere(self) -> str | None:
        """The ranking across training data belongs to the page of the board with most papers."""
        return self._request.link(self._siblings[0]["iri"], **self._kept, train="all")

    def better_elsewhere(self, champion: Row, direction: str) -> Row | None:
        """The leader of the other training data, if it beats this board's."""
        others = [board["iri"] for board in self._siblings if board not in self.ranked]
        sign = -1 if direction == "lower" else 1
        best = max(
            leaders(self._request.edition, others).values(), key=lambda r: sign * r["score"], default=None
        )
        return best if best and sign * best["score"] > sign * champion["score"] else None

    def metrics(self) -> list[Option]:
        alike = self._like(self._related, "conditions", *([] if self.together else ["train_iri"]))
        return self._variants(alike, "metric")

    def conditions(self) -> list[Option]:
        return self._variants(self._like(self._related, "metric_iri"), "conditions")

    def trains(self) -> list[Option]:
        own = [
            Option(
                board["train"] or "unknown",
                self._request.link(board["iri"], **self._kept),
                board is self.board and not self.together,
                board["results"],
            )
            for board in self._siblings
        ]
        return [Option("All training data", self.everywhere, self.together, _size(self._siblings)), *own]

    def domains(self) -> list[Option]:
        found = {{True: "cross", False: "in"}.get(board["cross_domain"]) for board in self._siblings}
        if len(found) < 2 and not self.filters.domain:
            return []
        return [
            Option(
                label,
                self._request.here(domain=key) if key in {None, *found} else None,
                key == self.filters.domain,
            )
            for key, label in _DOMAINS.items()
        ]

    def _variants(self, boards: list[Row], field: str) -> list[Option]:
        """For each value of the field, the board with this training data, or else the one with most papers."""
        chosen: dict[str, Row] = {}
        for board in [*self._like(boards, "train_iri"), *boards]:
            chosen.setdefault(board[field] or "not stated", board)
        kept = {**self._request.parameters, "page": None}
        return [
            Option(label, self._request.link(board["iri"], **kept), board is self.board)
            for label, board in sorted(chosen.items(), key=lambda item: directory.natural(item[0]))
        ]

    def _like(self, boards: list[Row], *fields: str) -> list[Row]:
        return [board for board in boards if all(board[field] == self.board[field] for field in fields)]


def _size(boards: list[Row]) -> int:
    return sum(board["results"] for board in boards)


def _types(request: PageRequest, ranking: Ranking, filters: Filters) -> list[Option]:
    counts = {kind: ranking.counts.get(kind, 0) if kind else ranking.results for kind in _TYPES}
    return [
        Option(
            label,
            request.here(type=kind) if counts[kind] or not kind else None,
            kind == filters.experiment_type,
            counts[kind],
        )
        for kind, label in _TYPES.items()
    ]


def _downloads(request: PageRequest, ranking: Ranking) -> dict[str, str]:
    """A static site has files of the whole board only."""
    if request.site.links.is_static:
        suffixes = [".csv"] if request.site.extent.is_lean else _DOWNLOADS
        return {_DOWNLOADS[suffix]: request.href(request.path + suffix) for suffix in suffixes}
    return {name: request.here(suffix, view=None) for suffix, name in _DOWNLOADS.items() if ranking.rows}
