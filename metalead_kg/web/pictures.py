"""Finds the PDF that a result was read from on this machine, and draws its table with the cell marked."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from metalead_kg.model.document import Box, PaperTable, UnreadTable

if TYPE_CHECKING:
    from metalead_kg.read.pdf.picture import Picture

_READING = threading.Lock()  # PyMuPDF is not safe for threads


def find_pdf(folders: Sequence[Path], name: str, sha256: str) -> Path | None:
    """The very file, and no other version of the paper, whose boxes would mark another cell."""
    return next((path for path in _candidates(folders, name) if _checksum(path) == sha256), None)


def table_picture(pdf: Path, sha256: str, page: int, label: str | None) -> "Picture":
    """The table of this label, or else the whole page."""
    from metalead_kg.read.pdf.picture import render_table

    with _READING:
        table = next((t for t in _tables(pdf, sha256) if (t.page, t.label) == (page, label)), None)
        return render_table(pdf, table or UnreadTable("", "", page, Box(0, 0, 0, 0), ""))


def _candidates(folders: Sequence[Path], name: str) -> Iterator[Path]:
    """In the folders that the user names, any PDF. Near the working directory, only one of the run's name."""
    given = [path for folder in folders for path in folder.rglob("*.[pP][dD][fF]")]
    yield from sorted(given, key=lambda path: path.name != name)
    for depth in range(3):
        yield from (path for path in Path().glob("*/" * depth + "*.[pP][dD][fF]") if path.name == name)


def _checksum(path: Path) -> str | None:
    try:
        status = path.stat()
        return _checksum_at(path, status.st_size, status.st_mtime_ns) if path.is_file() else None
    except OSError:
        return None


@lru_cache(maxsize=2**16)
def _checksum_at(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=8)
def _tables(pdf: Path, sha256: str) -> tuple[PaperTable, ...]:
    from metalead_kg.read.pdf.document import read_document

    return read_document(pdf, appendix=True).tables
