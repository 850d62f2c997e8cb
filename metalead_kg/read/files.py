"""Opens input files, gzipped or not, within the size limit."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from metalead_kg.errors import InputError

MAX_FILE_BYTES = 8 * 2**30
MAX_EXPANSION = 200  # results compress about 40 times; only a file made to do harm goes far beyond
_FREE_EXPANSION_BYTES = 64 * 2**20


class _Limited(io.RawIOBase):
    def __init__(self, stream: gzip.GzipFile, limit: int) -> None:
        self._stream, self._limit, self._read = stream, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip data is cut off or damaged ({error}). Get the file again.") from None
        self._read += count
        if self._read > self._limit:
            raise InputError(
                f"it unpacks to over {self._limit // 2**20:,} MiB, the limit for a gzip file of its size."
            )
        return count


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The file's bytes, unpacked if it is gzipped."""
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB. Split it.")
    with path.open("rb") as stream:
        if not stream.peek(2).startswith(b"\x1f\x8b"):
            yield stream
            return
        limit = min(MAX_FILE_BYTES, max(_FREE_EXPANSION_BYTES, size * MAX_EXPANSION))
        yield io.BufferedReader(_Limited(gzip.GzipFile(fileobj=stream), limit), 2**16)


def unpacked_size(path: Path) -> int:
    """Unpacking is far quicker than parsing, so a gzip file that is cut off or over its limit fails here, early."""
    with open_bytes(path) as stream:
        if stream.seekable():
            return path.stat().st_size
        return sum(map(len, iter(partial(stream.read, 2**20), b"")))


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """The text of a file in one of the Unicode encodings, which is all that JSON and RDF allow."""
    with open_bytes(path) as stream:
        encoding = json.detect_encoding(stream.read(4))
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding=encoding)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.start + 10].decode(error.encoding, "replace")
            raise InputError(
                f"the text near {near!r} is not {encoding.upper()}. Save the file as UTF-8."
            ) from None


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: ".json" for run.JSON.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
