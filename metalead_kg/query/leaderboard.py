"""Leaderboards. SPARQL orders the results; here they are filtered, folded and numbered."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Literal

from metalead_kg.errors import UsageError
from metalead_kg.model.text import counted
from metalead_kg.query.boards import Selection, boards_to_rank, is_cross_domain
from metalead_kg.query.leaderboard_text import leaderboard_text
from metalead_kg.query.lookup import experiment_type
from metalead_kg.query.ranking import Ranking
from metalead_kg.query.reports import attribute, show_conditions
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table

Domain = Literal["in", "cross"]

COLUMNS = (
    *("rank", "score", "printed", "paper", "method", "experiment_type", "task", "train", "test", "metric"),
    *("sources", "also_reported_by", "best_proposed", "cross_domain", "converted", "direction"),
    *("direction_assumed", "title", "date", "result", "notes"),
)
_SCALE_GAP = 10


@dataclass(frozen=True)
class Filters:
    experiment_type: str | None = None
    domain: Domain | None = None
    best_per_paper: bool = False
    top: int | None = None
    all_rows: bool = False


class Leaderboard(Table):
    """The rows of every ranking, one ranking after another."""

    def __init__(self, rankings: list[Ranking], notes: Iterable[str] = ()) -> None:
        own = (f"{r.metric} on {r.test}: {note}" for r in rankings for note in r.notes)
        super().__init__(COLUMNS, (row for ranking in rankings for row in ranking.rows), [*own, *notes])
        self.rankings = rankings

    def to_text(self, format: str = "table") -> str:
        """As "json" or "csv", every column; as "table", "markdown" or "latex", each ranking under a heading."""
        return leaderboard_text(self, self.rankings, format)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the scores over time, into a .png, .svg or .pdf file."""
        from metalead_kg.show.plots.leaderboard import plot_rankings

        plot_rankings([ranking.rows for ranking in self.rankings if ranking.rows], Path(path))


def leaderboard(view: View, selection: Selection, filters: Filters) -> Leaderboard:
    if filters.domain not in (None, "in", "cross"):
        raise UsageError(f"A domain is 'in' or 'cross', not {filters.domain!r}.")
    if filters.top is not None and filters.top < 1:
        raise UsageError("`top` is 1 or more.")
    boards, notes = boards_to_rank(view, selection)
    return Leaderboard(rank_boards(view, [board["board"] for board in boards], filters), notes)


def rank_boards(view: View, boards: list[str], filters: Filters) -> list[Ranking]:
    """The rankings that these boards make up, the one with most papers first."""
    ordered = view.select("leaderboard", board=boards)
    attribute(ordered, view.select("board-reports", board=boards))
    for row in ordered:
        row["cross_domain"] = is_cross_domain(row)
    groups = groupby(ordered, lambda row: (row["task"], row["test"], row["metric"]))
    rankings = [_ranking(view, list(rows), filters) for _, rows in groups]
    return sorted(rankings, key=lambda ranking: (-ranking.papers, -ranking.results))


def _ranking(view: View, everything: list[Row], filters: Filters) -> Ranking:
    rows = [
        row for row in everything if not filters.domain or row["cross_domain"] is (filters.domain == "cross")
    ]
    best = next((row["score"] for row in rows if row["experiment_type"] == "proposed"), None)
    for row in rows:
        row |= {
            "best_proposed": row["experiment_type"] == "proposed" and row["score"] == best,
            "also_reported_by": [],
        }
    conditions = show_conditions(rows)
    shown = rows
    if filters.experiment_type:
        kind = experiment_type(filters.experiment_type)
        shown = [row for row in shown if row["experiment_type"] == kind]
    if filters.best_per_paper:
        shown = _best_per_paper(shown)
    lines: list[Row] = []
    for _, group in groupby(shown, lambda row: row["score"]):
        rank = len(lines) + 1
        if filters.top and rank > filters.top:
            break
        lines += [row | {"rank": rank} for row in (group if filters.all_rows else _folded(list(group)))]
    first = everything[0]
    return Ranking(
        **{key: first[key] for key in ("task", "test", "metric", "direction", "direction_assumed")},
        results=len(rows),
        papers=len({row["paper_iri"] for row in rows} - {None}),
        best_proposed=Table(COLUMNS, (row for row in rows if row["best_proposed"])),
        rows=Table(COLUMNS, lines),
        notes=_warnings(view, rows, conditions) if rows else [],
    )


def _best_per_paper(rows: list[Row]) -> list[Row]:
    firsts: dict[tuple[str, str | None], Row] = {}
    for row in rows:
        firsts.setdefault((row["paper_iri"] or row["result"], row["experiment_type"]), row)
    return list(firsts.values())


def _folded(tied: list[Row]) -> list[Row]:
    """Rows of one score, with the baselines that several papers repeat as one line.

    The line is the certainly earlier paper's that proposed the value, if there is one, else the earliest baseline.
    """
    repeats = defaultdict(list)
    for row in tied:
        if row["experiment_type"] == "baseline" and row["paper_iri"]:
            repeats[row["train"]].append(row)
    folded: set[str] = set()
    for train, baselines in repeats.items():
        proposals = [row for row in tied if row["experiment_type"] == "proposed" and row["train"] == train]
        for copies in _same_systems(baselines):
            origin = next(
                (row for row in proposals if any(_is_earlier(row, copy) for copy in copies)), copies[0]
            )
            if others := [copy for copy in copies if copy["paper_iri"] != origin["paper_iri"]]:
                origin["also_reported_by"] = list(
                    dict.fromkeys([*origin["also_reported_by"], *(c["paper"] for c in others)])
                )
                origin["sources"] = sorted({source for row in (origin, *copies) for source in row["sources"]})
                folded.update(copy["result"] for copy in copies if copy is not origin)
    return [row for row in tied if row["result"] not in folded]


def _same_systems(baselines: list[Row]) -> list[list[Row]]:
    """One value is taken for one system, unless a paper gives it to two: then only equal names are one."""
    named = {(row["paper_iri"], row["method"]) for row in baselines if row["method"]}
    if len(named) == len({paper for paper, _ in named}):
        return [baselines]
    by_name = defaultdict(list)
    for row in baselines:
        by_name[row["method"]].append(row)
    return list(by_name.values())


def _is_earlier(row: Row, other: Row) -> bool:
    return None not in (row["latest"], other["earliest"]) and row["latest"] < other["earliest"]


def _has_two_scales(scores: list[Decimal], is_percentage: bool) -> bool:
    """Of scores some of which are at most 1: are the others far enough above to be on another scale?"""
    large = [score for score in scores if score > 1]
    if not large or is_percentage:
        return bool(large)
    return max(large) > _SCALE_GAP or min(large) >= _SCALE_GAP * max(score for score in scores if score <= 1)


def _warnings(view: View, rows: list[Row], conditions: list[str]) -> list[str]:
    metric = rows[0]["metric"]
    notes = []
    if conditions:
        notes.append(f"the rows differ in {' and '.join(conditions)}, and are ranked together all the same.")
    if rows[0]["direction_assumed"]:
        way = rows[0]["direction"]
        notes.append(
            f"{way} is assumed to be better. Settle it with `metalead-kg names direction METRIC higher|lower`."
        )
    if converted := sum(row["converted"] for row in rows):
        notes.append(f"fractions are converted to percentages in {counted(converted, 'score')}.")
    small = sum(0 < row["score"] <= 1 and "%" not in row["printed"] and not row["converted"] for row in rows)
    if small and _has_two_scales([row["score"] for row in rows], view.names.metric(metric).percentage):
        notes.append(
            f"mixed scales? {counted(small, 'score')} of at most 1 may be fractions, and rank as written."
        )
    return notes
