"""Lays an answer of the catalogue out for a terminal, which is narrow."""

from metalead_kg.model.text import tidy
from metalead_kg.show.formats import render
from metalead_kg.show.table import Table

_PLACES = ("paper", "task", "train", "test", "metric", "conditions")


def brief_text(table: Table) -> str:
    """What every row shares goes in a heading. Columns that say nothing new are left out."""
    if not table:
        return render(table.columns, table, "table")
    columns = [column for column in table.columns if any(row[column] not in (None, []) for row in table)]
    if all(row.get("better") == "higher" for row in table):
        columns.remove("better")
    repeats = {"train", "test"} <= set(columns) and all(row["train"] == row["test"] for row in table)
    if repeats:
        columns.remove("train")
    shared = [c for c in columns if c in _PLACES and len({row[c] for row in table}) == 1]
    if len(shared) == len(columns):
        shared = []
    heading = "".join(
        f"{'train and test' if repeats and c == 'test' else c}: {tidy(table[0][c])}\n" for c in shared
    )
    return heading + "\n" * bool(heading) + render([c for c in columns if c not in shared], table, "table")
