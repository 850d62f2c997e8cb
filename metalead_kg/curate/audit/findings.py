"""What an audit returns."""

import shutil
import textwrap
from collections.abc import Iterable
from itertools import groupby

from metalead_kg.curate.audit.entries import PROGRAM
from metalead_kg.model.text import counted, tidy
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table

_PLACE = ("task", "train", "test", "metric", "conditions", "paper", "score")
COLUMNS = ("check", "subject", "reason", "remedy", *_PLACE, "ids", "entry")
_MOST_IDS_SHOWN = 4


def finding(subject: str, reason: str, remedy: str, entry: str, row: Row) -> Row:
    """`row` gives the board, the paper, the score and the ids of the results, as far as the finding has them."""
    known = {column: row.get(column) for column in _PLACE}
    return {
        "subject": subject,
        "reason": reason,
        "remedy": remedy,
        **known,
        "ids": sorted(row["ids"]),
        "entry": entry,
    }


def place_of(row: Row) -> str:
    trained = f", trained on {row['train']}" if row.get("train") not in (None, row["test"]) else ""
    under = f", {row['conditions']}" if row["conditions"] else ""
    task = f" ({row['task']})" if row["task"] else ""
    return f"{row['paper'] or 'paper unknown'}: {row['metric']} on {row['test']}{under}{trained}{task}"


class Findings(Table):
    def __init__(self, rows: Iterable[Row]) -> None:
        super().__init__(COLUMNS, rows)

    def to_text(self, format: str = "table") -> str:
        """As a table's formats, except that "table" is a report with a section for each check."""
        if format != "table":
            return super().to_text(format)
        return "\n".join(
            _section(check, list(rows)) for check, rows in groupby(self, lambda row: row["check"])
        )

    def entries(self) -> str:
        """A file of corrections to prune and apply. Commands stand in it as comments."""
        blocks = []
        for row in self:
            entry = f"# {row['entry']}" if row["entry"].startswith(PROGRAM) else row["entry"]
            blocks.append(f"# {tidy(row['subject'])}\n# {tidy(row['reason'])}\n{entry}\n")
        return "\n".join(blocks)


def _section(check: str, rows: list[Row]) -> str:
    lines = [f"{check}: {counted(len(rows), 'finding')}"]
    for remedy, alike in groupby(rows, lambda row: row["remedy"]):
        for row in alike:
            lines += [f"  {tidy(row['subject'])}", *_wrapped(row["reason"], 6)]
            if ids := row["ids"]:
                more = f" and {len(ids) - _MOST_IDS_SHOWN:,} more" if len(ids) > _MOST_IDS_SHOWN else ""
                lines.append(f"      id: {' '.join(ids[:_MOST_IDS_SHOWN])}{more}")
        lines.append(f"  Remedy: {tidy(remedy)}")  # one line, so that a command in it can be pasted
    return "\n".join(lines) + "\n"


def _wrapped(text: str, indent: int) -> list[str]:
    width = min(max(shutil.get_terminal_size((100, 24)).columns, 40), 100)
    margin = " " * indent
    return textwrap.wrap(
        tidy(text), width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
