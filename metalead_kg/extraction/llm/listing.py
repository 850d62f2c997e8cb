"""The `llm` and `retrieval` engines: the model reads text, and writes the results out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.extraction.closed_names import ClosedNames, Unlisted
from metalead_kg.extraction.llm.client.messages import End, Request, object_schema
from metalead_kg.extraction.llm.client.parsing import Unreadable, json_values, the_answer
from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.extraction.llm.grounding import Finder, is_found
from metalead_kg.extraction.llm.paper_text import Block, body_blocks, table_block, unread_blocks
from metalead_kg.extraction.llm.passages import Passages
from metalead_kg.extraction.llm.prompts import Prompt
from metalead_kg.extraction.llm.splitting import halves
from metalead_kg.extraction.outcome import Leftover, Outcome, paper_of
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.document import Document
from metalead_kg.model.metalead_json import TYPE_NAMES
from metalead_kg.model.records import Evidence, Record
from metalead_kg.model.text import shorten
from metalead_kg.read.fields import RECORD_KEYS, record_from, squash

PASSAGE_TOKENS = 1200
_TABLE_TOKENS = 800
_TOKENS_OF_A_RESULT = 65
# A model's word on evidence or confidence is not taken.
_ASKED = ("task", "train", "test", "metric", "score", "experiment_type", "method", "conditions")

_TEXT = {"type": "string"}
_RESULT = {
    "Task": _TEXT,
    "Train-Dataset": {"type": ["string", "null"]},
    "Test-Dataset": _TEXT,
    "Metric": _TEXT,
    "Result": _TEXT,
    "Experiment-Type": {"type": "string", "enum": list(TYPE_NAMES.values())},
    "Method": {"type": ["string", "null"]},
    "Conditions": {"type": ["string", "null"]},
}
SCHEMA = object_schema(results={"type": "array", "items": object_schema(**_RESULT)})

Listing = list[Record | Leftover]


@dataclass(frozen=True)
class ListQuestion:
    paper: str
    blocks: tuple[Block, ...]
    context: Callable[[Sequence[Block], int], str]
    """What goes before some blocks, in about so many tokens."""
    context_tokens: int
    prompt: Prompt
    is_excerpt: bool

    def request(self) -> Request:
        parts = [self.context(self.blocks, self.context_tokens), *(block.text for block in self.blocks)]
        text = self.prompt.render(
            ["paper"], paper="\n\n".join(filter(None, parts)), is_excerpt=self.is_excerpt
        )
        scores = sum(block.scores for block in self.blocks if block.table)
        return Request(self.paper, text, SCHEMA, 10 + _TOKENS_OF_A_RESULT * scores)

    def split(self, end: End) -> list["ListQuestion"]:
        """A reply is as long as the scores are many, and a request as long as its text."""
        if end is End.CUT_OFF:
            parts = halves(self.blocks, lambda block: 1 + _TOKENS_OF_A_RESULT * block.scores, Block.halves)
            return [replace(self, blocks=part, is_excerpt=True) for part in parts]
        if end is End.TOO_LONG:
            parts = halves(self.blocks, lambda block: len(block.text), Block.halves)
            tokens = self.context_tokens // 2
            return [replace(self, blocks=part, context_tokens=tokens, is_excerpt=True) for part in parts]
        return []

    def read(self, reply: str) -> Listing:
        items = json_values(reply)
        if not all(map(_is_result, items)):
            items = _list_in(the_answer(items, lambda v: _list_in(v) is not None, "list of results")) or []
        listing = [_record(item) for item in items]
        faults = [item.reason for item in listing if isinstance(item, Leftover)]
        if faults and len(faults) == len(listing):
            raise Unreadable(f"no result of the reply can be read; of the first, {faults[0]}")
        return listing


class WholeTextReader:
    """The METALEAD paper's pipeline."""

    name = "llm"

    def __init__(
        self, vocabulary: Vocabulary | None, prompts: Path | None, passage_tokens: int | None
    ) -> None:
        self.prompt = Prompt("results", prompts, vocabulary)
        self.settings: dict[str, int] = {}
        self._names = ClosedNames(vocabulary) if vocabulary else None

    def questions(self, document: Document, path: Path) -> list[ListQuestion]:
        front = f"# {document.title}\n\n{document.abstract}".strip()
        blocks = tuple(body_blocks(document, path))
        return [ListQuestion(document.name, blocks, lambda *_: front, 0, self.prompt, is_excerpt=False)]

    def outcome(self, document: Document, path: Path, answers: Sequence[Listing]) -> Outcome:
        finder = Finder(document, path)
        records: list[Record] = []
        repeats: list[Record] = []
        unplaced = [item for listing in answers for item in listing if isinstance(item, Leftover)]
        seen: set[Record] = set()
        for listing in answers:
            copies: Counter[Record] = Counter()
            for given in (item for item in listing if isinstance(item, Record)):
                try:
                    named = self._names.listed(given) if self._names else given
                except Unlisted as reason:
                    evidence = finder.ground(given).evidence or Evidence()
                    unplaced.append(Leftover(given.printed, str(reason), evidence))
                    continue
                # A result that is given again is a tie if the table has another such cell, else a repeat.
                record = finder.ground(named, copies[given])
                copies[given] += 1
                (repeats if record in seen else records).append(record)
                seen.add(record)
        return Outcome(
            paper_of(document),
            records=tuple(records),
            repeats=tuple(repeats),
            unplaced=tuple(unplaced),
            run={"scores_not_found": sum(not is_found(record) for record in records)},
        )


class RetrievalReader(WholeTextReader):
    """SciLead's baseline: a few tables at a time, with the passages most relevant to them."""

    name = "retrieval"

    def __init__(
        self, vocabulary: Vocabulary | None, prompts: Path | None, passage_tokens: int | None
    ) -> None:
        super().__init__(vocabulary, prompts, passage_tokens)
        self.settings = {"passage_tokens": PASSAGE_TOKENS if passage_tokens is None else passage_tokens}

    def questions(self, document: Document, path: Path) -> list[ListQuestion]:
        passages = Passages(document)

        def context(blocks: Sequence[Block], tokens: int) -> str:
            return passages.about([block.table for block in blocks if block.table], tokens)

        tables = [table_block(table) for table in document.tables if any(table.cells())]
        groups = list(_packed([*tables, *unread_blocks(document, path)])) or [()]
        tokens = self.settings["passage_tokens"]
        return [ListQuestion(document.name, g, context, tokens, self.prompt, is_excerpt=True) for g in groups]


def _packed(blocks: Iterable[Block]) -> Iterator[tuple[Block, ...]]:
    group: list[Block] = []
    for block in blocks:
        if group and sum(estimate_tokens(each.text) for each in (*group, block)) > _TABLE_TOKENS:
            yield tuple(group)
            group = []
        group.append(block)
    if group:
        yield tuple(group)


def _is_result(value: Any) -> bool:
    return isinstance(value, Mapping) and any(RECORD_KEYS.get(squash(key)) == "metric" for key in value)


def _list_in(value: Any) -> list[Any] | None:
    """Without structured output, models give the list bare, or under a key of their own."""
    if not isinstance(value, Mapping):
        return value if isinstance(value, list) else None
    lists = {squash(key): inner for key, inner in value.items() if isinstance(inner, list)}
    if filled := [inner for inner in lists.values() if any(map(_is_result, inner))]:
        return [item for inner in filled for item in inner]
    return lists.get("results")


def _record(item: Any) -> Record | Leftover:
    if not isinstance(item, Mapping):
        return Leftover(shorten(str(item), 30), "it is not an object with a result's fields", Evidence())
    fields = {key: value for key, value in item.items() if RECORD_KEYS.get(squash(key)) in _ASKED}
    try:
        return record_from(fields).model_copy(update={"other_fields": None})
    except InputError as error:
        score = next((value for key, value in fields.items() if RECORD_KEYS[squash(key)] == "score"), "")
        return Leftover(shorten(str(score), 30), str(error), Evidence())
