"""A run: an engine's outcomes for some PDFs, and the file that they are written to."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from metalead_kg.extraction.batch import read_pdfs
from metalead_kg.extraction.llm.client.options import Usage
from metalead_kg.extraction.outcome import Engine, Leftover, Outcome, PdfSource
from metalead_kg.extraction.review.verdicts import explanation
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.document import Document
from metalead_kg.model.metalead_json import metalead_json
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.show.files import replacing
from metalead_kg.version import VERSION

Progress = Callable[[int, int], None]
"""Called with how many papers are done, and how many there are."""


@dataclass(frozen=True)
class Run:
    """The results of some papers, in the order in which they were given."""

    papers: tuple[Outcome, ...]
    _sources: tuple[PdfSource, ...]
    _settings: Mapping[str, Any]
    usage: Usage | None = None
    """What an engine asked of its model, and what it has yet to ask."""

    @property
    def records(self) -> list[Record]:
        return [record for outcome in self.papers for record in outcome.records]

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.papers if outcome.failure]

    def to_json(self) -> str:
        """The run as METALEAD's JSON, which `ingest` and `evaluate` read."""
        return "".join(metalead_json((self._paper(outcome), outcome.records) for outcome in self.papers))

    def explain(self) -> str:
        """What was learnt of each paper, and what was made of each of its numbers and why."""
        return "".join(f"{line}\n" for outcome in self.papers for line in explanation(outcome))

    def write(self, path: str | os.PathLike[str]) -> None:
        _write_whole(Path(path), self.to_json())

    def write_review(self, path: str | os.PathLike[str]) -> None:
        """Writes one page that shows each table with its cells marked by what was made of them."""
        from metalead_kg.extraction.review.page import review_page

        _write_whole(Path(path), review_page(zip(self.papers, self._sources, strict=True)))

    def _paper(self, outcome: Outcome) -> PaperRef:
        run = {**self._settings, **outcome.run, **({"failure": outcome.failure} if outcome.failure else {})}
        unplaced = {"Unplaced": [_leftover_fields(each) for each in outcome.unplaced]}
        return outcome.paper.model_copy(
            update={"run": run, "other_fields": unplaced if outcome.unplaced else None}
        )


def run_engine(
    engine: Engine,
    paths: Sequence[Path],
    *,
    vocabulary: Vocabulary | None,
    appendix: bool,
    jobs: int,
    progress: Progress | None,
) -> Run:
    sources: dict[tuple[str, str | None], PdfSource] = {}
    outcomes: dict[tuple[str, str | None], Outcome] = {}

    def finish(identity: tuple[str, str | None], outcome: Outcome) -> None:
        outcomes[identity] = outcome
        if progress:
            progress(len(outcomes), len(paths))

    def documents() -> Iterator[Document]:
        for path, document in read_pdfs(paths, appendix=appendix, jobs=jobs):
            if isinstance(document, str):
                sources[str(path), None] = PdfSource(path)
                finish((str(path), None), Outcome(PaperRef(key=path.name), failure=document))
            elif (document.name, document.sha256) not in sources:
                outlines = (replace(table, rows=(), grid=()) for table in document.tables)
                sources[document.name, document.sha256] = PdfSource(path, (*outlines, *document.unread))
                yield document

    for outcome in engine.run(documents()):
        finish((outcome.paper.key, outcome.paper.pdf_sha256), outcome)
    settings = {
        "engine": engine.name,
        "version": VERSION,
        "domain": "closed" if vocabulary else "open",
        **({"vocabulary": vocabulary.checksum} if vocabulary else {}),
        "appendix": appendix,
    }
    return Run(tuple(outcomes[identity] for identity in sources), tuple(sources.values()), settings)


def _leftover_fields(leftover: Leftover) -> dict[str, Any]:
    printed = {"Printed": leftover.printed} if leftover.printed else {}
    return {**printed, "Reason": leftover.reason, "Evidence": leftover.evidence.model_dump(exclude_none=True)}


def _write_whole(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
