"""Reads the tables of a workbook: XLSX, and also XLS, XLSB and ODS."""

from collections.abc import Iterator
from pathlib import Path

from metalead_kg.read.files import open_bytes
from metalead_kg.read.model import Reading, ReadOptions

ORDER = 25
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def matches(path: Path, head: str) -> bool:
    with open_bytes(path) as stream:
        return stream.read(4) in _SIGNATURES


def read(path: Path, options: ReadOptions) -> Iterator[Reading]:
    from metalead_kg.read.grids.workbook import open_workbook
    from metalead_kg.read.sheets.reading import read_sheets

    return read_sheets("workbook", open_workbook(path), options)
