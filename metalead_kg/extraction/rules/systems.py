"""The systems of a table: which numbers belong to one, what it is called, and how it relates to the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from itertools import groupby
from statistics import fmean

from metalead_kg.extraction.phrases import key, plain
from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.authorship import Authorship
from metalead_kg.extraction.rules.labels import Owner, bare_name
from metalead_kg.extraction.rules.links import Link
from metalead_kg.extraction.rules.naming import Part, Setting
from metalead_kg.model.document import PaperTable, Row
from metalead_kg.model.records import ExperimentType
from metalead_kg.names.folding import Names

_MOST_SETTINGS_IN_A_NAME = 2


@dataclass(eq=False)
class System:
    """A system as one table has it: a row, or a column where the columns are the systems."""

    label: str
    variant: str
    group: str
    row: Row
    in_row: bool
    links: list[Link] = field(default_factory=list)
    standing: float = 0
    """The share of its rivals that it matches or beats, averaged over its scores."""
    distinction: str = ""
    """What tells it from its namesakes in the table: its group, or a setting such as `Layers 12`."""
    owner: Owner = "unknown"
    parent: "System | None" = None
    """The row that a row like `+ CRF` continues."""
    role: ExperimentType = "baseline"
    confidence: float = 0.5
    reason: str = ""

    @property
    def table(self) -> PaperTable:
        return self.links[0].place.table

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """Its group's label, then its section row."""
        return tuple(plain(text) for text in (self.group, self.row.section) if text and self.in_row)

    @cached_property
    def continues(self) -> bool:
        return labels.continues(self.label)

    @cached_property
    def stem(self) -> str:
        """Its name less its variant."""
        own = bare_name(self.label)
        if self.parent:
            return f"{labels.without_claim(self.parent.label) or self.parent.label} {own}"
        if self.headings and (not own or self.continues):
            return f"{bare_name(self.headings[0])} {own}".strip()
        return own

    @property
    def name(self) -> str:
        details = ", ".join(filter(None, (self.variant, self.distinction)))
        return f"{self.stem} ({details})" if self.stem and details else self.stem or details

    @cached_property
    def scores(self) -> set[tuple[Setting, Decimal]]:
        return {(link.setting, link.place.number.value) for link in self.links}

    @cached_property
    def settings(self) -> frozenset[Setting]:
        return frozenset(link.setting for link in self.links)

    def cast(self, role: ExperimentType, confidence: float, reason: str) -> None:
        self.role, self.confidence, self.reason = role, confidence, reason

    def repeated(self, earlier: Sequence["System"]) -> "System | None":
        """The system of an earlier table whose scores it prints again. One short number may be chance."""
        sharing = (other for other in earlier if not self.scores.isdisjoint(other.scores))
        for other in sorted(sharing, key=lambda other: other.role != "proposed"):
            shared = self.scores & other.scores
            if len(shared) == 1 and self.owner == "authors" and labels.has_citation(other.label):
                continue
            if 2 * len(shared) > len(self.settings & other.settings):
                is_precise = len(shared) > 1 or any(len(str(score)) > 4 for _, score in shared)
                is_full = other.role == "proposed" and not labels.removes(self.label)
                if is_precise or is_full or key(other.name) == key(self.name):
                    return other
        return None

    def namesake(self, earlier: Sequence["System"]) -> "System | None":
        name = key(self.stem)
        namesakes = (other for other in earlier if name and key(other.stem) == name)
        return min(namesakes, key=lambda other: other.role != "proposed", default=None)


def systems_by_table(links: Sequence[Link]) -> list[list[System]]:
    return [_systems_of(list(group)) for _, group in groupby(links, lambda link: id(link.place.table))]


def label_standings(systems: Sequence[System]) -> dict[str, float]:
    """Each label of a table, with how well its systems do at best."""
    standings: dict[str, float] = {}
    for system in systems:
        for label in filter(None, (system.label, system.variant, *system.headings)):
            standings[label] = max(standings.get(label, 0), system.standing)
    return standings


def was_compared(systems: Sequence[System], done: Sequence[System]) -> bool:
    """Whether each of a table's datasets already has a proposed method, on that split or on the test set."""
    compared = {s.part for system in done if system.role == "proposed" for s in system.settings}
    return all(
        setting.part in compared or Part(setting.dataset, "test") in compared
        for system in systems
        for setting in system.settings
    )


def owner_of(system: System, authorship: Authorship) -> Owner:
    """By its label, else the row that it continues, its variant, or the headings above it."""
    if authorship.has_own_name(system.variant) or labels.says(system.variant) == "authors":
        return "authors"
    found = [authorship.owner(system.label)]
    if system.continues and found != ["authors"]:
        found = [labels.says(system.label), system.parent.owner if system.parent else "unknown"]
    if labels.says(system.variant) == "others" and found[0] != "authors":
        found.append("others")
    for text in system.headings:
        if system.continues and not system.parent:
            found.append(authorship.owner(text))
        elif authorship.has_own_name(text) and labels.says(text) != "others":
            found.append("authors")
        elif not labels.continues(text):
            found.append(labels.says(text))
    # Under "Ours", even "BERT + CRF" is the authors'.
    if "authors" in found and labels.says(system.label) == "unknown":
        return "authors"
    return next((owner for owner in found if owner != "unknown"), "unknown")


def _systems_of(links: list[Link]) -> list[System]:
    by_place: dict[tuple[object, ...], System] = {}
    for link in links:
        row = link.place.row
        place = (row.part, row.index if link.in_row else -1, link.system, link.variant)
        system = by_place.setdefault(place, System(link.system, link.variant, link.group, row, link.in_row))
        system.links.append(link)
    systems = list(by_place.values())
    heads: dict[tuple[object, ...], System] = {}
    for system in systems:
        family = (system.headings, system.row.part)
        if not system.continues:
            heads[family] = heads[*family, system.variant] = system
        else:
            system.parent = heads.get((*family, system.variant)) or heads.get(family)
    _rank(systems)
    _distinguish(systems)
    return systems


def _rank(systems: Sequence[System]) -> None:
    columns: dict[Setting, list[Decimal]] = defaultdict(list)
    for system in systems:
        for setting, score in system.scores:
            columns[setting].append(score)

    def share(setting: Setting, score: Decimal) -> float:
        sign = _sign(setting.metric)
        return sum(sign * score >= sign * other for other in columns[setting]) / len(columns[setting])

    for system in systems:
        system.standing = fmean(share(*each) for each in system.scores)


@cache
def _sign(metric: str) -> int:
    return -1 if Names().metric(metric).direction == "lower" else 1


def _distinguish(systems: Sequence[System]) -> None:
    namesakes: dict[tuple[str, frozenset[Setting]], list[System]] = defaultdict(list)
    for system in systems:
        namesakes[system.name, system.settings].append(system)
    for alike in (alike for alike in namesakes.values() if len(alike) > 1):
        if len({system.headings for system in alike}) > 1:
            for system in alike:
                system.distinction = "".join(system.headings[:1])
            continue
        scored = {link.place.cell.column for system in systems for link in system.links}
        texts = [{c.column: c.text for c in system.row.cells if c.column not in scored} for system in alike]
        for system in alike:
            differing = [
                " ".join([*cell.header[-1:], cell.text])
                for cell in system.row.cells
                if cell.numbers and len({each.get(cell.column) for each in texts}) > 1
            ]
            system.distinction = ", ".join(differing[:_MOST_SETTINGS_IN_A_NAME])
