"""Readers: from a file of any known format to records."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from metalead_kg.errors import InputError
from metalead_kg.read import formats
from metalead_kg.read.differences import doubting_differences
from metalead_kg.read.files import head_of, unpacked_size
from metalead_kg.read.json_stream import without_preamble
from metalead_kg.read.model import Item, Reading, ReadOptions


def read_file(path: Path, options: ReadOptions | None = None) -> Iterator[Reading]:
    """The sources in a file. Read each one's items before asking for the next."""
    options = options or ReadOptions()
    with _naming(path):
        if path.is_dir():
            raise InputError("it is a folder. Name the files in it.")
        unpacked_size(path)
        head = without_preamble(head_of(path, options.encoding))
        if not head:
            raise InputError("it is empty.")
        if head.startswith("%PDF"):
            raise InputError("it is a PDF. Run `metalead-kg extract` on it, and ingest the run.")
        readers = (
            import_module(f"{formats.__name__}.{m.name}") for m in pkgutil.iter_modules(formats.__path__)
        )
        for reader in sorted(readers, key=lambda reader: reader.ORDER):
            if reader.matches(path, head):
                for reading in reader.read(path, options):
                    if reading.checksum is None:  # an export is restored as it was
                        reading.items = doubting_differences(reading.items)
                    reading.items = _named(path, iter(reading.items))
                    yield reading
                return
        raise InputError("it is not a file of results in a known format. See `metalead-kg ingest --help`.")


def _named(path: Path, items: Iterator[Item]) -> Iterator[Item]:
    with _naming(path):
        yield from items


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
