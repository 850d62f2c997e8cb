"""Counts that are worked out from the index when a store is written, so that reading them is instant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

from metalead_kg.graph.index import CANONICAL_COLUMNS, WRITTEN_COLUMNS, Index, IndexedCell
from metalead_kg.graph.summary import NO_PAPER, TYPE_LETTERS


def tally(cells: Sequence[IndexedCell]) -> tuple[int, ...]:
    """One paper's results of each type; then how many of them differ, as written and canonically."""
    letters = Counter(value[0] for cell in cells for value in cell.written)
    return (
        *(letters[letter] for letter in TYPE_LETTERS.values()),
        len({(cell.names, value) for cell in cells for value in cell.written}),
        len({(cell.board, value) for cell in cells for value in cell.canonical}),
    )


def stats(index: Index, *, exact: bool, narrowed: bool = False) -> dict[str, Any]:
    """`results` counts records; `distinct_results` counts different (paper, names, score, type)."""
    rows: list[Any]
    if narrowed:  # the stored tallies are over all sources
        rows = [(paper, *tally(index.cells_of_paper(paper))) for paper in index.papers_with_results()]
    else:
        rows = index.rows("SELECT * FROM tallies")
    *types, written, canonical = (sum(row[column] for row in rows) for column in range(1, 7))
    columns = WRITTEN_COLUMNS if exact else CANONICAL_COLUMNS
    [(tasks, trains, tests, metrics, boards)] = index.rows(
        "SELECT "
        + "".join(f"COUNT(DISTINCT NULLIF({column}, '')), " for column in columns)
        + f"COUNT(*) FROM (SELECT DISTINCT {', '.join(columns)} FROM settings)"
    )
    return {
        "papers": sum(not row[0].startswith(NO_PAPER) for row in rows),
        "results": sum(types),
        "distinct_results": written if exact else canonical,
        "tasks": tasks,
        "train_datasets": trains,
        "test_datasets": tests,
        "metrics": metrics,
        "leaderboards": boards,
        "experiment_types": {
            kind or "unknown": count for kind, count in zip(TYPE_LETTERS, types, strict=True) if kind or count
        },
    }


def board_size(cells: Iterable[IndexedCell], *, exact: bool) -> tuple[int, int]:
    """(results, papers). Sources that agree on a result count it once."""
    papers: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        papers[cell.paper][cell.source] += cell.written if exact else cell.canonical
    results = sum(_agreed_count(list(by_source.values())) for by_source in papers.values())
    return results, sum(not paper.startswith(NO_PAPER) for paper in papers)


def _agreed_count(by_source: list[list[str]]) -> int:
    return len(by_source[0]) if len(by_source) == 1 else reduce(or_, map(Counter, by_source)).total()
