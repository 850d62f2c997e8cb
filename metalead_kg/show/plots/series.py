"""Plots of points and a line through them: records over time, and one score against another."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from metalead_kg.errors import UsageError
from metalead_kg.model.text import shorten
from metalead_kg.show.formats import Row
from metalead_kg.show.plots.figures import TYPE_STYLES
from metalead_kg.show.plots.panels import conditions_of, datasets_of, grouped, panels, under_task, with_grid

_COLOUR = TYPE_STYLES["proposed"][0]
_NAMES_A_PANEL = 20  # how many lines of text fit above each other
_PAIR_OF_BOARDS = ("task", "metric", "conditions", "train", "test", "other_test")


def progress(rows: Sequence[Row], path: Path) -> None:
    boards = grouped((row for row in rows if row["date"]), "task", "train", "test", "metric", "conditions")
    if not boards:
        raise UsageError("There is nothing to draw: none of these papers has a date.")
    with panels(path, "Dated records of proposed methods in this store", boards, "boards") as shown:
        for axes, records in shown:
            years = [_year(row["date"]) for row in records]
            scores = [float(row["score"]) for row in records]
            axes.step(years, scores, where="post", color=_COLOUR, marker="D", markersize=4, lw=1)
            _name_records(axes, years, scores, records)
            span = years[-1] - years[0]
            axes.set_xlim(int(years[0] - 0.25 * span - 0.2), int(years[-1]) + 1)
            axes.margins(y=0.12)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.ticklabel_format(useOffset=False)
            axes.set_title(under_task(records[0], datasets_of(records[0])), fontsize=9)
            axes.set_ylabel(shorten(records[0]["metric"], 40))
            with_grid(axes)


def fitted_lines(fits: Sequence[Row], pairs: Sequence[Row], path: Path) -> None:
    fit_of = {tuple(fit[column] for column in _PAIR_OF_BOARDS): fit for fit in fits}
    groups = grouped(pairs, *_PAIR_OF_BOARDS)
    if not groups:
        raise UsageError("There is nothing to draw: no named method has a score on two test sets.")
    with panels(path, "One system's scores on two test sets", groups, "pairs of boards") as shown:
        for axes, points in shown:
            fit = fit_of[tuple(points[0][column] for column in _PAIR_OF_BOARDS)]
            xs = [float(point["score"]) for point in points]
            axes.scatter(xs, [float(point["other_score"]) for point in points], s=22, color=_COLOUR, lw=0)
            finding = fit["verdict"]
            if fit["r"] is not None:
                ends = [min(xs), max(xs)]
                line = [float(fit["intercept"]) + float(fit["slope"]) * x for x in ends]
                axes.plot(ends, line, color="#8c8c8c", lw=1, zorder=0)
                finding = f"slope {fit['slope']:.3f}, r = {fit['r']:.4f}"
            axes.set_title(
                f"{shorten(fit['metric'], 24)}{conditions_of(fit)}: n = {fit['n']}, {finding}", fontsize=9
            )
            axes.set_xlabel(shorten(fit["test"], 45))
            axes.set_ylabel(shorten(fit["other_test"], 45))
            axes.ticklabel_format(useOffset=False)
            with_grid(axes)


def _name_records(axes: Axes, years: list[float], scores: list[float], records: Sequence[Row]) -> None:
    """Names the latest record, and each earlier one that has room."""
    room = abs(scores[-1] - scores[0]) / _NAMES_A_PANEL
    offset = (-4, 3 if scores[-1] >= scores[0] else -9)
    named = None
    for year, score, row in reversed(list(zip(years, scores, records, strict=True))):
        if named is None or abs(named - score) >= room:
            name = shorten(row["method"] or row["paper"], 20)
            axes.annotate(name, (year, score), offset, textcoords="offset points", ha="right", fontsize=7)
            named = score


def _year(date: str) -> float:
    """The middle of the month. A year alone stands at its end, as it does in the query."""
    return int(date[:4]) + (int(date[5:7] or 12) - 0.5) / 12
