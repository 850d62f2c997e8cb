"""Counts that are worked out from the index when a store is written, so that reading them is instant."""

from typing import Any

from metalead_kg.graph.index import IN_USE, Index
from metalead_kg.graph.results import NO_PAPER

_TYPES = ("baseline", "proposed", "variation", "unknown")
_TYPE_AND_SYSTEM = f"IFNULL(kind, '') || IIF(paper = '{NO_PAPER}', IFNULL(method, ''), '')"
# Each paper's results of each type; then how many of them differ, as written and canonically.
TALLIES = f"""
SELECT paper, SUM(kind IS 'baseline'), SUM(kind IS 'proposed'), SUM(kind IS 'variation'), SUM(kind IS NULL),
       COUNT(DISTINCT path || written_score || {_TYPE_AND_SYSTEM}), COUNT(DISTINCT board || score || {_TYPE_AND_SYSTEM})
FROM reports JOIN settings ON settings.id = setting WHERE {{}} GROUP BY paper
"""


def stats(index: Index, *, exact: bool, narrowed: bool = False) -> dict[str, Any]:
    """`results` counts records; `distinct_results` counts different (paper, names, score, type)."""
    # The stored tallies are over all sources.
    rows = index.rows(TALLIES.format("TRUE") if narrowed else "SELECT * FROM tallies")
    *types, written, canonical = (sum(row[column] for row in rows) for column in range(1, 7))
    columns = [name if exact else f"{name}_id" for name in ("task", "train", "test", "metric")]
    ranked = "EXISTS (SELECT 1 FROM reports WHERE setting = settings.id AND claim NOTNULL)"
    [(tasks, trains, tests, metrics, boards)] = index.rows(
        "SELECT "
        + "".join(f"COUNT(DISTINCT NULLIF({column}, '')), " for column in columns)
        + f"COUNT(DISTINCT IIF({ranked}, {'path' if exact else 'board'}, NULL))"
        + f" FROM settings WHERE {IN_USE.format('settings.id')}"
    )
    return {
        "papers": sum(row[0] != NO_PAPER for row in rows),
        "results": sum(types),
        "distinct_results": written if exact else canonical,
        "tasks": tasks,
        "train_datasets": trains,
        "test_datasets": tests,
        "metrics": metrics,
        "leaderboards": boards,
        "experiment_types": {
            kind: count for kind, count in zip(_TYPES, types, strict=True) if kind != "unknown" or count
        },
    }
