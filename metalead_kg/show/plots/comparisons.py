"""Plots that compare a few scores of one paper and board: a line for each, with a mark for each score."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from metalead_kg.errors import UsageError
from metalead_kg.model.text import shorten
from metalead_kg.show.formats import Row
from metalead_kg.show.plots.figures import TYPE_STYLES, drawing
from metalead_kg.show.plots.panels import datasets_of, entitle, with_grid

MOST_LINES = 30
_PROPOSED, _BASELINE, _VARIATION = (TYPE_STYLES[kind] for kind in ("proposed", "baseline", "variation"))
_OTHER = ("#d55e00", "X")

# column -> its name in the legend, and its colour and marker. The first is the zero of the axis.
Marks = Mapping[str, tuple[str, tuple[str, str]]]


def gains(rows: Sequence[Row], path: Path) -> None:
    marks = {"baseline": ("best baseline", _BASELINE), "proposed": ("best proposed", _PROPOSED)}
    _compare(_having(rows, "gain"), path, "Proposed methods against their best baselines", marks, "gain")


def negative_results(rows: Sequence[Row], path: Path) -> None:
    marks = {"proposed": ("best proposed", _PROPOSED), "baseline": ("best baseline", _BASELINE)}
    _compare(rows, path, "Baselines that beat the proposed method", marks, "by")


def variations_that_win(rows: Sequence[Row], path: Path) -> None:
    marks = {"proposed": ("best proposed", _PROPOSED), "variation": ("best variation", _VARIATION)}
    _compare(rows, path, "Variations that beat the proposed method", marks, "by")


def ablation_spread(rows: Sequence[Row], path: Path) -> None:
    marks = {
        "best": ("best variation", _VARIATION),
        "worst": ("worst variation", (_VARIATION[0], "v")),
        "proposed": ("best proposed", _PROPOSED),
    }
    _compare(rows, path, "The spread of each paper's variations", marks, "spread")


def weak_baselines(rows: Sequence[Row], path: Path) -> None:
    marks = {
        "baseline": ("best baseline", _BASELINE),
        "proposed": ("best proposed", _PROPOSED),
        "prior": ("earlier result", _OTHER),
    }
    flagged = [row for row in rows if row["verdict"] == "did not compare"]
    _compare(flagged, path, "Earlier results that papers did not compare with", marks, "missed_by")


def generalisation_gap(rows: Sequence[Row], path: Path) -> None:
    marks = {"in_domain": ("in domain", _PROPOSED), "cross_domain": ("cross-domain", _OTHER)}
    _compare(rows, path, "The generalisation gap", marks, "gap", lambda row: f"{_line(row)} ({row['sense']})")


def _line(row: Row) -> str:
    return f"{shorten(row['paper'], 24)}: {shorten(row['metric'], 18)}, {datasets_of(row, 24)}"


def _having(rows: Sequence[Row], column: str) -> list[Row]:
    return [row for row in rows if row[column] is not None]


def _compare(
    rows: Sequence[Row], path: Path, title: str, marks: Marks, size: str, label: Callable[[Row], str] = _line
) -> None:
    """Boards differ in scale, so each line is drawn from its own zero, and its scores are written beside it."""
    if not rows:
        raise UsageError("There is nothing to draw: no row has the scores that the plot compares.")
    largest = sorted(rows, key=lambda row: abs(row[size]), reverse=True)[:MOST_LINES]
    largest.sort(key=lambda row: (row.get("sense", ""), -row[size]))
    zero = next(iter(marks))

    def offset(row: Row, column: str) -> float:
        difference: Decimal = row[column] - row[zero]
        return float(-difference if row["better"] == "lower" else difference)

    with drawing(path, 11, 1.7 + 0.26 * len(largest)) as figure:
        entitle(figure, title, len(largest), len(rows), "largest differences")
        axes = figure.add_subplot()
        for place, row in enumerate(largest):
            offsets = [offset(row, column) for column in marks if row[column] is not None]
            axes.plot([min(offsets), max(offsets)], [place, place], color="#cccccc", lw=1.5, zorder=1)
        for column, (name, (colour, marker)) in marks.items():
            points = [(offset(r, column), place) for place, r in enumerate(largest) if r[column] is not None]
            if points:
                xs, places = zip(*points, strict=True)
                axes.scatter(xs, places, s=30, color=colour, marker=marker, lw=0, label=name, zorder=2)
        axes.set_yticks(range(len(largest)), map(label, largest))
        axes.set_ylim(len(largest) - 0.4, -0.6)
        scores = axes.secondary_yaxis("right")
        written = (" / ".join("–" if row[c] is None else f"{row[c]:.5g}" for c in marks) for row in largest)
        scores.set_yticks(range(len(largest)), written)
        scores.spines["right"].set_visible(False)
        scores.tick_params(length=0, labelcolor="#555555")
        axes.set_xlabel(f"Points ahead of: {marks[zero][0]} (right is better for every metric)")
        with_grid(axes)
        figure.legend(loc="outside lower right", ncols=len(marks))
