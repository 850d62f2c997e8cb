"""The triples that sum boards up: each paper's standing, the scores that papers repeat, the best and the records."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from metalead_kg.graph.entries import LEADING, BoardEntry, precedence, repeats
from metalead_kg.graph.index import Index, Months
from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.reports import Report
from metalead_kg.graph.results import NO_PAPER
from metalead_kg.graph.terms import iri
from metalead_kg.model.text import digest
from metalead_kg.names.folding import Names
from metalead_kg.namespaces import BASE

_BEST = {"baseline": "bestBaseline", "proposed": "bestProposed", "variation": "bestVariation"}
# class -> its links to a leaderboard and to a setting
_LINKS = {"Standing": ("standingOn", "writtenStandingOn"), "Repeat": ("repeatOn", "writtenRepeatOn")}

_Nodes = dict[tuple[str, str], str]  # (class, what tells it from the board's others) -> what is said of it


class _Summary(NamedTuple):
    """A board in one layer of names."""

    said: str  # of the board itself
    nodes: _Nodes
    duplicates: dict[str, str]  # a report's id -> that of the fullest report of its result


@dataclass
class Touched:
    """The papers and the scores of a board that a write bears on."""

    papers: set[str] = field(default_factory=set)
    scores: set[str] = field(default_factory=set)  # by their digits


def digits(score: str) -> str:
    """Equal for a score as written and as converted."""
    return score.replace(".", "").strip("-0")


def months_of(date: str) -> Months:
    year, month = int(date[:4]), int(date[5:7] or 0)
    return year * 12 + (month or 1) - 1, year * 12 + (month or 12) - 1


class StandingsGraph:
    def __init__(self, index: Index, names: Names, labels: ThingLabels | None = None) -> None:
        self._index = index
        self._names = names
        self._labels = labels or ThingLabels(index)

    def statements(self) -> Iterator[str]:
        return (said for _, said in self.describe(dict.fromkeys(self._index.board_paths())))

    def describe(self, boards: Mapping[str, Touched | None]) -> Iterator[tuple[str, str]]:
        """The path of each node and what is said of it: for a board, and for all of it or what is touched."""
        for board, touched in boards.items():
            by_setting = {
                s: found for s in self._index.settings_of_board(board) if (found := self._index.ranked_on(s))
            }
            if not by_setting:
                continue
            metric = self._labels.board(self._names.board(*next(iter(by_setting)).names)).metric
            sign = -1 if metric.direction == "lower" else 1
            reports = [report for found in by_setting.values() for report in found]
            canonical = self._summary(reports, sign, touched, written=False)
            alike = len(by_setting) == 1 and not any(report.scale == "fraction" for report in reports)
            written = {
                setting.path: canonical if alike else self._summary(found, sign, touched, written=True)
                for setting, found in by_setting.items()
            }
            for path, summary in ((board, canonical), *written.items()):
                yield path, f"{iri(path)} {summary.said} .\n"
            yield from _in_both_layers(board, canonical.nodes, {path: s.nodes for path, s in written.items()})
            yield from _duplicates(canonical, written.values())

    def _summary(
        self, reports: list[Report], sign: int, touched: Touched | None, *, written: bool
    ) -> _Summary:
        by_claim = defaultdict(list)
        for report in reports:
            by_claim[report.written_claim if written else report.claim].append(report)
        duplicates: dict[str, str] = {}
        for same in (same for same in by_claim.values() if len(same) > 1):
            same.sort(
                key=lambda report: (
                    not report.is_named,
                    not report.method,
                    -report.detail,
                    report.naming or 0,
                    report.id,
                )
            )
            if not touched or same[0].paper in touched.papers:
                duplicates |= {report.id: same[0].id for report in same[1:]}
        entries = sorted((self._entry(same[0], sign, written) for same in by_claim.values()), key=precedence)
        by_paper = defaultdict(list)
        for entry in entries:
            if not touched or (entry.paper or NO_PAPER) in touched.papers:
                by_paper[entry.paper].append(entry)
        nodes = {("Standing", paper or NO_PAPER): _standing(own) for paper, own in by_paper.items()}
        for merit, group in groupby(entries, lambda entry: entry.merit):
            if len(tied := list(group)) > 1 and (not touched or digits(f"{merit:f}") in touched.scores):
                nodes |= {
                    ("Repeat", f"{merit:f} {r.quotations[0].method}"): _repeat(*r) for r in repeats(tied)
                }
        return _Summary(
            " ; ".join((*_bests(entries), *_records(entries), *_leading(entries, sign))), nodes, duplicates
        )

    def _entry(self, report: Report, sign: int, written: bool) -> BoardEntry:
        score = Decimal(report.written_score if written else report.score)
        paper = None if report.paper == NO_PAPER else report.paper
        months = self._index.months(report.paper) or (None, None)
        return BoardEntry(
            report.id, score if sign > 0 else -score, report.kind, paper, report.method, *months
        )


def _duplicates(canonical: _Summary, written: Iterable[_Summary]) -> Iterator[tuple[str, str]]:
    pairs = defaultdict(list)
    for term, summary in (
        ("duplicateOf", canonical),
        *(("writtenDuplicateOf", summary) for summary in written),
    ):
        for duplicate, fuller in summary.duplicates.items():
            pairs[f"result/{duplicate}"].append(f"mlkg:{term} <{BASE}result/{fuller}>")
    return ((path, f"{iri(path)} {' ; '.join(pairs[path])} .\n") for path in sorted(pairs))


def _in_both_layers(board: str, canonical: _Nodes, written: dict[str, _Nodes]) -> Iterator[tuple[str, str]]:
    """Where a setting has the same to say as its leaderboard, as most do, one node serves both."""
    links = {key: f"mlkg:{_LINKS[key[0]][0]} {iri(board)}" for key in canonical}
    for setting, nodes in written.items():
        for key, said in nodes.items():
            link = f"mlkg:{_LINKS[key[0]][1]} {iri(setting)}"
            if canonical.get(key) == said:
                links[key] += f" ; {link}"
            else:
                yield _node(setting, *key, f"{link} ; {said}")
    for key, said in canonical.items():
        yield _node(board, *key, f"{links[key]} ; {said}")


def _node(board: str, kind: str, name: str, said: str) -> tuple[str, str]:
    path = f"{board}#{kind.lower()}-{digest(name, 16)}"
    return path, f"{iri(path)} a mlkg:{kind} ; {said} .\n"


def _standing(entries: list[BoardEntry]) -> str:
    pairs = [f"mlkg:resultCount {len(entries)}", *_bests(entries)]
    if paper := entries[0].paper:
        pairs.append(f"mlkg:standingOf <{BASE}paper/{paper}>")
    if worst := next((entry for entry in reversed(entries) if entry.kind == "variation"), None):
        pairs.append(_link("worstVariation", worst))
    return " ; ".join(pairs)


def _repeat(origin: BoardEntry | None, quotations: list[BoardEntry]) -> str:
    papers = [f"<{BASE}paper/{paper}>" for paper in dict.fromkeys(entry.paper for entry in quotations)]
    return " ; ".join(
        (
            f"mlkg:resultCount {len(quotations)} ; mlkg:quotedBy {', '.join(papers)}",
            _link("firstQuotation", quotations[0]),
            *([_link("origin", origin)] if origin else ()),
        )
    )


def _bests(entries: list[BoardEntry]) -> Iterator[str]:
    yield _link("bestResult", entries[0])
    best = {entry.kind: entry for entry in reversed(entries)}
    counts = Counter(entry.kind for entry in entries)
    for kind, term in _BEST.items():
        if kind in best:
            yield f"{_link(term, best[kind])} ; mlkg:{kind}Count {counts[kind]}"
    if own := next((entry for entry in entries if entry.is_own), None):
        yield _link("bestOwn", own)


def _records(entries: list[BoardEntry]) -> Iterator[str]:
    """Going down from the best, each result that is dated before all above it was once the best so far."""
    least_latest = least_earliest = math.inf  # among the better results
    dated = (entry for entry in entries if entry.is_own and entry.latest is not None)
    for _, group in groupby(dated, lambda entry: entry.merit):
        tied = list(group)
        if (month := tied[0].latest or 0) < least_latest:
            yield _link("bestSoFar", tied[0])
            if month <= least_earliest:
                yield _link("record", tied[0])
            least_latest = month
        least_earliest = min(least_earliest, *(entry.earliest or 0 for entry in tied))


def _leading(entries: list[BoardEntry], sign: int) -> Iterable[str]:
    """The best proposed results are listed wherever they stand."""
    if len(entries) <= LEADING:
        return ()
    floor = entries[LEADING - 1].merit
    proposed = next((entry.merit for entry in entries if entry.kind == "proposed"), floor)
    chosen = (e for e in entries if e.merit >= floor or (e.merit == proposed and e.kind == "proposed"))
    return (
        f'mlkg:leadingDownTo "{sign * floor:f}"^^xsd:decimal',
        *(_link("leading", entry) for entry in chosen),
    )


def _link(term: str, entry: BoardEntry) -> str:
    return f"mlkg:{term} <{BASE}result/{entry.result}>"
