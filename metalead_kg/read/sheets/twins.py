"""Finds what tells apart rows with the same method, paper and board: a part of the system, or of the test."""

import re
from collections import Counter

from metalead_kg.names.headings import is_not_a_score
from metalead_kg.read.grids.model import SheetRow, rich
from metalead_kg.read.sheets.columns import SheetColumn
from metalead_kg.read.sheets.header_names import SUMMARY
from metalead_kg.read.sheets.layout import SheetLayout

_SYSTEM = re.compile(
    r"backbone|arch|network|model|method|name|variant|coder|pre-?train|init|sch(?:e)?d|resol|size|"
    r"framework|style|version|precision|quant|optimi|aug|epoch|type|_",
    re.IGNORECASE,
)
_IDENTITY = ("method", "key", "title", "url", "task", "test", "train", "split", "metric")
_BOOKKEEPING = re.compile(
    r"date|time|creat|updat|user|author|source|venue|seed|fold|trial|rank|\b(?:id|run|row|no)\b|_id|diff|[Δ∆]|gain",
    re.IGNORECASE,
)


def tell_twins_apart(layout: SheetLayout, sample: list[SheetRow]) -> dict[SheetColumn, set[str]]:
    """Adds to the layout's subsets and conditions. Gives back the columns that complete some methods' names."""
    if "method" not in layout.fields and layout.fields.keys() & {"key", "experiment_type"}:
        return {}  # a paper has many results on a board
    named = [layout.fields[field] for field in _IDENTITY if field in layout.fields]
    named += [*layout.subsets, *layout.conditions.values()]
    keys = [tuple((cell := row.cell(c.index), rich(cell).links) for c in named) for row in sample]
    method = layout.fields.get("method")
    section = SheetColumn(-1, "", (), [row.section for row in sample])
    candidates = [column for column in (*layout.others, section) if _may_tell(column)]
    completing: dict[SheetColumn, set[str]] = {}
    for column in sorted(candidates, key=lambda c: (not _SYSTEM.search(c.header), is_not_a_score(c.header))):
        longer = [(*key, (cell, ())) for key, cell in zip(keys, column.cells, strict=True)]
        ways = Counter(key[:-1] for key in set(longer))
        if len(ways) == len(set(longer)):
            continue
        if (
            layout.is_tracker
            or column.holds_marks
            or _SYSTEM.search(column.header)
            or is_not_a_score(column.header)
        ):
            twins = {key[0][0] if method else "" for key, count in ways.items() if count > 1}
            is_usual = method and 2 * sum(cell in twins for cell in method.cells) > len(sample)
            completing[column] = set(method.cells) if method and is_usual else twins
        elif method and len(set(column.values)) == len(sample) > 2 and not column.is_whole:
            continue  # a remark on each row
        elif column.header and (column.is_numeric or column.mostly(lambda cell: len(cell) < 4)):
            layout.conditions[column.header] = column
        else:
            layout.subsets.append(column)
        keys = longer
    layout.others = [c for c in layout.others if c not in (*layout.subsets, *layout.conditions.values())]
    return completing


def _may_tell(column: SheetColumn) -> bool:
    distinct = len(set(column.cells))
    is_measure = column.is_numeric and not column.is_whole and distinct == len(column.cells) > 2
    is_aside = SUMMARY.fullmatch(column.header) or _BOOKKEEPING.search(column.header) or column.holds_links
    return distinct > 1 and not is_measure and not is_aside
