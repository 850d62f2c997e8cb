"""Counts that are worked out from the summaries when a store is written, so that reading them is instant."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from metalead_kg._graph.summary import NO_PAPER, TYPE_LETTERS, Summary


def stats(summaries: Sequence[Summary], *, exact: bool) -> dict[str, Any]:
    """`results` counts records; `distinct_results` counts different (paper, names, score, type)."""
    boards: set[tuple[str | None, ...]] = set()
    values: dict[tuple[str, Any], set[str]] = defaultdict(set)
    letters: Counter[str] = Counter()
    for summary in summaries:
        keys: Sequence[Any] = summary.settings if exact else summary.boards
        boards.update(keys if exact else (tuple(key.split("|")) for key in keys))
        for cell in summary.cells:
            values[cell.paper, keys[cell.setting]].update(
                cell.values.split() if exact else cell.canonical_values()
            )
        written = "".join(cell.values for cell in summary.cells)
        letters.update({letter: written.count(letter) for letter in TYPE_LETTERS.values()})
    tasks, trains, tests, metrics = (len({board[part] for board in boards} - {None, ""}) for part in range(4))
    return {
        "papers": len({paper for paper, _ in values if not paper.startswith(NO_PAPER)}),
        "results": letters.total(),
        "distinct_results": sum(map(len, values.values())),
        "tasks": tasks,
        "train_datasets": trains,
        "test_datasets": tests,
        "metrics": metrics,
        "leaderboards": len(boards),
        "experiment_types": {
            kind or "unknown": letters[letter]
            for kind, letter in TYPE_LETTERS.items()
            if kind or letters[letter]
        },
    }


def board_sizes(
    summaries: Sequence[Summary], wanted: Collection[Any], *, exact: bool
) -> dict[Any, tuple[int, int]]:
    """(results, papers) of the wanted settings or board keys. Sources that agree on a result count it once."""
    cells: dict[tuple[Any, str], list[list[str]]] = defaultdict(list)
    for summary in summaries:
        keys: Sequence[Any] = summary.settings if exact else summary.boards
        own: dict[tuple[Any, str], list[str]] = defaultdict(list)
        for cell in summary.cells:
            if keys[cell.setting] in wanted:
                own[keys[cell.setting], cell.paper] += (
                    cell.values.split() if exact else cell.canonical_values()
                )
        for key, values in own.items():
            cells[key].append(values)
    sizes: dict[Any, tuple[int, int]] = {}
    for (board, paper), by_source in cells.items():
        results, papers = sizes.get(board, (0, 0))
        sizes[board] = (results + _agreed_count(by_source), papers + (not paper.startswith(NO_PAPER)))
    return sizes


def _agreed_count(by_source: list[list[str]]) -> int:
    if len(by_source) == 1:
        return len(by_source[0])
    most: Counter[str] = Counter()
    for values in by_source:
        most |= Counter(values)
    return most.total()
