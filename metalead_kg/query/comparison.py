"""Methods by boards. SPARQL chooses the methods and orders their reports; here they are put into cells."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple

import pyoxigraph as ox

from metalead_kg.errors import NotFoundError, UsageError
from metalead_kg.model.text import counted, shorten
from metalead_kg.query.boards import Selection, boards_to_rank, with_conditions
from metalead_kg.query.comparison_text import ColumnHeading, ComparisonLine, ComparisonText
from metalead_kg.query.leaderboard_text import condition_words
from metalead_kg.query.method_lookup import members, named_methods
from metalead_kg.query.view import View
from metalead_kg.show.bibtex import bibtex, with_entries
from metalead_kg.show.files import replacing
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table

Grouping = Literal["method", "family"]

COLUMNS = (
    *(
        "method",
        "family",
        "task",
        "train",
        "test",
        "metric",
        "conditions",
        "score",
        "printed",
        "best",
        "low",
        "high",
    ),
    *("reports", "own_paper", "paper", "title", "page", "table", "row", "column", "source", "direction"),
    *("method_iri", "paper_iri", "result", "board"),
)
SUFFIXES = {
    "table": (".txt",),
    "json": (".json",),
    "csv": (".csv",),
    "markdown": (".md",),
    "latex": (".tex",),
}
BIBTEX = (".bib",)
USUAL_LINES, USUAL_COLUMNS, MOST = 12, 8, 500  # comparison-coverage.rq gives no more
_OWN_TRAINING_DATA = (None, "same", "dev", "train split")


@dataclass(frozen=True)
class Choice:
    methods: Sequence[str] = ()  # names or IRIs, of methods or families
    tasks: Sequence[str] = ()
    tests: Sequence[str] = ()
    metrics: Sequence[str] = ()
    conditions: Mapping[str, str] = field(default_factory=dict)
    boards: Sequence[str] = ()  # IRIs, in the place of tasks, tests and metrics
    by: Grouping = "method"
    top: int | None = None  # how many methods to choose, where none is named
    columns: int | None = None

    def __post_init__(self) -> None:
        if self.by not in ("method", "family"):
            raise UsageError(f"`by` is 'method' or 'family', not {self.by!r}.")
        if any(number is not None and not 1 <= number <= MOST for number in (self.top, self.columns)):
            raise UsageError(f"A comparison has 1 to {MOST} rows and columns.")
        if self.top and self.methods:
            raise UsageError("--top is how many methods to choose, so it goes without their names.")


class Comparison(Table):
    """A row for each cell. `headings` and `lines` hold the same cells as a grid, and `papers` what they cite."""

    def __init__(
        self,
        headings: list[ColumnHeading],
        lines: list[ComparisonLine],
        papers: list[Row],
        notes: Iterable[str],
    ) -> None:
        super().__init__(COLUMNS, (cell for line in lines for cell in line.cells if cell), notes)
        self.headings = headings
        self.lines = lines
        self.papers = papers

    def to_text(self, format: str = "table") -> str:
        """As "table", "markdown" or "latex", the grid; as "json" or "csv", a row for each cell."""
        text = ComparisonText(self.headings, self.lines, self.papers)
        layout = {"table": text.terminal, "markdown": text.markdown, "latex": text.latex}.get(format)
        return layout() if layout else super().to_text(format)

    def bibtex(self) -> str:
        """An entry for each paper that the LaTeX cites."""
        return bibtex(self.papers)

    def save(
        self,
        path: str | os.PathLike[str] | None,
        format: str = "latex",
        *,
        bib: str | os.PathLike[str] | None = None,
    ) -> None:
        """Writes the table into `path`, and adds to the BibTeX file `bib` the papers that it lacks."""
        text = self.to_text(format)
        with ExitStack() as files:
            if path:
                files.enter_context(replacing(Path(path), SUFFIXES[format], [bib] if bib else [])).write(
                    text.encode()
                )
            if bib:
                stream = files.enter_context(replacing(Path(bib), BIBTEX))
                stream.write(
                    with_entries(Path(bib).read_bytes() if Path(bib).is_file() else b"", self.papers)
                )


class _Line(NamedTuple):
    label: str
    iri: str
    methods: list[Row]


def compare(view: View, choice: Choice) -> Comparison:
    notes: list[str] = []
    boards = _chosen_boards(view, choice, notes)
    groups = list(
        _named_lines(view, choice, boards, notes) if choice.methods else _best_covered(view, choice, boards)
    )
    lines = [line for group in groups for line in group]
    used = dict.fromkeys(board for line in lines for method in line.methods for board in method["boards"])
    details = {row["board"]: row for row in with_conditions(view, view.select("board-details", board=used))}
    wanted = Selection(conditions=choice.conditions)
    admitted = [
        details[b]
        for b in boards or sorted(used)
        if b in used and wanted.admits(details[b]["folded_conditions"])
    ]
    columns = _columns(view, choice, admitted, lines, notes)
    if not columns:
        raise NotFoundError(
            "No method has a result on these boards. A result without a method's name is in no row."
        )
    cells = _cells(view, lines, columns)
    grid = [line for group in groups for line in _best_first(group, cells, len(columns))]
    papers = view.select(
        "paper-references", paper_iri={cell["paper_iri"] for cell in cells.values()} - {None}
    )
    notes += _cautions(view, lines, columns, boards)
    return Comparison(_headings(view, columns), grid, papers, dict.fromkeys(notes))


def _chosen_boards(view: View, choice: Choice, notes: list[str]) -> dict[str, None] | None:
    """In the order in which they are asked for; None where the methods alone decide."""
    if choice.boards:
        return dict.fromkeys(choice.boards)
    if not (choice.tasks or choice.tests or choice.metrics):
        if choice.methods:
            return None
        if view.is_whole and not choice.conditions:
            return dict.fromkeys(row["board"] for row in view.select("comparison-boards"))
    boards: dict[str, None] = {}
    found: set[str | None] = set()
    failures = []
    for names in product(*(given or [None] for given in (choice.tasks, choice.tests, choice.metrics))):
        try:
            rows, said = boards_to_rank(view, Selection("", names[0], None, *names[1:], choice.conditions))
        except NotFoundError as error:
            failures.append((names, error))
        else:
            boards |= dict.fromkeys(row["board"] for row in rows)
            found.update(names)
            notes += said
    # Not every test has every metric, but each name must be of some use.
    for names, failure in failures:
        if not (found and found.issuperset(names)):
            raise failure
    return boards


def _named_lines(
    view: View, choice: Choice, boards: Mapping[str, None] | None, notes: list[str]
) -> Iterator[list[_Line]]:
    """The lines of each name."""
    seen: set[str] = set()
    for name in choice.methods:
        methods, relatives = named_methods(view, name, boards)
        if choice.by == "family":
            methods = members(view, {method["family"] or method["method"] for method in methods}, boards)
        elif relatives:
            labels = shorten(", ".join(method["label"] for method in relatives), 100)
            notes.append(f"'{name}' is also a family, with {labels}. Name them, or give --by family.")
        lines = [line for line in _lines(methods, choice.by) if line.iri not in seen]
        seen.update(line.iri for line in lines)
        yield lines


def _best_covered(view: View, choice: Choice, boards: Mapping[str, None] | None) -> Iterator[list[_Line]]:
    covering = view.select("comparison-coverage", {"by": ox.Literal(choice.by)}, board=boards or ())
    chosen = covering[: choice.top or USUAL_LINES]
    yield _lines(members(view, (row["line"] for row in chosen), boards), choice.by)


def _lines(methods: list[Row], by: Grouping) -> list[_Line]:
    lines: dict[str, _Line] = {}
    for method in methods:
        as_family = by == "family" and method["family"]
        label, iri = (
            (method["family_label"], method["family"]) if as_family else (method["label"], method["method"])
        )
        lines.setdefault(iri, _Line(label, iri, [])).methods.append(method)
    return list(lines.values())


def _other_training_data(view: View, board: Row) -> str | None:
    """A test set's own training data, and none that is known, share a column. Any other has its own."""
    is_own = board["relation"] in _OWN_TRAINING_DATA or (
        board["relation"] == "subset" and not view.names.train(board["train"]).is_narrowed
    )
    return None if is_own else str(board["train"])


def _columns(
    view: View, choice: Choice, boards: list[Row], lines: list[_Line], notes: list[str]
) -> list[list[Row]]:
    """The boards of each column. Where there are too many, each test and each line keeps its fullest."""
    grouped = defaultdict(list)
    for board in boards:
        names = (board[key] for key in ("test", "metric", "task", "conditions_name"))
        grouped[*names, _other_training_data(view, board)].append(board)
    on_board = defaultdict(set)
    for line in lines:
        for board_iri in (board for method in line.methods for board in method["boards"]):
            on_board[board_iri].add(line.iri)
    filled = {key: set().union(*(on_board[board["board"]] for board in own)) for key, own in grouped.items()}
    fullest = sorted(grouped, key=lambda key: -len(filled[key]))
    per_test: Counter[str] = Counter()
    turns = {}
    for key in fullest:
        turns[key] = per_test[key[0]]
        per_test[key[0]] += 1
    most = choice.columns or (MOST if choice.boards else max(USUAL_COLUMNS, len(choice.tests)))
    kept = (sorted(fullest, key=turns.__getitem__) if choice.tests else fullest)[:most]
    for line in lines if choice.methods and not choice.columns else ():
        if not any(line.iri in filled[key] for key in kept):
            kept += [key for key in fullest if line.iri in filled[key]][:1]
    if len(kept) < len(grouped):
        notes.append(
            f"Not shown: {counted(len(grouped) - len(kept), 'more column')}. Give --columns {len(grouped)}."
        )
    if absent := [line.label for line in lines if not any(line.iri in filled[key] for key in kept)]:
        notes.append(f"No result in these columns: {shorten(', '.join(absent), 200)}.")
    tests = list(dict.fromkeys(key[0] for key in (grouped if choice.tests or choice.boards else fullest)))
    kept.sort(key=lambda key: (tests.index(key[0]), key[1], -len(filled[key]), str(key)))
    return [grouped[key] for key in kept]


def _cells(view: View, lines: list[_Line], columns: list[list[Row]]) -> dict[tuple[str, int], Row]:
    """By the line's IRI and the column's number. A family's cell is that of its best member."""
    methods = {method["method"]: (line, method) for line in lines for method in line.methods}
    boards = {board["board"]: (number, board) for number, column in enumerate(columns) for board in column}
    reports = defaultdict(list)
    for report in view.select("comparison-reports", method=methods, board=boards):
        reports[report["method"], boards[report["board"]][0]].append(report)
    shown: dict[tuple[str, int], list[Row]] = {}
    for (method_iri, number), own in reports.items():
        key = methods[method_iri][0].iri, number
        shown[key] = max(shown.get(key, own), own, key=lambda some: some[0]["merit"])
    best: dict[int, Decimal] = {}
    for (_, number), (first, *_) in shown.items():
        best[number] = max(best.get(number, first["merit"]), first["merit"])
    results = [own[0]["result"] for own in shown.values()]
    details = {
        row["result"]: row
        for start in range(0, len(results), MOST)
        for row in view.select("result-details", result=results[start : start + MOST])
    }
    cells = {}
    for (line_iri, number), own in shown.items():
        first, method = own[0], methods[own[0]["method"]][1]
        scores = [report["score"] for report in own]
        differ = not all(_rounds_alike(score, first["score"]) for score in scores)
        cells[line_iri, number] = {
            **boards[first["board"]][1],
            **details[first["result"]],
            "method": method["label"],
            "family": method["family_label"],
            "best": first["merit"] == best[number],
            "low": min(scores) if differ else None,
            "high": max(scores) if differ else None,
            "reports": len({report["claim"] for report in own}),
            "own_paper": bool(first["own_paper"]),
        }
    return cells


def _rounds_alike(one: Decimal, other: Decimal) -> bool:
    """As 35.4 and 35.36 do. Stores drop a score's trailing zeros, so it is taken to have one decimal at least."""
    places = min(max(1, -int(score.normalize().as_tuple().exponent)) for score in (one, other))
    is_coarse = min(abs(one), abs(other)) * 10**places < 100  # 0.3 may be 0.300, and so far from 0.34
    return one == other if is_coarse else abs(one - other) * 10**places <= Decimal("0.5")


def _best_first(group: list[_Line], cells: Mapping[tuple[str, int], Row], width: int) -> list[ComparisonLine]:
    def standing(line: ComparisonLine) -> list[tuple[bool, Decimal]]:
        return [
            (False, cell["score"] if cell["direction"] == "lower" else -cell["score"])
            if cell
            else (True, Decimal(0))
            for cell in line.cells
        ]

    lines = (
        ComparisonLine(line.label, line.iri, [cells.get((line.iri, n)) for n in range(width)])
        for line in group
    )
    return sorted((line for line in lines if any(line.cells)), key=standing)


def _headings(view: View, columns: list[list[Row]]) -> list[ColumnHeading]:
    headings = []
    for column in columns:
        board, train = column[0], _other_training_data(view, column[0])
        alike = [
            other
            for other, *_ in columns
            if (other["test"], other["metric"]) == (board["test"], board["metric"])
        ]
        is_unstated = not board["conditions"] and any(other["conditions"] for other in alike)
        words = [
            board["test"],
            board["metric"] + (" ↓" if board["direction"] == "lower" and "↓" not in board["metric"] else ""),
            *(["conditions not stated"] if is_unstated else condition_words(board["conditions"])),
            *([f"trained on {train}"] if train else []),
            *(
                [board["task"] or "task unknown"]
                if any(other["task"] != board["task"] for other in alike)
                else []
            ),
        ]
        about = (board[key] for key in ("test", "metric", "conditions", "direction"))
        headings.append(ColumnHeading(board["task"], train, *about, [b["board"] for b in column], words))
    return headings


def _cautions(
    view: View, lines: list[_Line], columns: list[list[Row]], boards: Mapping[str, None] | None
) -> Iterator[str]:
    for board, *_ in columns:
        if board["direction_assumed"]:
            yield (
                f"{board['metric']}: {board['direction']} is assumed to be better."
                " Settle it with `metalead-kg names direction METRIC higher|lower`."
            )
    doubted = view.select(
        "method-doubts", method=[method["method"] for line in lines for method in line.methods]
    )
    tests = {column[0]["test_iri"] for column in columns}
    near = {
        row["board"]
        for row in view.select("board-details", board={d["board"] for d in doubted})
        if row["test_iri"] in tests
    }
    if doubts := sum(doubt["board"] in near for doubt in doubted):
        yield f"{counted(doubts, 'result')} of these methods in doubt, and not shown. See `metalead-kg query doubts`."
