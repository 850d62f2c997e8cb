"""Lays a comparison out for people: methods by boards, with a letter from each cell to its paper and table."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, groupby, product
from string import ascii_lowercase
from typing import NamedTuple

from metalead_kg.model.text import shorten, tidy
from metalead_kg.query.leaderboard_text import score_text
from metalead_kg.show.bibtex import citation_key
from metalead_kg.show.formats import Row, cell_text, markdown_table, markdown_text
from metalead_kg.show.latex import latex_text
from metalead_kg.show.terminal import bold, terminal_table

UNSTATED = "conditions not stated"
_FOOTNOTE_CHARACTERS, _SCRIPT_CHARACTERS = 80, 87  # in these sizes, across a page of the article class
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


class _Source(NamedTuple):
    """What a cell's letter stands for."""

    letter: str
    member: str | None
    paper: str
    place: str
    key: str | None

    @property
    def text(self) -> str:
        return f"{self.member}: " * bool(self.member) + ", ".join(filter(None, (self.paper, self.place)))


class _Piece(NamedTuple):
    headings: list[ColumnHeading]
    lines: list[ComparisonLine]

    @property
    def cells(self) -> Iterator[tuple[ComparisonLine, ColumnHeading, Row]]:
        for line in self.lines:
            yield from ((line, h, cell) for h, cell in zip(self.headings, line.cells, strict=True) if cell)

    def widths(self, width: Callable[[ColumnHeading, int], int]) -> list[int]:
        """In characters: of the names, then of each column."""
        widths = [min(max(len(line.label) for line in self.lines), _NAME_WIDTH)]
        columns = zip(self.headings, *(line.cells for line in self.lines), strict=True)
        for test, own in groupby(columns, lambda column: column[0].test):
            spanned = [
                width(heading, max((len(score_text(cell)) for cell in cells if cell), default=0))
                for heading, *cells in own
            ]
            spanned[0] += max(0, 1 + max(map(len, _wrapped([test]))) - sum(spanned))
            widths += spanned
        return widths


class ComparisonText:
    def __init__(
        self, headings: list[ColumnHeading], lines: list[ComparisonLine], papers: Sequence[Row]
    ) -> None:
        self._whole = _Piece(headings, lines)
        self._keys = {paper["paper_iri"]: citation_key(paper) for paper in papers}
        letters = ("".join(word) for length in count(1) for word in product(ascii_lowercase, repeat=length))
        places = dict.fromkeys(_place(line, cell) for line, _, cell in self._whole.cells)
        self._letters = dict(zip(places, letters, strict=False))

    def terminal(self) -> str:
        room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        tables = [self._terminal_table(part) for part in self._parts(room, None, _terminal_width)]
        sources = (f"{source.letter}  {tidy(source.text)}" for source in self._sources(self._whole))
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
            *((source.letter, source.text) for source in self._sources(self._whole)),
        ]
        return (
            f"{table}\n"
            + "  \n".join(f"<sup>{mark}</sup> {markdown_text(text)}" for mark, text in notes)
            + "\n"
        )

    def latex(self, label: str = "") -> str:
        parts = list(self._parts(_SCRIPT_CHARACTERS, _LINES_A_TABLE, _latex_width))
        floats = (
            "\\clearpage\n" * (number % _FLOATS_A_PAGE == 0)
            + self._latex_table(part, number, len(parts), label)
            for number, part in enumerate(parts, 1)
        )
        return "% Needs \\usepackage{booktabs}.\n" + "\n".join(floats)

    def _terminal_table(self, part: _Piece) -> str:
        marked = max(len(self._marks(line, cell)) for line, _, cell in part.cells)

        def shown(line: ComparisonLine, cell: Row) -> str:
            score = f"{bold(score_text(cell))}*" if cell["best"] else f"{score_text(cell)} "
            return score + self._marks(line, cell).ljust(marked)

        return terminal_table(
            ["method", *("\n".join(map(tidy, _wrapped(heading.lines))) for heading in part.headings)],
            [[tidy(line.label), *_texts(line, shown, _NO_SCORE.ljust(marked + 2))] for line in part.lines],
            [False, *(True for _ in part.headings)],
        )

    def _latex_table(self, part: _Piece, number: int, parts: int, label: str) -> str:
        def shown(line: ComparisonLine, cell: Row) -> str:
            score = latex_text(score_text(cell).replace("-", "−"))
            marks = self._marks(line, cell).replace("†", "$\\dagger$")
            return (
                f"\\textbf{{{score}}}" if cell["best"] else score
            ) + f"\\rlap{{\\textsuperscript{{{marks}}}}}"

        body = (
            [_stacked(textwrap.wrap(line.label, _NAME_WIDTH), "l", "t"), *_texts(line, shown, "--")]
            for line in part.lines
        )
        caption = "Scores as their papers report them. The best of each column is in bold."
        if any(UNSTATED in heading.lines for heading in part.headings):
            caption += " A column without conditions may join results under different ones."
        size = "footnotesize" if sum(part.widths(_latex_width)) <= _FOOTNOTE_CHARACTERS else "scriptsize"
        lines = (
            "\\begin{table}[htbp]",
            "\\centering",
            f"\\caption{{{caption}{f' Part {number} of {parts}.' * (parts > 1)}}}",
            *([f"\\label{{tab:{label}{f'-{number}' * (number > 1)}}}"] if label else []),
            f"\\smallskip\\{size}\\setlength{{\\tabcolsep}}{{1pt}}",
            f"\\begin{{tabular*}}{{\\linewidth}}{{@{{\\extracolsep{{\\fill}}}}l{'c' * len(part.headings)}@{{\\quad}}}}",
            "\\toprule",
            *_latex_header(part.headings),
            "\\midrule",
            *(" & ".join(cells) + " \\\\" for cells in body),
            "\\bottomrule",
            "\\end{tabular*}",
            "\\par\\smallskip\\parbox{\\linewidth}{\\scriptsize\\raggedright",
            *self._latex_notes(part),
            "}",
            "\\end{table}",
        )
        return "\n".join(lines) + "\n"

    def _latex_notes(self, part: _Piece) -> Iterator[str]:
        """Each paper is named once, by the start of its title, as the bibliography has the rest."""
        papers = defaultdict(list)
        for source in self._sources(part):
            place = ", ".join(filter(None, (source.member, source.place)))
            papers[source.paper, source.key].append(
                f"\\textsuperscript{{{source.letter}}}{latex_text(place)}"
            )
        for (paper, key), places in papers.items():
            name = (
                f"{latex_text(shorten(paper.split(': ')[0], 40))}~\\cite{{{key}}}"
                if key
                else latex_text(paper)
            )
            yield f"{name} {'; '.join(places)}."
        if spreads := list(_spreads(part)):
            yield f"\\par\\textsuperscript{{$\\dagger$}}Reports differ. {latex_text('; '.join(spreads))}."

    def _marks(self, line: ComparisonLine, cell: Row) -> str:
        return self._letters[_place(line, cell)] + "†" * (cell["low"] is not None)

    def _sources(self, part: _Piece) -> Iterator[_Source]:
        cells = {_place(line, cell): cell for line, _, cell in part.cells}
        for place, letter in self._letters.items():
            if cell := cells.get(place):
                member, _, table, page = place
                paper = cell["title"] or cell["paper"] or f"no paper, from {cell['source']}"
                where = ", ".join(filter(None, (_table_name(table), f"p. {page}" if page else None)))
                yield _Source(letter, member, paper, where, self._keys.get(cell["paper_iri"]))

    def _parts(
        self, room: int | None, height: int | None, width: Callable[[ColumnHeading, int], int]
    ) -> Iterator[_Piece]:
        """The table in pieces that fit, each without its empty lines."""
        headings, lines = self._whole
        names, *widths = self._whole.widths(width)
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
                yield _Piece([headings[number] for number in group], filled[start : start + step])


def _place(line: ComparisonLine, cell: Row) -> tuple[str | None, str, str | None, int | None]:
    """Where a cell is from; in a family's line, that is also which member."""
    member = cell["method"] if cell["method_iri"] != line.iri else None
    return member, cell["paper_iri"] or cell["source"], cell["table"], cell["page"]


def _table_name(table: str | None) -> str | None:
    return table and (f"Table {table}" if table[0].isdigit() else shorten(table, 30))


def _texts(line: ComparisonLine, shown: Callable[[ComparisonLine, Row], str], nothing: str) -> list[str]:
    return [shown(line, cell) if cell else nothing for cell in line.cells]


def _spreads(part: _Piece) -> Iterator[str]:
    """A column is told from the test's others only where the method is in those too."""
    for line, heading, cell in part.cells:
        if cell["low"] is not None:
            alike = sum(
                bool(own) and h.test == heading.test for h, own in zip(part.headings, line.cells, strict=True)
            )
            where = f"{heading.test} ({', '.join(heading.lines[1:])})" if alike > 1 else heading.test
            yield f"{cell['method']} on {where}: {cell_text(cell['low'])} to {cell_text(cell['high'])}"


def _wrapped(lines: Iterable[str]) -> list[str]:
    return [piece for line in lines for piece in textwrap.wrap(line, _HEADING_WIDTH, break_long_words=False)]


def _terminal_width(heading: ColumnHeading, digits: int) -> int:
    return 2 + max(*map(len, _wrapped(heading.lines)), digits + 2)


def _latex_width(heading: ColumnHeading, digits: int) -> int:
    return 1 + max(*map(len, _subheading(heading)), digits + 1)


def _subheading(heading: ColumnHeading) -> list[str]:
    """What stands under the test's name in LaTeX, where a page is narrow and the caption explains the rest."""
    return _wrapped(line.replace("Accuracy", "Acc.") for line in heading.lines[1:] if line != UNSTATED)


def _latex_header(headings: Sequence[ColumnHeading]) -> Iterator[str]:
    first, rules = 2, []
    for test, own in groupby(heading.test for heading in headings):
        span = len(list(own))
        yield f" & \\multicolumn{{{span}}}{{c}}{{{_stacked(_wrapped([test]), 'c', 'b')}}}"
        rules.append(f"\\cmidrule{{{first}-{first + span - 1}}}")
        first += span
    yield "\\\\ " + "".join(rules)
    yield "\n & ".join(["Method", *(_stacked(_subheading(h), "c", "t") for h in headings)]) + " \\\\"


def _stacked(lines: Sequence[str], alignment: str, position: str) -> str:
    text = "\\\\".join(map(latex_text, lines))
    return (
        text
        if len(lines) < 2
        else f"\\begin{{tabular}}[{position}]{{@{{}}{alignment}@{{}}}}{text}\\end{{tabular}}"
    )
