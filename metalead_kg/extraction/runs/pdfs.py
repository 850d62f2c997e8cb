"""Finds the PDFs of a run, and reads them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from metalead_kg.errors import InputError, MetaleadError
from metalead_kg.extraction.runs.workers import Workers
from metalead_kg.model.document import Document
from metalead_kg.read.pdf import source
from metalead_kg.read.pdf.document import document_in

_Result = TypeVar("_Result")


def find_pdfs(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the PDFs in and under the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        files = sorted(filter(_is_pdf, path.rglob("*"))) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} holds no PDF. Give a folder of papers, or the files themselves.")
        for file in files:
            found.setdefault(file.resolve(), file)
    if not found:
        raise InputError("No PDF was given.")
    return list(found.values())


def _is_pdf(path: Path) -> bool:
    """`._paper.pdf` is what macOS leaves beside a file."""
    return path.suffix.casefold() == ".pdf" and not path.name.startswith("._") and not path.is_dir()


def read_documents(
    paths: Iterable[Path], *, appendix: bool, workers: Workers
) -> Iterator[tuple[Path, Document | InputError]]:
    return read_pdfs(dict.fromkeys(paths, _whole), appendix=appendix, workers=workers)


def read_pdfs(
    uses: Mapping[Path, Callable[[Document], _Result]], *, appendix: bool, workers: Workers
) -> Iterator[tuple[Path, _Result | InputError]]:
    """Each PDF in turn, with what a worker made of its document, or the reason why it has none.

    The workers are sent the files' bytes, so those of a cluster need not see the files.
    """
    tasks = (partial(_read, path, _bytes_of(path), appendix, use) for path, use in uses.items())
    for path, result in zip(uses, workers.run(tasks, len(uses)), strict=True):
        if result is None:
            result = InputError(f"{path} crashed the process that read it. Try it alone, with --jobs 1.")
        yield path, result


def checksum_of(path: Path) -> str | InputError:
    data = _bytes_of(path)
    return data if isinstance(data, InputError) else hashlib.sha256(data).hexdigest()


def _bytes_of(path: Path) -> bytes | InputError:
    try:
        return source.read_bytes(path)
    except InputError as error:
        return InputError(str(error))


def _read(
    path: Path, data: bytes | InputError, appendix: bool, use: Callable[[Document], _Result]
) -> _Result | InputError:
    if isinstance(data, InputError):
        return data
    try:
        return use(document_in(data, path, appendix=appendix))
    except InputError as error:
        return InputError(str(error))  # Without its traceback, which holds the pages.
    except MetaleadError:
        raise
    except Exception as error:  # One odd paper must not end a run of thousands.
        return InputError(f"{path} met a fault in metalead-kg ({error!r}). Please report it, with the PDF.")


def _whole(document: Document) -> Document:
    return document
