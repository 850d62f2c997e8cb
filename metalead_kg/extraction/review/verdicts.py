"""What was made of each number of a paper, table by table, for a person to check."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from metalead_kg.extraction.outcome import Leftover, Outcome
from metalead_kg.model.records import Evidence, Record
from metalead_kg.model.text import shorten, tidy


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: str
    """An experiment type, `untyped`, `unplaced` or `ignored`."""
    printed: str
    evidence: Evidence
    reason: str
    record: Record | None = None
    is_repeat: bool = False

    @property
    def setting(self) -> str:
        if not self.record:
            return ""
        task, train, test, metric = self.record.task, self.record.train, self.record.test, self.record.metric
        return f"{task} · {test if not train or test.startswith(train) else f'{train} → {test}'} · {metric}"


def verdicts_by_table(outcome: Outcome) -> dict[tuple[int, str], list[Verdict]]:
    """By page and table, each table's in reading order."""
    verdicts = [
        *(_of_record(record, outcome, is_repeat=False) for record in outcome.records),
        *(_of_record(record, outcome, is_repeat=True) for record in outcome.repeats),
        *(_of_leftover("unplaced", leftover) for leftover in outcome.unplaced),
        *(_of_leftover("ignored", leftover) for leftover in outcome.ignored),
    ]
    tables: dict[tuple[int, str], list[Verdict]] = defaultdict(list)
    for verdict in sorted(verdicts, key=_position):
        tables[verdict.evidence.page or 0, verdict.evidence.table or ""].append(verdict)
    return dict(tables)


def explanation(outcome: Outcome) -> Iterator[str]:
    """Lines of text. A table's numbers that share a setting, or a reason for having none, go together."""
    yield tidy(f"{outcome.paper.key}: {outcome.failure or outcome.paper.title or ''}")
    yield from (tidy(f"{name}: {value}") for name, value in outcome.findings.items() if value)
    for (page, table), verdicts in verdicts_by_table(outcome).items():
        yield f"\n{table}, page {page}" if table else "\nIn no table"
        groups: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            kind = "Not placed" if verdict.kind == "unplaced" else "No result"
            groups[verdict.setting or f"{kind}: {verdict.reason}"].append(verdict)
        for heading, members in groups.items():
            yield f"  {tidy(heading)}"
            if members[0].record:
                yield from (f"    {_line(member, member.record)}" for member in members if member.record)
            elif members[0].printed:
                yield f"    {shorten('  '.join(member.printed for member in members), 100)}"
    yield ""


def _line(verdict: Verdict, record: Record) -> str:
    confidence = "" if record.confidence is None else f"{record.confidence:.2f}"
    method = shorten(tidy(record.method or ""), 32)
    return f"{record.printed:>12}  {method:<32}  {verdict.kind:<9}  {confidence:<4}  {tidy(verdict.reason)}"


def _of_record(record: Record, outcome: Outcome, *, is_repeat: bool) -> Verdict:
    reason = "; ".join(filter(None, (record.notes, outcome.reasons.get(record))))
    kind = record.experiment_type or "untyped"
    return Verdict(kind, record.printed, record.evidence or Evidence(), reason, record, is_repeat)


def _of_leftover(kind: str, leftover: Leftover) -> Verdict:
    return Verdict(kind, leftover.printed, leftover.evidence, leftover.reason)


def _position(verdict: Verdict) -> tuple[int, int, str, int, float]:
    evidence = verdict.evidence
    left, top, _, bottom = evidence.box or (0, 0, 0, 0)
    table = evidence.table or ""
    return evidence.page or 0, len(table), table, round((top + bottom) / 8), left
