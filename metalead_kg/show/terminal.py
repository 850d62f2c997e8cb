"""Tables for a terminal."""

import shutil
import sys
from collections.abc import Sequence

_GAP = 2
NARROWEST_COLUMN = 12


def terminal_table(headings: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    """A heading may have several lines. On a terminal long text wraps; in a file or a pipe a row is one line."""
    from tabulate import tabulate

    if not headings:
        return ""
    grid = [headings, *rows]
    widest = None
    if sys.stdout.isatty():
        widest = widest_text(grid, numeric, shutil.get_terminal_size().columns, _GAP)

    def laid_out(part: Sequence[Sequence[str]]) -> list[str]:
        return tabulate(
            part,
            disable_numparse=True,
            preserve_whitespace=True,
            colalign=["right" if is_number else "left" for is_number in numeric],
            maxcolwidths=[None if is_number else widest for is_number in numeric] if widest else None,
        ).split("\n")

    # The headings go as a row, since tabulate would pad them. It then rules the table above and below.
    rule, *lines, _ = laid_out(grid)
    lines.insert(len(laid_out([headings])) - 2, rule.replace("-", "─"))
    return "".join(line.rstrip() + "\n" for line in lines)


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else text


def column_widths(grid: Sequence[Sequence[str]]) -> list[int]:
    return [
        max(len(line) for cell in cells for line in cell.split("\n")) for cells in zip(*grid, strict=True)
    ]


def widest_text(grid: Sequence[Sequence[str]], numeric: Sequence[bool], room: int, gap: int) -> int | None:
    """The width at which columns of text must wrap to fit the room; None if they needn't, or it won't do."""
    widths = column_widths(grid)
    room -= gap * (len(widths) - 1)
    if sum(widths) <= room:
        return None
    for most in range(room, NARROWEST_COLUMN - 1, -1):
        if (
            sum(w if is_number else min(w, most) for w, is_number in zip(widths, numeric, strict=True))
            <= room
        ):
            return most
    return None
