"""Renders rows. In every format a user's text stays text."""

import csv
import io
import json
import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from metalead_kg.errors import UsageError
from metalead_kg.model.text import tidy

Row = dict[str, Any]

_NARROWEST_COLUMN = 12
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the \\ that ends a row, a bracket or a star would be read as its option
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "→": r"$\rightarrow$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
}


class Figure(str):
    """A number that is already formatted: it lines up with numbers."""


def render(columns: Sequence[str], rows: Sequence[Row], format: str) -> str:
    if format not in FORMATS:
        raise UsageError(f"There is no format '{format}'. Choose from {', '.join(FORMATS)}.")
    return FORMATS[format](columns, rows)


def json_text(value: Any) -> str:
    """One line of JSON in which decimals are numbers with all their digits."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{json_text(str(key))}: {json_text(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(json_text, value))}]"
    return json.dumps(value, ensure_ascii=False)


def cell_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(cell_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return json_text(value)
    return "" if value is None else format(value, "f") if isinstance(value, Decimal) else str(value)


def csv_cell(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe."""
    text = str(value).lower() if isinstance(value, bool) else cell_text(value)
    is_formula = re.match(r"'*\s*[=+\-@\t\r]", text) and not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", text)
    return f"'{text}" if is_formula else text


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in tidy(text))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w))", r"\\\1", tidy(text))


def _json(columns: Sequence[str], rows: Sequence[Row]) -> str:
    return "[\n" + ",\n".join(f" {json_text(row)}" for row in rows) + "\n]\n" if rows else "[]\n"


def _csv(columns: Sequence[str], rows: Sequence[Row]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    writer.writerows([csv_cell(row[column]) for column in columns] for row in rows)
    return output.getvalue()


def _markdown(columns: Sequence[str], rows: Sequence[Row]) -> str:
    rule = ["--:" if numeric else "---" for numeric in _numeric(columns, rows)]
    header, *body = _grid(columns, rows, markdown_text)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *body))


def _latex(columns: Sequence[str], rows: Sequence[Row]) -> str:
    header, *body = (f"{' & '.join(cells)} \\\\\n" for cells in _grid(columns, rows, latex_text))
    alignment = "".join("r" if numeric else "l" for numeric in _numeric(columns, rows))
    return f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n{header}\\hline\n{''.join(body)}\\hline\n\\end{{tabular}}\n"


def _terminal(columns: Sequence[str], rows: Sequence[Row]) -> str:
    grid = _grid(columns, rows, tidy)
    numeric = _numeric(columns, rows)
    widths = _fitted([max(_width(cells[i]) for cells in grid) for i in range(len(columns))], numeric)
    lines = []
    for cells in (grid[0], ["─" * width for width in widths], *grid[1:]):
        wrapped = [
            [cell] if len(cell) <= width else textwrap.wrap(cell, width)
            for cell, width in zip(cells, widths, strict=True)
        ]
        for line in range(max(map(len, wrapped), default=0)):
            pieces = ("".join(parts[line : line + 1]) for parts in wrapped)
            padded = (_padded(*cell) for cell in zip(pieces, widths, numeric, strict=True))
            lines.append("  ".join(padded).rstrip() + "\n")
    return "".join(lines)


def _fitted(widths: list[int], numeric: list[bool]) -> list[int]:
    """On a terminal the widest columns of text wrap; in a file or a pipe a row stays one line."""
    available = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
    if not sys.stdout.isatty() or sum(widths) <= available:
        return widths
    for most in range(min(max(widths), available), _NARROWEST_COLUMN - 1, -1):
        fitted = [
            width if is_number else min(width, most) for width, is_number in zip(widths, numeric, strict=True)
        ]
        if sum(fitted) <= available:
            return fitted
    return widths


def _grid(columns: Sequence[str], rows: Sequence[Row], escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [escape(column) for column in columns],
        *([escape(cell_text(row[c])) for c in columns] for row in rows),
    ]


def _numeric(columns: Sequence[str], rows: Sequence[Row]) -> list[bool]:
    kinds = ({type(row[column]) for row in rows} - {type(None)} for column in columns)
    return [bool(found) and found <= {int, float, Decimal, Figure} for found in kinds]


def _padded(text: str, width: int, right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


FORMATS: dict[str, Callable[[Sequence[str], Sequence[Row]], str]] = {
    "table": _terminal,
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
