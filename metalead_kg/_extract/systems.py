"""The systems of a table: which numbers belong to one, what it is called, and how it relates to the others."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from statistics import mean

from metalead_kg._extract.authorship import Authorship, Owner, bare_name
from metalead_kg._extract.linking import Link
from metalead_kg._extract.naming import Setting
from metalead_kg._extract.phrases import key, plain
from metalead_kg._names.folding import Names
from metalead_kg._pdf import Row, Table
from metalead_kg._records.model import ExperimentType

_CONTINUES = re.compile(r"\s*(?:[-+–−—]|w/|(?:with|without|no|minus|plus)\b)", re.IGNORECASE)


@dataclass(eq=False)
class System:
    """A system as one table has it: a row, or a column where the columns are the systems."""

    label: str
    variant: str
    row: Row
    in_row: bool
    links: list[Link] = field(default_factory=list)
    owner: Owner = "unknown"
    parent: "System | None" = None
    """The row that a row like `+ CRF` continues."""
    role: ExperimentType = "baseline"
    confidence: float = 0.5
    reason: str = ""

    @property
    def table(self) -> Table:
        return self.links[0].place.table

    @property
    def section(self) -> str:
        return plain(self.row.section) if self.in_row else ""

    @property
    def continues(self) -> bool:
        return _CONTINUES.match(self.label) is not None

    @cached_property
    def name(self) -> str:
        own = bare_name(self.label)
        if self.parent:
            own = f"{bare_name(self.parent.label)} {own}"
        elif not own or self.continues:
            own = f"{bare_name(self.section)} {own}".strip()
        return f"{own} ({self.variant})" if own and self.variant else own or self.variant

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
        for other in sorted(earlier, key=lambda other: other.role != "proposed"):
            shared = self.scores & other.scores
            if 2 * len(shared) > len(self.settings & other.settings):
                is_precise = len(shared) > 1 or any(len(str(score)) > 4 for _, score in shared)
                if is_precise or other.role == "proposed" or key(other.name) == key(self.name):
                    return other
        return None

    def namesake(self, earlier: Sequence["System"]) -> "System | None":
        name = key(bare_name(self.label))
        if not name or self.continues:
            return None
        namesakes = (other for other in earlier if key(bare_name(other.label)) == name)
        return min(namesakes, key=lambda other: other.role != "proposed", default=None)


def systems_by_table(links: Sequence[Link], authorship: Authorship) -> list[list[System]]:
    tables = [_systems_of(list(group)) for _, group in groupby(links, lambda link: id(link.place.table))]
    for system in (system for systems in tables for system in systems):
        system.owner = _owner(system, authorship)
    return tables


def standing(systems: Sequence[System]) -> dict[System, float]:
    """For each system the share of its rivals that it matches or beats, averaged over its scores."""
    names = Names()
    columns: dict[Setting, list[Decimal]] = defaultdict(list)
    for system in systems:
        for setting, score in system.scores:
            columns[setting].append(score)

    def share(setting: Setting, score: Decimal) -> float:
        sign = -1 if names.metric(setting.metric).direction == "lower" else 1
        return sum(sign * score >= sign * other for other in columns[setting]) / len(columns[setting])

    return {system: mean(share(*each) for each in system.scores) for system in systems}


def _systems_of(links: list[Link]) -> list[System]:
    systems: dict[tuple[object, ...], System] = {}
    for link in links:
        row = link.place.row
        place = (row.part, row.index if link.in_row else -1, link.system, link.variant)
        systems.setdefault(place, System(link.system, link.variant, row, link.in_row)).links.append(link)
    heads: dict[tuple[object, ...], System] = {}
    for system in systems.values():
        group = (system.variant, system.row.section, system.row.part)
        if not system.continues:
            heads[group] = system
        elif system.in_row:
            system.parent = heads.get(group)
    return list(systems.values())


def _owner(system: System, authorship: Authorship) -> Owner:
    """By its label, else the row that it continues, its header, or its section row."""
    found = [authorship.owner(system.label)]
    if system.continues and found != ["authors"]:
        found = [authorship.says(system.label), system.parent.owner if system.parent else "unknown"]
    for text in (system.variant, system.section):
        if authorship.has_own_name(text):
            found.append("authors")
        elif not _CONTINUES.match(text):
            found.append(authorship.says(text))
    # Under "Ours", even "BERT + CRF" is the authors'.
    if "authors" in found and authorship.says(system.label) == "unknown":
        return "authors"
    return next((owner for owner in found if owner != "unknown"), "unknown")
