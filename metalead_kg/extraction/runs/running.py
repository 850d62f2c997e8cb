"""Makes a run: each paper once, in the order in which the PDFs were given."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from metalead_kg.errors import InputError
from metalead_kg.extraction.labels.file import read_labels
from metalead_kg.extraction.outcome import Outcome
from metalead_kg.extraction.runs.packed import Outcomes, Spool, Stored, pack
from metalead_kg.extraction.runs.pdfs import checksum_of
from metalead_kg.extraction.runs.reading import Checksums, Read, RunReading
from metalead_kg.extraction.runs.run import Run
from metalead_kg.extraction.runs.versions import identity_of, superseded
from metalead_kg.model.labels import PaperLabels
from metalead_kg.model.records import PaperRef
from metalead_kg.names.papers import Clues
from metalead_kg.version import VERSION

Progress = Callable[[int, int], None]
"""Called with how many papers are done, and how many there are."""


def saved_labels(files: Iterable[Path]) -> dict[str, PaperLabels]:
    """By their PDFs' checksums. A later file's tables replace an earlier one's."""
    saved: dict[str, PaperLabels] = {}
    for labels in (labels for file in files for labels in read_labels(file)):
        saved[labels.sha256] = saved.get(labels.sha256, labels).overlaid(labels)
    return saved


def make_run(
    engine: str,
    read: Callable[[Checksums], Read],
    paths: Sequence[Path],
    reading: RunReading,
    progress: Progress | None,
) -> Run:
    pdfs, unreadable, copies = _distinct(paths)
    spool = Spool()
    stored: dict[Path, Stored] = {}
    finished: dict[Path, Clues] = {}
    for path, result in chain(unreadable.items(), read(pdfs)):
        if isinstance(result, InputError):
            result = pack(Outcome(PaperRef(key=path.name), failure=str(result)))
        stored[path] = spool.add(path, result)
        if not (outcome := spool.read(stored[path])).failure:
            finished[path] = identity_of(outcome)
        if progress:
            progress(len(stored), len(pdfs) + len(unreadable))
    in_order = {path: finished[path] for path in paths if path in finished}
    versions = superseded(in_order, lambda path: spool.read(stored[path]))
    counted = {checksum for path, checksum in pdfs.items() if path not in versions}
    notes = (
        *(f"{path} is the same file as {first}, so it counts once." for path, first in copies.items()),
        *(f"{path} is a version of {latest}, so only that one counts." for path, latest in versions.items()),
        *(
            f"The labels of {labels.paper} were not used: the PDF that they were made on is not in this run."
            for checksum, labels in reading.saved.items()
            if checksum not in counted
        ),
    )
    settings = {
        "engine": engine,
        "version": VERSION,
        "domain": "closed" if reading.vocabulary else "open",
        **({"vocabulary": reading.vocabulary.checksum} if reading.vocabulary else {}),
        "appendix": reading.appendix,
    }
    kept = [stored[path] for path in paths if path in stored and path not in versions]
    return Run(Outcomes(spool, kept), settings, notes)


def _distinct(paths: Sequence[Path]) -> tuple[dict[Path, str], dict[Path, InputError], dict[Path, Path]]:
    """The PDFs with their checksums; the files that can't be read; and each copy with its first."""
    first: dict[str, Path] = {}
    unreadable, copies = {}, {}
    for path in sorted(paths, key=lambda path: len(path.name)):  # "a.pdf" is the original of "a (1).pdf"
        if isinstance(checksum := checksum_of(path), InputError):
            unreadable[path] = checksum
        elif first.setdefault(checksum, path) is not path:
            copies[path] = first[checksum]
    checksums = {path: checksum for checksum, path in first.items()}
    return {path: checksums[path] for path in paths if path in checksums}, unreadable, copies
