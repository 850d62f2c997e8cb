"""Which of the catalogue's answers have a plot. Only drawing one imports Matplotlib."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from metalead_kg.errors import UsageError
from metalead_kg.show.table import Table

# query -> the module beside this one, and its function that draws the rows
_PLOTS = {
    "ablation-spread": ("comparisons", "ablation_spread"),
    "accuracy-on-the-line": ("series", "fitted_lines"),
    "coverage": ("counts", "coverage"),
    "datasets-by-year": ("counts", "datasets_by_year"),
    "gains": ("comparisons", "gains"),
    "generalisation-gap": ("comparisons", "generalisation_gap"),
    "metrics-by-year": ("counts", "metrics_by_year"),
    "negative-results": ("comparisons", "negative_results"),
    "progress": ("series", "progress"),
    "train-test-differences": ("counts", "train_test_differences"),
    "transfer-matrix": ("counts", "transfer_matrix"),
    "variations-that-win": ("comparisons", "variations_that_win"),
    "weak-baselines": ("comparisons", "weak_baselines"),
}
# A plot that also needs the rows of a second query, run with the same arguments.
_ALSO_NEEDS = {"accuracy-on-the-line": "score-pairs"}


def has_plot(query: str) -> bool:
    return query in _PLOTS


def plot_answer(query: str, rows: Table, path: Path, sibling: Callable[[str], Table] | None = None) -> None:
    if not has_plot(query):
        raise UsageError(f"There is no plot for {query}. These have one: {', '.join(_PLOTS)}.")
    if not rows:
        raise UsageError(f"There is nothing to draw: {query} has no rows.")
    module, function = _PLOTS[query]
    more = [sibling(_ALSO_NEEDS[query]) if sibling else []] if query in _ALSO_NEEDS else []
    getattr(import_module(f"{__package__}.{module}"), function)(rows, *more, path)
