"""From PDFs to a run."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from metalead_kg.errors import UsageError, not_found
from metalead_kg.extraction.batch import find_pdfs
from metalead_kg.extraction.llm.client.options import Model, StrPath
from metalead_kg.extraction.llm.client.session import Session
from metalead_kg.extraction.llm.engine import READERS, ModelEngine
from metalead_kg.extraction.rules.tables_engine import TablesEngine
from metalead_kg.extraction.run import Progress, Run, run_engine
from metalead_kg.extraction.vocabulary import Vocabulary


def extract(
    pdfs: StrPath | Iterable[StrPath],
    *,
    engine: str = "tables",
    vocabulary: StrPath | Mapping[str, Sequence[str]] | None = None,
    model: Model | str | None = None,
    appendix: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Reads every result of some PDFs, or of the PDFs in some folders.

    With a `vocabulary` (the lists `tasks`, `datasets` and `metrics`, a JSON file of them, or a file of
    results), only its names are used. More than one of `jobs` starts processes, so call this under
    `if __name__ == "__main__"`. A PDF that can't be read raises nothing: it is in `Run.failures`.

    The engines `llm`, `retrieval` and `hybrid` need a `model`: a `Model`, or just its name.
    """
    if jobs < 1:
        raise UsageError(f"jobs is {jobs}, and must be 1 or more.")
    paths = find_pdfs(map(Path, [pdfs] if isinstance(pdfs, str | os.PathLike) else pdfs))
    names = None if vocabulary is None else Vocabulary.given(vocabulary)
    run = partial(run_engine, paths=paths, vocabulary=names, appendix=appendix, jobs=jobs, progress=progress)
    if engine == "tables":
        if model is not None:
            raise UsageError("The engine `tables` asks no model. Add --engine hybrid, llm or retrieval.")
        return run(TablesEngine(names))
    if engine not in READERS:
        raise not_found("engine", engine, ["tables", *READERS])
    with Session(model if isinstance(model, Model) else Model(model or "")) as session:
        return replace(run(ModelEngine(engine, session, names, paths)), usage=session.usage)
