"""Plots that are grids or bars of numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from metalead_kg.model.text import shorten
from metalead_kg.model.things import CROSS_DOMAIN
from metalead_kg.show.formats import Row
from metalead_kg.show.plots.figures import TYPE_STYLES, drawing
from metalead_kg.show.plots.panels import conditions_of, entitle, grouped, panels, under_task

MOST_LINES = 25
MOST_DATASETS = 10  # on each side of a transfer matrix
_BLUE, _GREY, _ORANGE = (TYPE_STYLES[kind][0] for kind in ("proposed", "baseline", "variation"))


def transfer_matrix(rows: Sequence[Row], path: Path) -> None:
    title = "The best proposed score by train and test dataset (darker is better; * best of another type)"
    with panels(path, title, grouped(rows, "task", "metric", "conditions"), "matrices") as shown:
        for axes, cells in shown:
            use = Counter(name for cell in cells for name in (cell["train"], cell["test"]))
            kept = {name for name, _ in use.most_common(MOST_DATASETS)}
            inside = {(c["train"], c["test"]): c for c in cells if {c["train"], c["test"]} <= kept}
            scores = {
                at: c["best"] if c["best_proposed"] is None else c["best_proposed"]
                for at, c in inside.items()
            }
            _grid(
                axes,
                sorted({train for train, _ in inside}),
                sorted({test for _, test in inside}),
                {
                    at: float(score) * (-1 if cells[0]["better"] == "lower" else 1)
                    for at, score in scores.items()
                },
                {
                    at: f"{score:.4g}" + "*" * (inside[at]["best_proposed"] is None)
                    for at, score in scores.items()
                },
            )
            for label in axes.get_xticklabels():
                label.set(rotation=20, ha="right")
            cut = f" ({len(kept)} of {len(use)} datasets)" if len(kept) < len(use) else ""
            axes.set_title(
                under_task(cells[0], shorten(cells[0]["metric"], 24) + conditions_of(cells[0]) + cut),
                fontsize=9,
            )
            axes.set_xlabel("Tested on")
            axes.set_ylabel("Trained on")


def datasets_by_year(rows: Sequence[Row], path: Path) -> None:
    _by_year(rows, path, "dataset", "Papers that test on each dataset")


def metrics_by_year(rows: Sequence[Row], path: Path) -> None:
    _by_year(rows, path, "metric", "Papers that report each metric")


def train_test_differences(rows: Sequence[Row], path: Path) -> None:
    with drawing(path, 7, 1.2 + 0.35 * len(rows)) as figure:
        entitle(figure, "How the test data differs from the training data")
        axes = figure.add_subplot()
        colours = [_ORANGE if row["kind"] in CROSS_DOMAIN else _BLUE for row in rows]
        kinds = [row["kind"] + "\n(cross-domain)" * (row["kind"] in CROSS_DOMAIN) for row in rows]
        axes.bar_label(
            axes.barh(kinds, [row["results"] for row in rows], color=colours), fmt="{:,.0f}", padding=3
        )
        axes.invert_yaxis()
        axes.margins(x=0.1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("Results")


def coverage(rows: Sequence[Row], path: Path) -> None:
    tasks = sorted(rows, key=lambda row: -row["boards"])[:MOST_LINES]
    with drawing(path, 8, 1.5 + 0.26 * len(tasks)) as figure:
        entitle(figure, "The boards of each task", len(tasks), len(rows), "tasks with most boards")
        axes = figure.add_subplot()
        places = range(len(tasks))
        several = [task["boards"] - task["one_paper"] for task in tasks]
        axes.barh(places, several, color=_BLUE, label="several papers")
        axes.barh(places, [task["one_paper"] for task in tasks], left=several, color=_GREY, label="one paper")
        axes.set_yticks(places, [shorten(task["task"] or "unknown", 40) for task in tasks])
        axes.set_ylim(len(tasks) - 0.4, -0.6)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("Boards")
        figure.legend(loc="outside lower right", ncols=2)


def _by_year(rows: Sequence[Row], path: Path, column: str, title: str) -> None:
    use: Counter[str] = Counter()
    for row in rows:
        use[row[column]] += row["papers"]
    names = [name for name, _ in use.most_common(MOST_LINES)]
    papers = {(r[column], str(r["year"] or "undated")): r["papers"] for r in rows if r[column] in names}
    dated = [int(year) for _, year in papers if year != "undated"]
    years = [str(year) for year in range(min(dated), max(dated) + 1)] if dated else []
    years += ["undated"] * (len(dated) < len(papers))
    with drawing(path, min(16, max(7, 3 + 0.55 * len(years))), 1.2 + 0.26 * len(names)) as figure:
        entitle(figure, title, len(names), len(use), "most used")
        _grid(figure.add_subplot(), names, years, papers, {at: f"{count:,}" for at, count in papers.items()})


def _grid(
    axes: Axes,
    down: Sequence[str],
    across: Sequence[str],
    values: Mapping[tuple[str, str], float],
    texts: Mapping[tuple[str, str], str],
) -> None:
    """Shades each cell that has a value, and leaves the others white."""
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    shades = {at: 0.15 + 0.7 * (value - low) / (high - low or 1) for at, value in values.items()}
    matrix = [[shades.get((line, column), float("nan")) for column in across] for line in down]
    axes.imshow(matrix, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (line, column), text in texts.items():
        colour = "white" if shades[line, column] > 0.55 else "black"
        axes.text(across.index(column), down.index(line), text, ha="center", va="center", color=colour)
    axes.set_xticks(range(len(across)), [shorten(name, 24) for name in across])
    axes.set_yticks(range(len(down)), [shorten(name, 32) for name in down])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
