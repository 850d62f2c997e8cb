"""Opens a table that is saved as text, whatever its separator."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from metalead_kg.errors import InputError
from metalead_kg.model.text import tidy
from metalead_kg.read.files import open_text
from metalead_kg.read.grids.model import MAX_COLUMNS, Link, Sheet, SheetRow, rich

MAX_LINE_CHARACTERS = 2**20
SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 100
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[(.+)\]\((https?://\S+)\)")


def open_delimited(
    path: Path, count_headers: Callable[[SheetRow], int], encoding: str | None = None
) -> Sheet:
    """The separator is the one under which a row near the top has the most recognised headers."""

    def rows(separator: str) -> Iterator[SheetRow]:
        return _rows(_lines(path, encoding), separator)

    def fitness(separator: str) -> tuple[int, int]:
        sample: list[SheetRow] = []
        with suppress(InputError):  # under the right separator, reading the rows will report it
            sample.extend(islice(rows(separator), _SAMPLE_ROWS))
        split = [row for row in sample if len(row.cells) > 1]
        return max(map(count_headers, split), default=0), len(split)

    stated = _STATED_SEPARATOR.fullmatch(next(_lines(path, encoding), ""))
    separator = stated[1] if stated and stated[1] not in '"\r\n ' else max(SEPARATORS, key=fitness)
    return Sheet(partial(rows, separator), separator=separator)


def _lines(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as text:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(f"a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
            yield line.lstrip("\ufeff")


def _rows(lines: Iterable[str], separator: str) -> Iterator[SheetRow]:
    taken: list[str] = []

    def remembering() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(remembering(), delimiter=separator, skipinitialspace=True):
            if len(taken) > 1:
                # A stray quote would swallow the next rows. Only well-formed quoting may span lines.
                list(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"line {number:,} has more than the limit of {MAX_COLUMNS:,} columns.")
            if number > 1 or not _STATED_SEPARATOR.fullmatch(taken[0]):
                yield SheetRow(number, [_cell_text(cell) for cell in cells])
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"line {number:,} opens a quote that is not closed where its cell ends, or has a cell of over"
            f" {csv.field_size_limit():,} characters. Mend it there."
        ) from None


@lru_cache(maxsize=4096)
def _cell_text(written: str) -> str:
    """Undoes what keeps a spreadsheet from computing with a text: '=A1 and ="1603.01360"."""
    cell = tidy(written)
    if cell[:1] == "[" and (link := _MARKDOWN_LINK.fullmatch(cell)):
        return rich(link[1]).but(links=(Link(link[1], link[2]),))
    if cell[:1] == "'" and re.match(r"'+\s*[=+\-@]", cell):
        return cell[1:]
    return cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' and cell.count('"') == 2 else cell
