"""Turns a source's records into results: each gets its identity, its corrections, its board and its scale."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from metalead_kg.graph import scales
from metalead_kg.graph.record_file import NO_MENTION, RecordFile
from metalead_kg.graph.terms import WrittenNames
from metalead_kg.model.records import PaperRef, Record
from metalead_kg.model.text import digest
from metalead_kg.model.things import Board, Method
from metalead_kg.names.conditions import condition_name, written_conditions
from metalead_kg.names.folding import Names

NO_PAPER = "?"  # stands for the paper id of the results that have no paper
Corrections = Mapping[str, Mapping[str, Any]]  # result id -> rule

_ARXIV_VERSION = re.compile(r"(?:\d{4}\.\d{4,5}|/\d{7})v(\d+)")
_REMEDY = "Check it in the paper. With `metalead-kg corrections`, set its `doubt` to null, or exclude it."


@dataclass(slots=True)
class Result:
    id: str
    mention: int
    stored: Record | None  # as its source has it; None where a correction adds the result
    record: Record  # with any correction made
    correction: Mapping[str, Any] | None
    names: WrittenNames
    board: Board
    method: Method | None
    doubt: str | None  # why it is not ranked
    scale: scales.Verdict = "as written"
    # These come from the store's index. Reports of one result have equal claims, and what is not ranked has none.
    claim: str | None = None
    written_claim: str | None = None

    @property
    def converted(self) -> bool:
        return self.scale == "fraction"

    @property
    def score(self) -> Decimal:
        return self.record.score * 100 if self.converted else self.record.score

    @property
    def excluded(self) -> bool:
        return bool(self.correction and self.correction.get("exclude"))

    @property
    def original(self) -> Record | None:
        """The record before its correction."""
        return self.stored if self.correction else None

    @property
    def remedy(self) -> str:
        """How to settle its doubt."""
        return scales.REMEDY if self.doubt == scales.DOUBT else _REMEDY


def results_by_paper(
    source: str,
    records: RecordFile,
    paper_ids: Sequence[str],
    names: Names,
    corrections: Corrections,
    papers: Collection[str] | None = None,
) -> Iterator[tuple[str, list[Result]]]:
    """The results of each paper, or of `papers`, in an order that doesn't depend on the file's. NO_PAPER is last."""
    reader = _ResultReader(source, records, names, corrections)
    mentions = defaultdict(list)
    for mention, paper_id in enumerate(paper_ids):
        if papers is None or paper_id in papers:
            mentions[paper_id].append(mention)
    for paper_id in sorted(mentions):
        yield paper_id, reader.results(paper_id, mentions[paper_id])
    if (papers is None or NO_PAPER in papers) and (results := reader.results(NO_PAPER, [NO_MENTION])):
        yield NO_PAPER, results


def added_under(records: RecordFile, rule: Mapping[str, Any]) -> int:
    """The mention under which a correction adds its result."""
    keys = (number for number, mention in enumerate(records.mentions) if mention.key == rule.get("paper"))
    return min(keys, key=lambda number: records.mentions[number].to_json(), default=NO_MENTION)


class _ResultReader:
    def __init__(self, source: str, records: RecordFile, names: Names, corrections: Corrections) -> None:
        self._source = source
        self._records = records
        self._names = names
        self._corrections = corrections
        self._written_conditions = lru_cache(4096)(
            lambda pairs, method: written_conditions(dict(pairs), method)
        )
        self._added = defaultdict(list)
        for identity, rule in sorted(corrections.items()):
            if "add" in rule:
                self._added[added_under(records, rule)].append((identity, Record.model_validate(rule["add"])))

    def results(self, paper_id: str, mentions: list[int]) -> list[Result]:
        texts = {m: paper.to_json() if (paper := self._records.paper(m)) else "" for m in mentions}
        results = [
            result
            for mention in sorted(mentions, key=texts.__getitem__)
            for result in self._of_mention(paper_id, mention, texts[mention])
        ]
        kept = [result for result in results if not result.excluded]
        for result, verdict in zip(kept, scales.verdicts([(r.record, r.board) for r in kept]), strict=True):
            result.scale = verdict
        if len(mentions) > 1:
            _supersede(kept, {m: v for m in mentions if (v := _version(self._records.mentions[m]))})
        return results

    def _of_mention(self, paper_id: str, mention: int, paper_text: str) -> Iterator[Result]:
        scope = digest(f"{self._source}\n{paper_text}")
        occurrences: dict[str, int] = {}
        for content in sorted(self._records.record_texts(mention)):
            occurrences[content] = occurrence = occurrences.get(content, 0) + 1
            record = Record.model_validate_json(content)
            yield self._result(digest(f"{scope}{content}{occurrence}"), paper_id, mention, record, record)
        for identity, record in self._added.get(mention, ()):
            yield self._result(identity, paper_id, mention, None, record)

    def _result(
        self, identity: str, paper_id: str, mention: int, stored: Record | None, record: Record
    ) -> Result:
        if record.other_fields:
            record = with_conditions_lifted(record)
        if correction := self._corrections.get(identity):
            record = Record.model_validate(record.model_dump() | correction.get("set", {}))
        stated = self._written_conditions(tuple(record.conditions.items()), record.method)
        names = WrittenNames(record.task, record.train, record.test, record.metric, stated)
        method = self._names.method(record.method) if record.method else None
        if record.method and method and method.paper is not None:
            method = self._names.method(
                record.method, f"{NO_PAPER}{self._source}" if mention == NO_MENTION else paper_id
            )
        board = self._names.board(*names)
        return Result(identity, mention, stored, record, correction, names, board, method, record.doubt)


def with_conditions_lifted(record: Record) -> Record:
    """Records of format 1 keep a column such as Shots among their other fields."""
    others = record.other_fields or {}
    found = {k: str(v) for k, v in others.items() if condition_name(k) and isinstance(v, str | int | float)}
    if not found:
        return record
    rest = {key: value for key, value in others.items() if key not in found}
    conditions = dict(sorted((found | record.conditions).items()))
    return record.model_copy(update={"conditions": conditions, "other_fields": rest or None})


def _version(paper: PaperRef) -> int | None:
    found = _ARXIV_VERSION.search(f"{paper.arxiv} {paper.key} {paper.url}")
    return int(found[1]) if found else None


def _supersede(results: list[Result], versions: dict[int, int]) -> None:
    """Where a later version of a paper gives a system other scores on a board, the earlier ones are in doubt."""
    systems = defaultdict(list)
    for result in (result for result in results if result.mention in versions and not result.doubt):
        systems[result.board.key, result.method and result.method.id, result.record.experiment_type].append(
            result
        )
    for reports in systems.values():
        latest = max(versions[result.mention] for result in reports)
        current = {result.score for result in reports if versions[result.mention] == latest}
        for result in reports:
            if result.score not in current and not result.correction:
                result.doubt = f"version {latest} of the paper gives another score"
