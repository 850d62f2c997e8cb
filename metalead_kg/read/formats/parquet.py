"""Reads Parquet: a shard of Papers with Code's evaluation tables, or a list of results, one in each row."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from metalead_kg.read.formats.papers_with_code import read_tasks
from metalead_kg.read.model import FlatRows, Reading, ReadOptions

ORDER = 5


def matches(path: Path, head: str) -> bool:
    return head.startswith("PAR1\x15") or path.suffix.lower() == ".parquet"


def read(path: Path, options: ReadOptions) -> Iterator[Reading]:
    from metalead_kg.read.parquet_rows import rows_of

    rest = rows_of(path)
    first = list(islice(rest, 1))
    rows = chain(first, rest)
    if first and first[0].keys() & {"datasets", "subtasks"}:
        yield read_tasks(rows, options)
        return
    flat = FlatRows(options)
    yield Reading("Parquet", (item for n, row in enumerate(rows, 1) for item in flat.read(row, f"row {n}")))
