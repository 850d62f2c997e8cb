"""Outcomes on disk, a file each, so that a stopped run goes on and only new papers are read."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from metalead_kg.assets import ASSETS, user_cache
from metalead_kg.errors import InputError
from metalead_kg.extraction.llm.client.options import StrPath
from metalead_kg.model.text import digest
from metalead_kg.show.files import replacing

_SUFFIX = ".outcome"
_UNUSED_SECONDS = 30 * 24 * 3600


@cache
def installation() -> str:
    """A checksum of all that an outcome can depend on here: the code, its data and weights, and MuPDF."""
    package = Path(__file__).parents[2]
    code = [(path.relative_to(package), path) for path in package.rglob("*.py")]
    data = [(path.relative_to(ASSETS), path) for path in (ASSETS / "data").rglob("*") if path.is_file()]
    checksum = hashlib.sha256(metadata.version("pymupdf").encode())
    for name, path in sorted(code + data):
        checksum.update(name.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return checksum.hexdigest()[:20]


class OutcomeCache:
    """Each installation has a folder of its own, which goes when it has not been used for a month."""

    def __init__(self, place: StrPath | bool) -> None:
        self._folder: Path | None = None
        if place is False:
            return
        root = (user_cache() if place is True else Path(place)) / "papers"
        folder = root / f"outcomes-{installation()}"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.utime(folder)
        except OSError as error:
            if place is True:  # A home that can't be written, as in a container, only makes a rerun slower.
                return
            raise InputError(
                f"Can't keep outcomes in {root}: {error.strerror}. Give another --cache."
            ) from None
        self._folder = folder
        for other in root.glob("outcomes-" + "[0-9a-f]" * 20):
            with suppress(OSError):
                if time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                    shutil.rmtree(other)

    def get(self, key: str) -> bytes | None:
        try:
            return (self._folder / f"{digest(key, 40)}{_SUFFIX}").read_bytes() if self._folder else None
        except OSError:
            return None

    def put(self, key: str, packed: bytes) -> None:
        if self._folder:
            with replacing(self._folder / f"{digest(key, 40)}{_SUFFIX}", (_SUFFIX,)) as stream:
                stream.write(packed)
