"""Lays a comparison out for people: methods by boards, with a letter from each cell to its paper and table."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby, product
from string import ascii_lowercase
from typing import NamedTuple

from metalead_kg.model.text import shorten, tidy
from metalead_kg.query.leaderboard_text import score_text
from metalead_kg.show.bibtex import citation_key
from metalead_kg.show.formats import Row, cell_text, markdown_table, markdown_text
from metalead_kg.show.latex import LINE_CHARACTERS, latex_text
from metalead_kg.show.terminal import bold, terminal_table

_HEADING_WIDTH = 12
_NAME_WIDTH = 30
_LINES_A_TABLE = 24
_FLOATS_A_PAGE = 12  # LaTeX holds back only so many
_NO_SCORE = "–"


class ColumnHeading(NamedTuple):
    """One column: the boards of a test, which differ at most in whether they name its usual training data."""

    task: str | None
    train: str | None  # only where it is not the test set's own
    test: str
    metric: str
    conditions: dict[str, str]
    direction: str
    boards: list[str]
    lines: list[str]  # what tells it from the other columns


class ComparisonLine(NamedTuple):
    label: str
    iri: str
    cells: list[Row | None]


class _Part(NamedTuple):
    headings: list[ColumnHeading]
    lines: list[ComparisonLine]

    @property
    def cells(self) -> Iterator[tuple[ComparisonLine, ColumnHeading, Row]]:
        for line in self.lines:
            yield from ((line, h, cell) for h, cell in zip(self.headings, line.cells, strict=True) if cell)


class ComparisonText:
    def __init__(
        self, headings: list[ColumnHeading], lines: list[ComparisonLine], papers: Sequence[Row]
    ) -> None:
        self._whole = _Part(headings, lines)
        self._keys = {paper["paper_iri"]: citation_key(paper) for paper in papers}
        letters = ("".join(word) for length in count(1) for word in product(ascii_lowercase, repeat=length))
        places = dict.fromkeys(_place(line, cell) for line, _, cell in self._whole.cells)
        self._letters = dict(zip(places, letters, strict=False))

    def terminal(self) -> str:
        room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        tables = [self._terminal_table(part) for part in self._parts(room, None)]
        sources = (f"{letter}  {tidy(text)}" for letter, text, _ in self._sources(self._whole))
        spreads = (f"†  {tidy(text)}" for text in _spreads(self._whole))
        return "\n".join([*tables, "*  the best of its column", *spreads, *sources, ""])

    def markdown(self) -> str:
        def shown(line: ComparisonLine, cell: Row) -> str:
            score = f"**{score_text(cell)}**" if cell["best"] else score_text(cell)
            return f"{score}<sup>{self._marks(line, cell)}</sup>"

        headings, lines = self._whole
        table = markdown_table(
            ["Method", *("<br>".join(map(markdown_text, heading.lines)) for heading in headings)],
            [[markdown_text(line.label), *_texts(line, shown, _NO_SCORE)] for line in lines],
            [False, *(True for _ in headings)],
        )
        notes = [
            *(("†", text) for text in _spreads(self._whole)),
            *(s[:2] for s in self._sources(self._whole)),
        ]
        return (
            f"{table}\n"
            + "  \n".join(f"<sup>{mark}</sup> {markdown_text(text)}" for mark, text in notes)
            + "\n"
        )

    def latex(self) -> str:
        parts = list(self._parts(LINE_CHARACTERS, _LINES_A_TABLE))
        floats = (
            "\\clearpage\n" * (number % _FLOATS_A_PAGE == 0) + self._latex_table(part, number, len(parts))
            for number, part in enumerate(parts, 1)
        )
        return "% Needs \\usepackage{booktabs}.\n" + "\n".join(floats)

    def _terminal_table(self, part: _Part) -> str:
        marked = max(len(self._marks(line, cell)) for line, _, cell in part.cells)

        def shown(line: ComparisonLine, cell: Row) -> str:
            score = f"{bold(score_text(cell))}*" if cell["best"] else f"{score_text(cell)} "
            return score + self._marks(line, cell).ljust(marked)

        return terminal_table(
            ["method", *("\n".join(map(tidy, _wrapped(heading))) for heading in part.headings)],
            [[tidy(line.label), *_texts(line, shown, _NO_SCORE.ljust(marked + 2))] for line in part.lines],
            [False, *(True for _ in part.headings)],
        )

    def _latex_table(self, part: _Part, number: int, parts: int) -> str:
        def shown(line: ComparisonLine, cell: Row) -> str:
            score = latex_text(score_text(cell).replace("-", "−"))
            marks = self._marks(line, cell).replace("†", "$\\dagger$")
            return (
                f"\\textbf{{{score}}}" if cell["best"] else score
            ) + f"\\rlap{{\\textsuperscript{{{marks}}}}}"

        header = ["Method", *(_stacked(_wrapped(heading), "c", "b") for heading in part.headings)]
        body = (
            [_stacked(textwrap.wrap(line.label, _NAME_WIDTH), "l", "t"), *_texts(line, shown, "--")]
            for line in part.lines
        )
        notes = [
            f"\\textsuperscript{{{letter}}}{latex_text(text)}" + (f"~\\cite{{{key}}}." if key else ".")
            for letter, text, key in self._sources(part)
        ]
        caption = "Scores as their papers report them. The best of each column is in bold."
        if spreads := list(_spreads(part)):
            notes.append(f"\\textsuperscript{{$\\dagger$}}Reports differ. {latex_text('; '.join(spreads))}.")
        lines = (
            "\\begin{table}[htbp]",
            "\\centering",
            f"\\caption{{{caption}{f' Part {number} of {parts}.' * (parts > 1)}}}",
            "\\smallskip\\footnotesize\\setlength{\\tabcolsep}{5pt}",
            f"\\begin{{tabular}}{{l{'c' * len(part.headings)}}}",
            "\\toprule",
            "\n & ".join(header) + " \\\\",
            "\\midrule",
            *(" & ".join(cells) + " \\\\" for cells in body),
            "\\bottomrule",
            "\\end{tabular}",
            "\\par\\smallskip\\parbox{\\linewidth}{\\scriptsize\\raggedright",
            *notes,
            "}",
            "\\end{table}",
        )
        return "\n".join(lines) + "\n"

    def _marks(self, line: ComparisonLine, cell: Row) -> str:
        return self._letters[_place(line, cell)] + "†" * (cell["low"] is not None)

    def _sources(self, part: _Part) -> Iterator[tuple[str, str, str | None]]:
        """Each letter in the part, with what it stands for and its paper's citation key."""
        cells = {_place(line, cell): cell for line, _, cell in part.cells}
        for place, letter in self._letters.items():
            if cell := cells.get(place):
                member, _, table, _ = place
                paper = cell["title"] or cell["paper"] or f"no paper, from {cell['source']}"
                page = cell["page"] and f"p. {cell['page']}"
                text = f"{member}: " * bool(member) + ", ".join(
                    filter(None, (paper, _table_name(table), page))
                )
                yield letter, text, self._keys.get(cell["paper_iri"])

    def _parts(self, room: int | None, height: int | None) -> Iterator[_Part]:
        """The table in pieces that fit, each without its empty lines."""
        headings, lines = self._whole
        names = min(max(len(line.label) for line in lines), _NAME_WIDTH)
        widths = [
            2 + max(*map(len, _wrapped(heading)), *(len(score_text(cell)) + 2 for cell in cells if cell))
            for heading, *cells in zip(headings, *(line.cells for line in lines), strict=True)
        ]
        groups: list[list[int]] = [[]]
        for _, same_test in groupby(range(len(headings)), lambda number: headings[number].test):
            together = list(same_test)
            fits = not room or names + sum(widths[number] for number in together) <= room
            for block in [together] if fits else ([number] for number in together):
                if room and groups[-1] and names + sum(widths[n] for n in (*groups[-1], *block)) > room:
                    groups.append([])
                groups[-1] += block
        for group in groups:
            cut = (line._replace(cells=[line.cells[number] for number in group]) for line in lines)
            filled = [line for line in cut if any(line.cells)]
            for start in range(0, len(filled), step := height or len(filled)):
                yield _Part([headings[number] for number in group], filled[start : start + step])


def _place(line: ComparisonLine, cell: Row) -> tuple[str | None, str, str | None, int | None]:
    """Where a cell is from; in a family's line, that is also which member."""
    member = cell["method"] if cell["method_iri"] != line.iri else None
    return member, cell["paper_iri"] or cell["source"], cell["table"], cell["page"]


def _table_name(table: str | None) -> str | None:
    return table and (f"Table {table}" if table[0].isdigit() else shorten(table, 30))


def _texts(line: ComparisonLine, shown: Callable[[ComparisonLine, Row], str], nothing: str) -> list[str]:
    return [shown(line, cell) if cell else nothing for cell in line.cells]


def _spreads(part: _Part) -> Iterator[str]:
    for _, heading, cell in part.cells:
        if cell["low"] is not None:
            alike = sum(other.test == heading.test for other in part.headings) > 1
            where = f"{heading.test} ({', '.join(heading.lines[1:])})" if alike else heading.test
            yield f"{cell['method']} on {where}: {cell_text(cell['low'])} to {cell_text(cell['high'])}"


def _wrapped(heading: ColumnHeading) -> list[str]:
    return [
        piece
        for line in heading.lines
        for piece in textwrap.wrap(line, _HEADING_WIDTH, break_long_words=False)
    ]


def _stacked(lines: Sequence[str], alignment: str, position: str) -> str:
    text = "\\\\".join(map(latex_text, lines))
    return (
        text
        if len(lines) < 2
        else f"\\begin{{tabular}}[{position}]{{@{{}}{alignment}@{{}}}}{text}\\end{{tabular}}"
    )
