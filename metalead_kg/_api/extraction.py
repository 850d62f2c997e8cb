"""From PDFs to a run."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from metalead_kg._extract.batch import find_pdfs
from metalead_kg._extract.outcome import Engine
from metalead_kg._extract.run import Progress, Run, run_engine
from metalead_kg._extract.tables_engine import TablesEngine
from metalead_kg._extract.vocabulary import Vocabulary
from metalead_kg._text import not_found
from metalead_kg.errors import UsageError

StrPath = str | os.PathLike[str]


def extract(
    pdfs: StrPath | Iterable[StrPath],
    *,
    engine: str = "tables",
    vocabulary: StrPath | Mapping[str, Sequence[str]] | None = None,
    appendix: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Reads every result of some PDFs, or of the PDFs in some folders.

    With a `vocabulary` (the lists `tasks`, `datasets` and `metrics`, a JSON file of them, or a file of
    results), only its names are used. More than one of `jobs` starts processes, so call this under
    `if __name__ == "__main__"`. A PDF that can't be read raises nothing: it is in `Run.failures`.
    """
    if jobs < 1:
        raise UsageError(f"jobs is {jobs}, and must be 1 or more.")
    paths = find_pdfs(map(Path, [pdfs] if isinstance(pdfs, str | os.PathLike) else pdfs))
    names = _vocabulary(vocabulary)
    return run_engine(
        _engine(engine, names), paths, vocabulary=names, appendix=appendix, jobs=jobs, progress=progress
    )


def _vocabulary(given: StrPath | Mapping[str, Sequence[str]] | None) -> Vocabulary | None:
    if given is None:
        return None
    return Vocabulary.from_lists(given) if isinstance(given, Mapping) else Vocabulary.from_file(Path(given))


def _engine(name: str, vocabulary: Vocabulary | None) -> Engine:
    if name == "tables":
        return TablesEngine(vocabulary)
    raise not_found("engine", name, ["tables"])
