"""The `tables` engine: every result from the tables' own cells, with no model and no network."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from metalead_kg.extraction.outcome import Labels, Leftover, Outcome, paper_of, to_record, unread_tables
from metalead_kg.extraction.rules.authorship import Authorship
from metalead_kg.extraction.rules.linking import link_paper
from metalead_kg.extraction.rules.links import Link, Miss
from metalead_kg.extraction.rules.naming import Part, Unplaced, Wording, namer_for
from metalead_kg.extraction.rules.paper import Paper
from metalead_kg.extraction.rules.roles import cast_systems
from metalead_kg.extraction.rules.systems import System, label_standings, systems_by_table
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.document import Document
from metalead_kg.model.records import Record

_COMPROMISE = 0.8


class TablesEngine:
    name = "tables"

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self._namer = namer_for(vocabulary)

    def run(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        return map(self.read, documents)

    def read(self, document: Document) -> Outcome:
        paper = Paper(document, self._namer.lexicon)
        linked = link_paper(paper)
        misses = [miss for miss in linked if isinstance(miss, Miss)]
        links = [link for link in linked if isinstance(link, Link)]
        tables = systems_by_table(links)
        authorship = Authorship(paper, [label_standings(systems) for systems in tables])
        cast_systems(tables, paper, authorship)
        system_of = {id(link): system for systems in tables for system in systems for link in system.links}
        used = {link.setting.part for link in links}
        records: list[Record] = []
        reasons: dict[Record, str] = {}
        for link in links:
            system = system_of[id(link)]
            try:
                records.append(to_record(link.place, self._labels(link, system, paper, used)))
                reasons[records[-1]] = f"{link.sources}; type: {system.reason}"
            except Unplaced as reason:
                misses.append(Miss(link.place, str(reason), may_be_result=True))
        first, repeats = without_repeats(records)
        return Outcome(
            paper_of(document),
            records=first,
            repeats=repeats,
            unplaced=(
                *(Leftover.at(m.place, m.reason) for m in misses if m.may_be_result),
                *unread_tables(document),
            ),
            ignored=tuple(Leftover.at(miss.place, miss.reason) for miss in misses if not miss.may_be_result),
            findings=_findings(first, authorship),
            reasons=reasons,
        )

    def _labels(self, link: Link, system: System, paper: Paper, used: set[Part]) -> Labels:
        table, row, cell, _ = link.place
        sections = " ".join({other.section: None for other in table.rows})
        wording = Wording(" ".join(cell.header), f"{row.label} {row.section}", table.caption, sections)
        named = self._namer.name(link.setting, paper.lexicon, wording, used)
        return Labels(
            task=named.task,
            train=named.train,
            test=named.test,
            metric=named.metric,
            experiment_type=system.role,
            method=system.name or f"{table.label}, row {table.rows.index(row) + 1}",
            confidence=link.confidence * system.confidence * _COMPROMISE ** len(named.compromises),
            notes="; ".join(named.compromises),
        )


def _findings(records: Sequence[Record], authorship: Authorship) -> dict[str, str]:
    return {
        "Tasks": ", ".join(dict.fromkeys(record.task for record in records)),
        "Datasets": ", ".join(dict.fromkeys(record.train or record.test for record in records)),
        "Own systems": ", ".join(authorship.names),
    }


def without_repeats(records: list[Record]) -> tuple[tuple[Record, ...], tuple[Record, ...]]:
    """A result that a later table prints again counts once. Two rows of one table that tie are two."""
    tables: dict[tuple[str | Decimal | None, ...], str | None] = {}
    first: list[Record] = []
    repeats: list[Record] = []
    for record in records:
        table = record.evidence.table if record.evidence else None
        result = (record.task, record.train, record.test, record.metric, record.score, record.experiment_type)
        (first if tables.setdefault(result, table) == table else repeats).append(record)
    return tuple(first), tuple(repeats)
