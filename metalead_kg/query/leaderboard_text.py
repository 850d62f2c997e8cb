"""Lays rankings out for people: a heading, the best proposed result, and the columns that say something."""

from collections.abc import Callable

from metalead_kg.model.text import counted, shorten, tidy
from metalead_kg.query.ranking import Ranking
from metalead_kg.show.formats import Figure, Row, cell_text, markdown_text, render
from metalead_kg.show.latex import latex_text
from metalead_kg.show.table import Table

_HEADINGS: dict[str, Callable[[str, list[str]], str]] = {
    "table": lambda title, lines: "\n".join(map(tidy, (title, *lines))) + "\n\n",
    "markdown": lambda title, lines: (
        f"### {markdown_text(title)}\n\n" + "  \n".join(map(markdown_text, lines)) + "\n\n"
    ),
    "latex": lambda title, lines: "".join(f"% {latex_text(line)}\n" for line in (title, *lines)),
}


def leaderboard_text(leaderboard: Table, rankings: list[Ranking], format: str) -> str:
    if format not in _HEADINGS:
        return render(leaderboard.columns, leaderboard, format)
    return "\n".join(_ranking_text(ranking, format) for ranking in rankings if ranking.rows)


def _ranking_text(ranking: Ranking, format: str) -> str:
    assumed = " (assumed)" if ranking.direction_assumed else ""
    size = f"{counted(ranking.results, 'result')} from {counted(ranking.papers, 'paper')}"
    heading = _HEADINGS[format](
        f"{ranking.task}: {ranking.metric} on {ranking.test}",
        [f"{size}; {ranking.direction} is better{assumed}", _best_proposed(ranking)],
    )
    several_sources = len({source for row in ranking.rows for source in row["sources"]}) > 1
    lines = [_line(row, several_sources) for row in ranking.rows]
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    return heading + render(columns, lines, format)


def _best_proposed(ranking: Ranking) -> str:
    if not ranking.best_proposed:
        return "No result here is marked as proposed."
    winners = []
    for row in ranking.best_proposed:
        paper = row["paper"] or "paper unknown"
        trained = f", trained on {row['train']}" if row["train"] not in (None, row["test"]) else ""
        winners.append((f"{row['method']} ({paper})" if row["method"] else paper) + trained)
    score = cell_text(ranking.best_proposed[0]["score"])
    return f"Best proposed: {score} by {' and '.join(dict.fromkeys(winners))}"


def _line(row: Row, with_sources: bool) -> Row:
    printed = row["printed"]
    is_plain = (
        printed.replace(".", "", 1).lstrip("-").isdigit()
        and printed.isascii()
        and row["score"] == type(row["score"])(printed)
    )
    return {
        "rank": row["rank"],
        "score": Figure(printed if is_plain else cell_text(row["score"])),
        "printed": None if is_plain else printed,
        "type": row["experiment_type"] or "unknown",
        "method": row["method"],
        "paper": row["paper"] or "unknown",
        "trained on": f"{row['train']} (cross-domain)" if row["cross_domain"] else row["train"] or "unknown",
        "also reported by": row["also_reported_by"],
        "sources": row["sources"] if with_sources else None,
        "notes": row["notes"] and shorten(row["notes"], 40),
    }
