"""Lays rankings out for people: a heading, the best proposed result, and the columns that say something."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from metalead_kg.model.text import counted, shorten, tidy
from metalead_kg.query.boards import Selection
from metalead_kg.query.lines import Filters
from metalead_kg.query.ranking import Ranking
from metalead_kg.query.view import View
from metalead_kg.show.formats import Figure, Row, cell_text, markdown_text, render
from metalead_kg.show.latex import latex_text
from metalead_kg.show.table import Table

_FOR_PEOPLE = ("table", "markdown", "latex")
_SHORT_CONDITIONS = {("prompting", "chain of thought"): "CoT"}


def leaderboard_text(
    leaderboard: Table, rankings: list[Ranking], format: str, filters: Sequence[str] = ()
) -> str:
    if format not in _FOR_PEOPLE:
        return render(leaderboard.columns, leaderboard, format)
    under_conditions = {(ranking.test, ranking.metric) for ranking in rankings if ranking.conditions}
    return "\n".join(
        _ranking_text(ranking, format, filters, (ranking.test, ranking.metric) in under_conditions)
        for ranking in rankings
        if ranking.rows
    )


def ranks_text(ranks: Table, format: str, filters: Sequence[str]) -> str:
    """One method's results, each in another ranking."""
    if format not in _FOR_PEOPLE:
        return render(ranks.columns, ranks, format)
    if not ranks:
        return ""
    methods = list(dict.fromkeys(row["method"] for row in ranks))
    tasks = {(row["test"], row["metric"], row["task"]) for row in ranks}
    lines = [
        {
            "method": row["method"] if len(methods) > 1 else None,
            "task": row["task"] if len({key[:2] for key in tasks}) < len(tasks) else None,
            "test": row["test"],
            "metric": row["metric"] + " ↓" * (row["direction"] == "lower" and "↓" not in row["metric"]),
            "conditions": ", ".join(condition_words(row["conditions"])),
            "trained on": row["train"] if row["train"] != row["test"] else None,
            "score": score_text(row),
            "rank": row["rank"],
            "results": row["results"],
            "behind": Figure(cell_text(row["behind"])),
            "best": f"{cell_text(row['best'])} {row['best_method'] or ''}",
            "paper": row["paper"] or "unknown",
        }
        for row in ranks
    ]
    about = [f"{counted(len(lines), 'row')}{_filtered(filters)}."] if format != "table" else []
    return _titled(f"Ranks of {shorten(', '.join(methods), 100)}", about, lines, ranks, format)


def filter_words(view: View, selection: Selection, filters: Filters) -> list[str]:
    """What leaves results out of a ranking, for whoever sees it without its command."""
    words = (
        filters.experiment_type and f"only {filters.experiment_type} results",
        filters.domain and f"only {filters.domain}-domain results",
        selection.train and f"training data: {selection.train}",
        filters.best_per_paper and "each paper's best of each type",
        filters.top and f"top {filters.top}",
        not view.is_whole and f"sources: {', '.join(source.name for source in view.sources)}",
        view.exact and "names as written",
    )
    return [word for word in words if isinstance(word, str) and word]


def condition_words(conditions: Mapping[str, str]) -> list[str]:
    """As a table's heading has them."""
    words = {
        name: f"{value}-shot"
        if name == "shots" and value.isdigit()
        else _SHORT_CONDITIONS.get((name, value), f"{name}={value}")
        for name, value in conditions.items()
    }
    return [words[name] for name in sorted(words, key=lambda name: name != "shots")]


def score_text(row: Row) -> Figure:
    """With the trailing zeros that its paper prints."""
    digits = re.match(r"-?[0-9]*\.?[0-9]+", row["printed"])
    as_printed = Decimal(digits[0]) if digits else None
    return Figure(cell_text(as_printed if as_printed == row["score"] else row["score"]))


def _is_plain(row: Row) -> bool:
    return bool(re.fullmatch(r"-?[0-9]*\.?[0-9]+", row["printed"])) and row["score"] == Decimal(
        row["printed"]
    )


def _filtered(filters: Sequence[str]) -> str:
    return f" ({'; '.join(filters)})" if filters else ""


def _ranking_text(ranking: Ranking, format: str, filters: Sequence[str], others_have_conditions: bool) -> str:
    conditions = cell_text(ranking.conditions) or ("conditions not stated" if others_have_conditions else "")
    title = ": ".join(filter(None, (ranking.task, f"{ranking.metric} on {ranking.test}")))
    assumed = " (assumed)" if ranking.direction_assumed else ""
    size = f"{counted(ranking.results, 'result')} from {counted(ranking.papers, 'paper')}"
    about = [f"{size}; {ranking.direction} is better{assumed}", _best_proposed(ranking)]
    if format != "table":
        about.append(f"Shown: {counted(len(ranking.rows), 'row')}{_filtered(filters)}")
    several_sources = len({source for row in ranking.rows for source in row["sources"]}) > 1
    lines = [_line(row, several_sources) for row in ranking.rows]
    if format == "latex" and len(trained := {line["trained on"] for line in lines}) == 1:  # a page is narrow
        about.append(f"Training data: {trained.pop()}")
        lines = [line | {"trained on": None} for line in lines]
    return _titled(title + f" ({conditions})" * bool(conditions), about, lines, ranking.rows, format)


def _titled(title: str, about: list[str], lines: list[Row], rows: Sequence[Row], format: str) -> str:
    table = render([column for column in lines[0] if any(line[column] for line in lines)], lines, format)
    if format == "table":
        return "\n".join(map(tidy, (title, *about))) + f"\n\n{table}"
    titles = {report["paper"]: report["title"] for row in rows for report in row["reports"]}
    papers = [f"{paper}: {name}" for paper, name in titles.items() if name and name != paper]
    if format == "markdown":
        heading = f"### {markdown_text(title)}\n\n" + "  \n".join(map(markdown_text, about))
        return (
            f"{heading}\n\n{table}" + "\n" * bool(papers) + "".join(f"- {markdown_text(p)}\n" for p in papers)
        )
    heading = f"\\par\\bigskip\\noindent\\textbf{{{latex_text(title)}}}\\par\\nopagebreak\n"
    said, named = (
        "".join(f"\\noindent {latex_text(text)}\\par\n" for text in texts) for texts in (about, papers)
    )
    return f"{heading}{said}\\smallskip\n{table}" + f"\\par\\smallskip{{\\footnotesize\n{named}}}\n" * bool(
        papers
    )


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
    return {
        "rank": row["rank"],
        "score": score_text(row),
        "printed": None if _is_plain(row) else row["printed"],
        "type": row["experiment_type"] or "unknown",
        "method": row["method"],
        "paper": row["paper"] or "unknown",
        "trained on": f"{row['train']} (cross-domain)" if row["cross_domain"] else row["train"] or "unknown",
        "also reported by": row["also_reported_by"],
        "sources": row["sources"] if with_sources else None,
        "notes": row["notes"] and shorten(row["notes"], 40),
    }
