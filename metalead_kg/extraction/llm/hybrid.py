"""The `hybrid` engine: the table reader supplies the numbers, and the model only labels them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.extraction.llm.addresses import areas_in
from metalead_kg.extraction.llm.candidates import ClosedNames, Unlisted
from metalead_kg.extraction.llm.client.messages import End, Request, object_schema
from metalead_kg.extraction.llm.client.parsing import Unreadable, json_values, the_answer
from metalead_kg.extraction.llm.grid import AddressedTable, Spot, sheets_of
from metalead_kg.extraction.llm.passages import Passages
from metalead_kg.extraction.llm.prompts import Prompt
from metalead_kg.extraction.llm.splitting import halves
from metalead_kg.extraction.outcome import (
    Labels,
    Leftover,
    Outcome,
    paper_of,
    places,
    to_record,
    unread_tables,
)
from metalead_kg.extraction.rules.labels import bare_name
from metalead_kg.extraction.rules.tables_engine import without_repeats
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.document import Document
from metalead_kg.model.metalead_json import TYPE_NAMES
from metalead_kg.model.records import Record
from metalead_kg.model.text import shorten
from metalead_kg.names.keys import tokens
from metalead_kg.read.fields import MAX_NAME_LENGTH, experiment_type_from

PASSAGE_TOKENS = 5000
FIELDS = ("skip", "task", "train", "test", "metric", "type", "system")
_NEEDED = {"task": "task", "test": "test dataset", "metric": "metric"}


def _labels_schema(**name: Any) -> dict[str, Any]:
    return {"type": "array", "items": object_schema(name={"type": "string", **name}, at={"type": "string"})}


SCHEMA = object_schema(
    contribution={"type": "string"},
    **{
        name: _labels_schema(enum=list(TYPE_NAMES.values())) if name == "type" else _labels_schema()
        for name in FIELDS
    },
)


@dataclass
class Labelling:
    """What a reply says of each number: by address and field, the names of the narrowest labels."""

    contribution: str = ""
    names: dict[tuple[int, int], dict[str, list[str]]] = field(default_factory=lambda: defaultdict(dict))
    stray: list[str] = field(default_factory=list)
    """Addresses that point at nothing."""


@dataclass(frozen=True)
class LabelQuestion:
    paper: str
    sheets: tuple[AddressedTable, ...]
    passages: Passages
    passage_tokens: int
    prompt: Prompt

    def request(self) -> Request:
        text = self.prompt.render(
            ["tables"],
            paper=self.passages.about([sheet.table for sheet in self.sheets], self.passage_tokens),
            tables="\n\n".join(sheet.text() for sheet in self.sheets),
        )
        lines = sum(len(sheet.rows) + 4 * len({spot.column for spot in sheet.spots}) for sheet in self.sheets)
        return Request(self.paper, text, SCHEMA, 220 + 4 * lines)

    def split(self, end: End) -> list["LabelQuestion"]:
        if end not in (End.CUT_OFF, End.TOO_LONG):
            return []
        parts = halves(self.sheets, lambda sheet: len(sheet.spots), AddressedTable.halves)
        budget = self.passage_tokens // 2 if end is End.TOO_LONG else self.passage_tokens
        return [replace(self, sheets=part, passage_tokens=budget) for part in parts]

    def read(self, reply: str) -> Labelling:
        answer = the_answer(json_values(reply), _holds_labels, "labels")
        spots = [spot for sheet in self.sheets for spot in sheet.spots]
        contribution = answer.get("contribution")
        labelling = Labelling(shorten(contribution, 300) if isinstance(contribution, str) else "")
        for name in FIELDS:
            _apply(name, _labels(answer, name), spots, labelling)
        if not any("skip" in names or names.keys() >= _NEEDED.keys() for names in labelling.names.values()):
            raise Unreadable("the reply neither names nor skips any number of the tables")
        return labelling


class HybridReader:
    name = "hybrid"

    def __init__(
        self, vocabulary: Vocabulary | None, prompts: Path | None, passage_tokens: int | None
    ) -> None:
        self.prompt = Prompt("labels", prompts, vocabulary)
        self.settings = {"passage_tokens": PASSAGE_TOKENS if passage_tokens is None else passage_tokens}
        self._names = ClosedNames(vocabulary)

    def questions(self, document: Document, path: Path) -> list[LabelQuestion]:
        sheets = tuple(sheets_of(document.tables))
        budget = self.settings["passage_tokens"]
        return (
            [LabelQuestion(document.name, sheets, Passages(document), budget, self.prompt)] if sheets else []
        )

    def outcome(self, document: Document, path: Path, answers: Sequence[Labelling]) -> Outcome:
        labelled = {address: names for answer in answers for address, names in answer.names.items()}
        records, unplaced = [], []
        changes = (place for table in document.tables for place in places(table) if place.number.delta)
        ignored = [Leftover.at(place, "a difference") for place in changes]
        for spot in (spot for sheet in sheets_of(document.tables) for spot in sheet.spots):
            names = labelled.get((spot.row, spot.column), {})
            try:
                if "skip" in names:
                    ignored.append(Leftover.at(spot.place, names["skip"][0]))
                else:
                    records.append(self._record(spot, names))
            except (Unlisted, InputError) as reason:
                unplaced.append(Leftover.at(spot.place, str(reason)))
        first, repeats = without_repeats(records)
        return Outcome(
            paper_of(document),
            records=first,
            repeats=repeats,
            unplaced=(*unplaced, *unread_tables(document)),
            ignored=tuple(ignored),
            findings={
                "Own systems": next((answer.contribution for answer in answers), ""),
                "Addresses of nothing": shorten(" ".join(a for answer in answers for a in answer.stray), 200),
            },
        )

    def _record(self, spot: Spot, given: Mapping[str, list[str]]) -> Record:
        if missing := [word for name, word in _NEEDED.items() if name not in given]:
            raise InputError(f"the model gave it no {' and no '.join(missing)}")
        for name, rivals in given.items():
            if len(rivals) > 1 and name != "system":
                raise InputError(f"the model gave its {name} as both '{rivals[0]}' and '{rivals[1]}'")
        one = {name: rivals[0] for name, rivals in given.items()}
        names: dict[str, Any] = self._names.of(one["task"], one.get("train"), one["test"], one["metric"])
        if spot.place.number.unit.casefold() not in ("", *tokens(one["metric"])):
            raise InputError(f"the model took a size, a time or a factor for {one['metric']}")
        method = ", ".join(given.get("system", ())) or bare_name(spot.place.row.label)
        kind = experiment_type_from(one.get("type"))
        return to_record(spot.place, Labels(**names, experiment_type=kind, method=method))


def _holds_labels(value: Any) -> bool:
    return isinstance(value, dict) and any(isinstance(value.get(name), list) for name in FIELDS)


def _labels(answer: Mapping[str, Any], name: str) -> Iterable[tuple[str, str]]:
    labels = answer.get(name) or []
    for label in labels if isinstance(labels, list) else [labels]:
        at = label.get("at") if isinstance(label, dict) else None
        at = " ".join(map(str, at)) if isinstance(at, list) else at
        if not isinstance(at, str) or not isinstance(label.get("name") or "", str):
            raise Unreadable(f"the reply's '{name}' is not a list of names with their addresses")
        yield shorten(label.get("name") or "", MAX_NAME_LENGTH), at


def _apply(field: str, labels: Iterable[tuple[str, str]], spots: list[Spot], labelling: Labelling) -> None:
    """A label without a name takes away what a broader one gave."""
    best: dict[tuple[int, int], tuple[int, list[str]]] = {}
    for name, addresses in labels:
        name = name or ("no result" if field == "skip" else "")
        for address, area in areas_in(addresses):
            # Passing over it would leave its numbers with a broader label, which is the wrong one.
            if area is None:
                raise Unreadable(f"the reply's '{field}' has '{shorten(address, 30)}', which is no address")
            covered = [(spot.row, spot.column) for spot in spots if area.covers(spot)]
            if not covered:
                labelling.stray.append(address)
            for cell in covered:
                rank, names = best.get(cell, (-1, []))
                if area.rank > rank:
                    best[cell] = area.rank, [name]
                elif area.rank == rank and name not in names:
                    names.append(name)
    for cell, (_, names) in best.items():
        if any(names):
            labelling.names[cell][field] = [name for name in names if name]
