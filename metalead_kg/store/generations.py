"""The folders of an embedded store. Each write makes a new generation and then switches one pointer file.

CURRENT                  the name of the published generation
write.lock               held by the one writer
generations/NAME/lease   held, shared, by each reader, so that nobody deletes what is being read

A generation also holds graph/ (the database), files/ (each source's records, and the index), catalogue.json (the
format's version, sources, rules and counts) and layout.json (each graph's size, which decides when to rebuild).
"""

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from metalead_kg.errors import StoreError
from metalead_kg.store import base


class Generations:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / "generations"

    def current(self) -> Path | None:
        try:
            name = (self._root / "CURRENT").read_text(encoding="ascii", errors="backslashreplace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not self._folder.is_dir():  # RocksDB's own folders have a CURRENT too
            return None
        if not name.isalnum():
            raise StoreError(
                f"The store {self._root} is damaged: CURRENT doesn't name one of its generations."
            )
        return self._folder / name

    @contextmanager
    def leased(self) -> Iterator[Path | None]:
        """The published generation, safe from deletion until the block ends."""
        while (generation := self.current()) is not None:
            try:
                lease = (generation / "lease").open("rb")
            except FileNotFoundError:
                if self.current() == generation:
                    raise self._lacks(generation) from None
                continue
            with lease:
                fcntl.flock(lease, fcntl.LOCK_SH)
                if (generation / "lease").exists():
                    yield generation
                    return
        yield None

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self._root.is_file() or (self._root.is_dir() and self._holds_other_files()):
            raise StoreError(
                f"{self._root} exists and is not a store. Give --store a new or an empty folder."
            )
        self._root.mkdir(parents=True, exist_ok=True)
        with (self._root / "write.lock").open("ab") as lock:
            self._folder.mkdir(exist_ok=True)
            deadline = time.monotonic() + base.WAIT_SECONDS
            while not _try_exclusive(lock.fileno()):
                if time.monotonic() > deadline:
                    raise base.busy(str(self._root))
                time.sleep(0.05)
            self._sweep()
            try:
                yield
            finally:
                with suppress(OSError):  # the next writer sweeps again
                    self._sweep()

    def create(self) -> Path:
        generation = self._folder / secrets.token_hex(6)
        generation.mkdir()
        (generation / "lease").touch()
        return generation

    def publish(self, generation: Path) -> None:
        pointer = self._root / "CURRENT.new"
        pointer.write_text(generation.name, encoding="ascii")
        sync(generation, self._folder, pointer)
        pointer.replace(self._root / "CURRENT")
        with suppress(OSError):  # the switch has happened, so this write can no longer fail
            sync(self._root)

    def _lacks(self, generation: Path) -> StoreError:
        return StoreError(f"The store {self._root} is damaged: {generation} is missing.")

    def _holds_other_files(self) -> bool:
        names = {path.name for path in self._root.iterdir() if not path.name.startswith(".")} - {"lost+found"}
        return bool(names) and "write.lock" not in names and not {"CURRENT", "generations"} <= names

    def _sweep(self) -> None:
        """Deletes the generations that are neither published nor being read, those of killed writers too."""
        current = self.current()
        if current and not current.is_dir():  # another generation may be all that is left
            raise self._lacks(current)
        for generation in self._folder.iterdir():
            if generation == current:
                continue
            with suppress(FileNotFoundError, NotADirectoryError), (generation / "lease").open("rb") as lease:
                if not _try_exclusive(lease.fileno()):
                    continue
                (generation / "lease").unlink()
            shutil.rmtree(generation, ignore_errors=True)


def sync(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _try_exclusive(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
