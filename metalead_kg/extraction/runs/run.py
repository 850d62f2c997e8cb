"""A run: an engine's outcomes for some PDFs, and the files that they are written to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metalead_kg.errors import UsageError
from metalead_kg.extraction.labels.file import labels_json
from metalead_kg.extraction.llm.client.options import StrPath, Usage
from metalead_kg.extraction.outcome import Leftover, Outcome
from metalead_kg.extraction.review.verdicts import explanation
from metalead_kg.extraction.runs.packed import Outcomes
from metalead_kg.model.metalead_json import metalead_json
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.show.files import HTML, JSON, Suffixes, is_same_file, replacing

LABELLING_ENGINES = ("tables", "hybrid")


def check_has_labels(engine: str) -> None:
    if engine not in LABELLING_ENGINES:
        raise UsageError(f"The engine `{engine}` lists results and has no labels. Use `tables` or `hybrid`.")


@dataclass(frozen=True)
class Run:
    """The results of some papers, in the order in which they were given."""

    papers: Outcomes
    _settings: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    """The copies and earlier versions that were left out, and the labels that fit no PDF."""
    usage: Usage | None = None
    """What an engine asked of its model, and what it has yet to ask."""
    _inputs: Sequence[Path] = ()
    _outputs: dict[Path, str] = field(default_factory=dict)

    @property
    def records(self) -> list[Record]:
        return [record for outcome in self.papers for record in outcome.records]

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.papers if outcome.failure]

    def to_json(self) -> str:
        """The run as METALEAD's JSON, which `ingest` and `evaluate` read."""
        return "".join(self.iter_json())

    def iter_json(self) -> Iterator[str]:
        """The same, a paper at a time."""
        return metalead_json((mention_of(each, self._settings), each.records) for each in self.papers)

    def explain(self) -> str:
        """What was learnt of each paper, and what was made of each of its numbers and why."""
        return "".join(self.iter_explanation())

    def iter_explanation(self) -> Iterator[str]:
        """The same, a paper at a time."""
        return ("".join(f"{line}\n" for line in explanation(outcome)) for outcome in self.papers)

    def write(self, path: StrPath) -> None:
        self._write(Path(path), "run", JSON, self.iter_json())

    def write_labels(self, path: StrPath) -> None:
        """Writes what each table's rows and columns were taken for, to edit and give to `extract(labels=)`."""
        check_has_labels(self._settings["engine"])
        self._write(
            Path(path), "labels", JSON, labels_json(each.labels for each in self.papers if each.labels)
        )

    def write_review(self, path: StrPath) -> None:
        """Writes one page that shows each table with what was made of its numbers, and can edit its labels."""
        from metalead_kg.extraction.review.page import review_page

        page = review_page(self.papers.pdfs, self.papers, is_closed="vocabulary" in self._settings)
        self._write(Path(path), "review", HTML, page)

    def _write(self, path: Path, kind: str, suffixes: Suffixes, texts: Iterable[str]) -> None:
        for other, held in self._outputs.items():
            if held != kind and is_same_file(path, other):
                raise UsageError(f"{path} holds the {held}, and would be overwritten. Write to another file.")
        with replacing(path, suffixes, self._inputs) as stream:
            stream.writelines(text.encode() for text in texts)
        if path.is_file():
            self._outputs[path.absolute()] = kind


def mention_of(outcome: Outcome, settings: Mapping[str, Any]) -> PaperRef:
    """The paper as a run file has it, with how it was read and what was not placed."""
    run = {**settings, **outcome.run, **({"failure": outcome.failure} if outcome.failure else {})}
    unplaced = {"Unplaced": [_leftover_fields(each) for each in outcome.unplaced]}
    return outcome.paper.model_copy(
        update={"run": run, "other_fields": unplaced if outcome.unplaced else None}
    )


def _leftover_fields(leftover: Leftover) -> dict[str, Any]:
    meaning = leftover.meaning
    labels = {**meaning._asdict(), "conditions": dict(meaning.conditions)} if meaning else {}
    fields = {
        "Printed": leftover.printed,
        "Reason": leftover.reason,
        "Labels": {name: value for name, value in labels.items() if value or value == 0},
        "Evidence": leftover.evidence.model_dump(exclude_none=True),
    }
    return {key: value for key, value in fields.items() if value}
