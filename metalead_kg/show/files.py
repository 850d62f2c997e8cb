"""Writes output files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from metalead_kg.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the file's place only if the block ends without an error."""
    in_place = path.exists() and not path.is_file()  # /dev/stdout, a pipe
    target = path if in_place else path.resolve()
    partial = target if in_place else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
        if not in_place:
            partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}.") from None
    finally:
        if not in_place and partial.exists():
            partial.unlink()
