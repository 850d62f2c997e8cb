"""Tells a column of numbers that names the rows, such as horizons or sizes, from a column of results."""

import re

from metalead_kg.read.pdf.grid.columns import GridColumn
from metalead_kg.read.pdf.grid.phrases import Phrase, Printed
from metalead_kg.read.pdf.page.boxes import overlap

_HEADING = re.compile(r"(model )?size|#? ?shots?|horizons?|pred\w*\.? ?len\w*", re.I)


def may_be_setting(at: int, columns: list[GridColumn]) -> bool:
    """It holds whole numbers or sizes, as do all numbers before it, and there are scores after it."""
    leading = (phrase for column in columns[1 : at + 1] if column.is_numeric for phrase in column.phrases)
    return (
        at > 0
        and columns[at].is_numeric
        and any(phrase.parsed for phrase in columns[at].phrases)
        and not any(phrase.has_decimals for phrase in leading)
        and any(_has_scores(column) for column in columns[at + 1 :])
    )


def _has_scores(column: GridColumn) -> bool:
    return 2 * sum(phrase.has_decimals for phrase in column.phrases) > len(column.phrases)


def is_headed_as_setting(column: GridColumn, header: list[Printed]) -> bool:
    heads = [p.bare for line in header for p in line.phrases if overlap(p, column) > 0]
    return bool(_HEADING.fullmatch(" ".join(heads)))


def tells_rows_apart(labels: list[tuple[str, ...]], blocks: list[int], values: list[Phrase | None]) -> bool:
    """Whether rows that have the same labels differ in their values.

    Plain numbers may be results, so they must also repeat, or part rows that no rule does.
    """
    texts = [value.text if value else "" for value in values]
    filled = [value for value in values if value and value.parsed]
    is_sure = 2 * sum(value.is_size for value in filled) > len(filled) or 2 * len(set(texts)) <= len(texts)
    keys = [(label, is_sure or block) for label, block in zip(labels, blocks, strict=True)]
    return len(set(zip(keys, texts, strict=True))) > len(set(keys))
