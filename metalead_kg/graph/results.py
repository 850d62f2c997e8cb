"""Turns a source's records into results: each gets its identity, its corrections, its board and its scale."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from metalead_kg.graph.record_file import NO_MENTION, RecordFile
from metalead_kg.graph.summary import NO_PAPER
from metalead_kg.model.records import Record
from metalead_kg.model.text import digest
from metalead_kg.model.things import Board
from metalead_kg.names.folding import Names


class Result(NamedTuple):
    id: str
    mention: int
    record: Record  # with any correction made
    board: Board
    converted: bool = False
    correction: Mapping[str, Any] | None = None
    original: Record | None = None  # the record before its correction

    @property
    def score(self) -> Decimal:
        return self.record.score * 100 if self.converted else self.record.score

    @property
    def excluded(self) -> bool:
        return bool(self.correction and self.correction.get("exclude"))


def results_by_paper(
    source: str,
    records: RecordFile,
    paper_ids: Sequence[str],
    names: Names,
    corrections: Mapping[str, Mapping[str, Any]],
) -> Iterator[tuple[str, list[Result]]]:
    """Each paper's results, in an order that doesn't depend on the file's. A result with no paper stands alone."""

    def results_of(mention: int) -> Iterator[Result]:
        paper = records.paper(mention)
        scope = digest(f"{source}\n{paper.to_json() if paper else ''}")
        occurrences: dict[str, int] = {}
        for content in sorted(records.record_texts(mention)):
            occurrences[content] = occurrence = occurrences.get(content, 0) + 1
            identity = digest(f"{scope}{content}{occurrence}")
            record = original = Record.model_validate_json(content)
            if correction := corrections.get(identity):
                record = Record.model_validate(original.model_dump() | correction.get("set", {}))
            board = names.board(record.task, record.train, record.test, record.metric)
            yield Result(
                identity, mention, record, board, False, correction, original if correction else None
            )

    mentions = defaultdict(list)
    for mention, paper_id in enumerate(paper_ids):
        mentions[paper_id].append(mention)
    for paper_id in sorted(mentions):
        ordered = sorted(mentions[paper_id], key=lambda mention: records.mentions[mention].to_json())
        yield paper_id, _on_one_scale([result for mention in ordered for result in results_of(mention)])
    alike = defaultdict(list)
    for result in results_of(NO_MENTION):
        alike[NO_PAPER + digest(f"{result.record.method} {result.board.key} {result.record.score}")].append(
            result
        )
    for stand_in, results in alike.items():
        yield stand_in, _on_one_scale(results)


def _on_one_scale(results: list[Result]) -> list[Result]:
    """Marks the percentage metrics for which the paper gives nothing but fractions."""
    fractions: Counter[str] = Counter()
    percentages = set()
    for result in results:
        record, metric = result.record, result.board.metric
        if metric.percentage and not result.excluded and metric.id not in percentages:
            if abs(record.score) > 1 or "%" in record.printed or "%" in record.metric:
                percentages.add(metric.id)
            elif record.score not in (0, 1):
                fractions[metric.id] += 1
    converted = fractions.keys() - percentages
    if not converted:
        return results
    return [result._replace(converted=result.board.metric.id in converted) for result in results]
