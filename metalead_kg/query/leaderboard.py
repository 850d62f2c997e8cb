"""Leaderboards. SPARQL finds the results, and their details are read only for the rows that are shown."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

import pyoxigraph as ox

from metalead_kg.errors import NotFoundError, UsageError
from metalead_kg.graph.entries import LEADING, BoardEntry
from metalead_kg.model.text import counted
from metalead_kg.names.conditions import conditions_text
from metalead_kg.names.methods import is_own_name
from metalead_kg.namespaces import MLKG, TYPE_TERMS
from metalead_kg.query.boards import Selection, boards_to_rank, is_cross_domain, with_conditions
from metalead_kg.query.leaderboard_text import filter_words, leaderboard_text
from metalead_kg.query.lines import Claim, Domain, Filters, RankedLine, cut_lines, tie_order
from metalead_kg.query.listings import DOUBT_COLUMNS
from metalead_kg.query.ranking import Ranking
from metalead_kg.query.reports import AT_ONCE, EVIDENCE, Reports, note_differences
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table

__all__ = ["COLUMNS", "Domain", "Filters", "Leaderboard", "leaderboard", "rank_boards"]

COLUMNS = (
    *("rank", "score", "printed", "paper", "method", "experiment_type", "task", "train", "test", "metric"),
    *("conditions", "sources", "also_reported_by", "best_proposed", "cross_domain", "converted", "direction"),
    *("direction_assumed", "title", "date", "result", "notes", *EVIDENCE, "method_as_written", "method_iri"),
    *("paper_iri", "board", "reports"),
)
_KINDS = {MLKG + term: kind for kind, term in TYPE_TERMS.items()}
_RANKED_TOGETHER = ("task", "test", "metric", "conditions_name", "task_iri", "test_iri", "conditions_iri")


class Leaderboard(Table):
    """The rows of every ranking, one ranking after another."""

    def __init__(
        self, rankings: list[Ranking], notes: Iterable[str] = (), filters: Sequence[str] = ()
    ) -> None:
        own = (f"{_subject(r)}: {note}" for r in rankings for note in r.notes)
        super().__init__(COLUMNS, (row for ranking in rankings for row in ranking.rows), [*own, *notes])
        self.rankings = rankings
        self.filters = filters

    def to_text(self, format: str = "table") -> str:
        """As "json" or "csv", every column; as "table", "markdown" or "latex", each ranking under a heading."""
        return leaderboard_text(self, self.rankings, format, self.filters)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the scores over time, into a .png, .svg or .pdf file."""
        from metalead_kg.show.plots.leaderboard import plot_rankings

        plot_rankings([ranking.rows for ranking in self.rankings if ranking.rows], Path(path))


@dataclass
class _Draft:
    """A ranking whose lines are known, but not yet their details."""

    about: Row  # any of its boards
    boards: dict[str, Row]  # those that the domain filter leaves
    claims: list[Claim] = field(default_factory=list)  # best first
    lines: list[RankedLine] = field(default_factory=list)
    more: bool = False
    counts: Counter[str | None] = field(default_factory=Counter)
    papers: int = 0

    @property
    def best_proposed(self) -> list[Claim]:
        proposed = [claim for claim in self.claims if claim.entry.kind == "proposed"]
        return sorted(
            takewhile(lambda claim: claim.entry.merit == proposed[0].entry.merit, proposed), key=tie_order
        )

    @property
    def best(self) -> list[Claim]:
        tied = takewhile(lambda claim: claim.entry.merit == self.claims[0].entry.merit, self.claims)
        return sorted(tied, key=tie_order)[:1]

    @property
    def shown(self) -> list[Claim]:
        in_lines = (claim for line in self.lines for claim in (line.claim, *line.quotations))
        return [*in_lines, *self.best, *self.best_proposed]


def leaderboard(view: View, selection: Selection, filters: Filters) -> Leaderboard:
    if filters.domain not in (None, "in", "cross"):
        raise UsageError(f"A domain is 'in' or 'cross', not {filters.domain!r}.")
    if filters.top is not None and filters.top < 1:
        raise UsageError("`top` is 1 or more.")
    try:
        boards, notes = boards_to_rank(view, selection)
    except NotFoundError as error:
        if doubts := view.select("doubt-count")[0]["results"]:
            raise NotFoundError(f"{error}\nThe store has {_in_doubt(doubts)}") from None
        raise
    rankings = rank_boards(view, [board["board"] for board in boards], filters)
    return Leaderboard(rankings, notes, filter_words(view, selection, filters))


def rank_boards(view: View, boards: list[str], filters: Filters) -> list[Ranking]:
    """The rankings that these boards make up, the one with most papers first."""
    found = with_conditions(view, view.select("board-details", board=boards))
    by_key: dict[tuple[str, ...], _Draft] = {}
    for board in found:
        board["cross_domain"] = is_cross_domain(board)
        draft = by_key.setdefault(_ranking_key(board), _Draft(board, {}))
        if not filters.domain or board["cross_domain"] is (filters.domain == "cross"):
            draft.boards[board["board"]] = board
    drafts = list(by_key.values())
    is_cut = view.is_whole and (filters.top or filters.window)
    _rank_in_full(view, [d for d in drafts if not (is_cut and _rank_the_leading(view, d, filters))], filters)
    reports = Reports(view, (result for draft in drafts for claim in draft.shown for result in claim.reports))
    doubts = _doubts(view, {board["test_iri"] for board in found})
    rankings = [_ranking(view, draft, reports, doubts[key]) for key, draft in sorted(by_key.items())]
    return sorted(rankings, key=lambda ranking: (-ranking.papers, -ranking.results))


def _subject(ranking: Ranking) -> str:
    conditions = conditions_text(tuple(ranking.conditions.items()))
    return f"{ranking.metric} on {ranking.test}" + f" ({conditions})" * bool(conditions)


def _ranking_key(row: Row) -> tuple[str, ...]:
    return tuple(row[column] or "" for column in _RANKED_TOGETHER)


def _doubts(view: View, tests: set[str]) -> dict[tuple[str, ...], list[Row]]:
    """The results in doubt on these test datasets, by the ranking that they are withheld from."""
    boards = [row["board"] for row in view.select("doubted-boards", test_iri=tests)]
    keys = {board["board"]: _ranking_key(board) for board in view.select("board-details", board=boards)}
    doubts = defaultdict(list)
    for doubt in view.select("doubts", board=boards):
        doubts[keys[doubt["board"]]].append(doubt)
    return doubts


def _rank_in_full(view: View, drafts: list[_Draft], filters: Filters) -> None:
    by_board = defaultdict(list)
    rows = view.select("board-entries", board=[board for draft in drafts for board in draft.boards])
    for row in _dated(view, rows):
        by_board[row["board"]].append(row)
    for draft in drafts:
        draft.claims = _claims(draft, [row for board in draft.boards for row in by_board[board]])
        draft.lines, draft.more = cut_lines(draft.claims, filters)
        draft.counts = Counter(claim.entry.kind for claim in draft.claims)
        draft.papers = len({claim.entry.paper for claim in draft.claims} - {None})


def _rank_the_leading(view: View, draft: _Draft, filters: Filters) -> bool:
    """Ranks from the leading results that large boards list, if those hold all the rows that are asked for."""
    if all(board["results"] <= LEADING for board in draft.boards.values()):
        return False
    summaries = view.select("board-summaries", board=draft.boards)
    floors = {row["board"]: _merit(draft, row["floor"]) for row in summaries if row["floor"] is not None}
    rows = view.select("leading-entries", board=floors) + view.select(
        "board-entries", board=draft.boards.keys() - floors
    )
    draft.claims, floor = _claims(draft, _dated(view, rows)), max(floors.values())
    draft.lines, draft.more = cut_lines(
        takewhile(lambda claim: claim.entry.merit >= floor, draft.claims), filters
    )
    if not draft.more:
        return False
    draft.counts = Counter({kind: sum(row[kind] or 0 for row in summaries) for kind in TYPE_TERMS})
    draft.counts[None] = sum(board["results"] for board in draft.boards.values()) - draft.counts.total()
    largest, *others = sorted(draft.boards.values(), key=lambda board: -board["papers"])
    elsewhere = view.select(
        "papers-elsewhere", {"largest": ox.NamedNode(largest["board"])}, board=[b["board"] for b in others]
    )
    draft.papers = largest["papers"] + sum(row["papers"] for row in elsewhere)
    return True


def _dated(view: View, rows: list[Row]) -> list[Row]:
    """Adds the months of each row's paper, read once for all its results."""
    papers = sorted({row["paper"] for row in rows} - {None})
    months = {
        paper["paper"]: (paper["earliest"], paper["latest"])
        for start in range(0, len(papers), AT_ONCE)
        for paper in view.select("paper-months", paper=papers[start : start + AT_ONCE])
    }
    for row in rows:
        row["earliest"], row["latest"] = months.get(row["paper"], (None, None))
    return rows


def _merit(draft: _Draft, score: Decimal) -> Decimal:
    return -score if draft.about["direction"] == "lower" else score


def _claims(draft: _Draft, rows: list[Row]) -> list[Claim]:
    reports = defaultdict(list)
    for row in rows:
        reports[row["claim"]].append(row)
    claims = []
    for same in reports.values():
        row = same[0] if len(same) == 1 else min(same, key=_vagueness)
        merit, kind = _merit(draft, row["score"]), _KINDS.get(row["type"])
        entry = BoardEntry(
            row["result"], merit, kind, row["paper"], row["method"], row["earliest"], row["latest"]
        )
        claims.append(Claim(entry, row["board"], [report["result"] for report in same]))
    return sorted(claims, key=lambda claim: claim.entry.merit, reverse=True)


def _vagueness(report: Row) -> tuple[bool, bool, str]:
    return not report["method"], is_own_name(report["method_name"] or ""), report["result"]


def _ranking(view: View, draft: _Draft, reports: Reports, doubts: list[Row]) -> Ranking:
    best_proposed = draft.best_proposed
    winners = {claim.entry.result for claim in best_proposed}

    def row(claim: Claim, quotations: Sequence[Claim] = ()) -> Row:
        return (
            draft.boards[claim.board]
            | reports.row(claim, quotations)
            | {"best_proposed": claim.entry.result in winners}
        )

    rows = [row(line.claim, line.quotations) | {"rank": line.rank} for line in draft.lines]
    note_differences(rows)
    about = draft.about
    return Ranking(
        **{
            key: about[key]
            for key in ("task", "test", "metric", "conditions", "direction", "direction_assumed")
        },
        results=draft.counts.total(),
        papers=draft.papers,
        counts={kind: draft.counts[kind] for kind in TYPE_TERMS},
        best=next(iter(Table(COLUMNS, map(row, draft.best))), None),
        best_proposed=Table(COLUMNS, map(row, best_proposed)),
        rows=Table(COLUMNS, rows),
        more=draft.more,
        doubts=Table(DOUBT_COLUMNS, doubts),
        boards=sorted(draft.boards),
        notes=_notes(view, about, rows, doubts),
    )


def _notes(view: View, about: Row, rows: list[Row], doubts: list[Row]) -> list[str]:
    notes = []
    if rows and about["direction_assumed"]:
        notes.append(
            f"{about['direction']} is assumed to be better."
            " Settle it with `metalead-kg names direction METRIC higher|lower`."
        )
    if fractions := sum(row["is_fraction"] for row in rows):
        notes.append(
            f"{counted(fractions, 'fraction')} not converted to percentages, as exact names take scores as written."
            if view.exact
            else f"fractions are converted to percentages in {counted(fractions, 'score')}."
        )
    if doubts:
        notes.append(_in_doubt(len(doubts)))
    return notes


def _in_doubt(results: int) -> str:
    return f"{counted(results, 'result')} in doubt, and not ranked. `metalead-kg query doubts` says why."
