"""What the plots of queries share: a grid of panels, and a word on what didn't fit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metalead_kg.model.text import shorten
from metalead_kg.show.formats import Row, cell_text
from metalead_kg.show.plots.figures import drawing

MOST_PANELS = 6
Panel = tuple[Axes, list[Row]]


def grouped(rows: Iterable[Row], *columns: str) -> list[list[Row]]:
    """The rows that agree in these columns, the largest group first."""
    groups: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return sorted(groups.values(), key=len, reverse=True)


@contextmanager
def panels(path: Path, title: str, groups: Sequence[list[Row]], noun: str) -> Iterator[list[Panel]]:
    """A panel for each of the first groups, two abreast."""
    shown = groups[:MOST_PANELS]
    across = min(len(shown), 2)
    down = -(-len(shown) // across)
    with drawing(path, 6.5 if across == 1 else 11, 0.5 + 3.6 * down) as figure:
        entitle(figure, title, len(shown), len(groups), f"{noun} with most rows")
        yield [(figure.add_subplot(down, across, n), group) for n, group in enumerate(shown, 1)]


def entitle(figure: Figure, title: str, shown: int = 0, total: int = 0, what: str = "") -> None:
    cut = f"\nThe {shown} {what}, of {total:,}. Parameters choose others." if shown < total else ""
    figure.suptitle(title + cut, x=0.01, ha="left", fontsize=11)


def datasets_of(row: Row, length: int = 28) -> str:
    """The test dataset, after the train dataset where that is another, and with any conditions."""
    trained = f"{shorten(row['train'], length)} → " if row["train"] not in (None, row["test"]) else ""
    return trained + shorten(row["test"], length) + conditions_of(row)


def conditions_of(row: Row) -> str:
    return f" ({shorten(cell_text(row['conditions']), 30)})" if row["conditions"] else ""


def under_task(row: Row, text: str) -> str:
    return f"{shorten(row['task'], 32)}: {text}" if row["task"] else text


def with_grid(axes: Axes) -> None:
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
