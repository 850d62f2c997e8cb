"""A paper's outcome as bytes: what a worker sends, the cache keeps, and a run holds on disk."""

import json
import tempfile
import threading
import weakref
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, overload

from pydantic import TypeAdapter

from metalead_kg.extraction.outcome import Outcome

_OUTCOME = TypeAdapter(Outcome)


def pack(outcome: Outcome) -> bytes:
    fields = _OUTCOME.dump_python(outcome, exclude_defaults=True)
    # As text, a decimal keeps its last zeros.
    return zlib.compress(json.dumps(fields, default=str).encode(), 1)


def unpack(packed: bytes) -> Outcome:
    """Raises `ValueError` if the bytes are damaged."""
    try:
        return _OUTCOME.validate_python(json.loads(zlib.decompress(packed)))
    except zlib.error as error:
        raise ValueError(error) from error


class Stored(NamedTuple):
    """A PDF, and where its outcome is in a `Spool`."""

    path: Path
    start: int
    size: int


class Spool:
    """A temporary file with no name, so that nothing is left of it however the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def add(self, path: Path, packed: bytes) -> Stored:
        with self._lock:
            return Stored(path, self._file.seek(0, 2), self._file.write(packed))

    def read(self, stored: Stored) -> Outcome:
        with self._lock:
            self._file.seek(stored.start)
            packed = self._file.read(stored.size)
        return unpack(packed)


@dataclass(frozen=True)
class Outcomes(Sequence[Outcome]):
    """Each is read from disk when it is asked for."""

    _spool: Spool
    _stored: Sequence[Stored]

    def __len__(self) -> int:
        return len(self._stored)

    @overload
    def __getitem__(self, index: int) -> Outcome: ...
    @overload
    def __getitem__(self, index: slice) -> "Outcomes": ...
    def __getitem__(self, index: int | slice) -> "Outcome | Outcomes":
        if isinstance(index, slice):
            return Outcomes(self._spool, self._stored[index])
        return self._spool.read(self._stored[index])

    @property
    def pdfs(self) -> list[Path]:
        return [stored.path for stored in self._stored]
