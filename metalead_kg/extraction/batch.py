"""Finding the PDFs of a run and reading them, several at a time."""

import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from metalead_kg.errors import InputError
from metalead_kg.model.document import Document
from metalead_kg.read.pdf.document import read_document

# Starting a process costs about as much as reading three papers.
_PAPERS_FOR_A_PROCESS = 4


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


def read_pdfs(paths: Sequence[Path], *, appendix: bool, jobs: int) -> Iterator[tuple[Path, Document | str]]:
    """Each PDF in turn, with its document or the reason why it has none."""
    read = partial(_read, appendix=appendix)
    workers = min(jobs, len(paths) // _PAPERS_FOR_A_PROCESS)
    if workers < 2:
        yield from zip(paths, map(read, paths), strict=True)
        return
    done, is_suspect = 0, False
    while done < len(paths):
        # A file that crashes its process takes the pool with it, so the next one is then tried alone.
        batch = paths[done : done + 1] if is_suspect else paths[done:]
        pool = ProcessPoolExecutor(min(workers, len(batch)), mp_context=multiprocessing.get_context("spawn"))
        try:
            for path, document in zip(batch, pool.map(read, batch), strict=True):
                done += 1
                yield path, document
            is_suspect = False
        except BrokenProcessPool:
            if is_suspect:
                done += 1
                yield batch[0], f"{batch[0]} crashed the process that read it. Try it alone, with --jobs 1."
            is_suspect = not is_suspect
        finally:
            pool.shutdown(cancel_futures=True)


def _is_pdf(path: Path) -> bool:
    """`._paper.pdf` is what macOS leaves beside a file."""
    return path.suffix.casefold() == ".pdf" and not path.name.startswith("._") and not path.is_dir()


def _read(path: Path, *, appendix: bool) -> Document | str:
    try:
        return read_document(path, appendix=appendix)
    except InputError as error:
        return str(error)
