"""The experiment type of each result: baseline, proposed method, or a variation of it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from statistics import mean

from metalead_kg._extract.authorship import Authorship, Owner, bare_name
from metalead_kg._extract.linking import Link
from metalead_kg._extract.naming import Setting
from metalead_kg._extract.phrases import key, plain, words
from metalead_kg._extract.prose import split_sentences
from metalead_kg._names.folding import Names
from metalead_kg._pdf import Row, Table
from metalead_kg._records.model import ExperimentType

_ABLATION = re.compile(
    r"\b(?:ablat\w+|effects?|impact|influence|importance|contributions?|sensitivity|varying|variants?"
    r"|variations?|choices?|alternatives?|with and without|components?|analysis|as a function|differently"
    r"|(?:different|various)"
    r"(?! (?:\w+ )?(?:models|methods|systems|approaches|data ?sets|tasks|languages)))\b",
    re.IGNORECASE,
)
_AGAINST_OTHERS = re.compile(
    r"\b(?:baselines?|previous|prior|existing|state.of.the.art|other (?:\w+ )?(?:models|methods|systems))\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"\s*(?:[-+–−—]|w/|(?:with|without|no|minus|plus)\b)", re.IGNORECASE)
_REMOVES = re.compile(
    r"\bw/o|\b(?:without|no|only|minus|ablat\w+|remov\w+)\b|(?:^|[\s(])[-–−] ?[A-Za-z]", re.IGNORECASE
)
_ADDS = re.compile(r"[+=]|\bw/|\b(?:with|ensemble)\b", re.IGNORECASE)
_WHOLE = re.compile(r"\b(?:full|all|final|complete|default|both)\b", re.IGNORECASE)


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
    def name(self) -> str:
        own = bare_name(self.label)
        if self.parent:
            own = f"{self.parent.name} {own}"
        elif self.in_row and (not own or _CONTINUES.match(own)):
            own = f"{bare_name(self.row.section)} {own}".strip()
        return f"{own} ({self.variant})" if own and self.variant else own or self.variant

    @property
    def scores(self) -> set[tuple[Setting, Decimal]]:
        return {(link.setting, link.place.number.value) for link in self.links}

    def cast(self, role: ExperimentType, confidence: float, reason: str) -> None:
        self.role, self.confidence, self.reason = role, confidence, reason


def cast_systems(links: Sequence[Link], authorship: Authorship) -> list[System]:
    """Comparisons with other work go first, since they say which system the ablations vary."""
    tables = [_systems_of(list(group)) for _, group in groupby(links, lambda link: id(link.place.table))]
    for systems in tables:
        _find_owners(systems, authorship)
    comparisons = [systems for systems in tables if _compares(systems)]
    if not comparisons and tables:
        comparisons = [systems for systems in tables if not _is_ablation(systems)][:1]
    done: list[System] = []
    for systems in sorted(comparisons, key=lambda systems: all(s.owner != "authors" for s in systems)):
        _cast_comparison(systems, done, authorship)
        done += systems
    for systems in tables:
        if systems not in comparisons:
            _cast_study(systems, done, authorship)
            done += systems
    return done


def _systems_of(links: list[Link]) -> list[System]:
    systems: dict[tuple[object, ...], System] = {}
    for link in links:
        row = link.place.row
        place = (row.part, row.index if link.in_row else -1, link.system, link.variant)
        systems.setdefault(place, System(link.system, link.variant, row, link.in_row)).links.append(link)
    head: dict[str, System] = {}
    for system in systems.values():
        above = head.get(system.variant)
        if not _CONTINUES.match(system.label):
            head[system.variant] = system
        elif above and (above.row.section, above.row.part) == (system.row.section, system.row.part):
            system.parent = above
    return list(systems.values())


def _table(systems: list[System]) -> Table:
    return systems[0].links[0].place.table


def _find_owners(systems: list[System], authorship: Authorship) -> None:
    """By a system's label, else the row that it continues, its header, or its section row."""
    for system in systems:
        found = [authorship.owner(system.label)]
        if system.parent and found != ["authors"]:
            found = [authorship.says(system.label), system.parent.owner]
        for text in (system.variant, plain(system.row.section) if system.in_row else ""):
            if authorship.has_own_name(text):
                found.append("authors")
            elif not _CONTINUES.match(text):
                found.append(authorship.says(text))
        # Under "Ours", even "BERT + CRF" is the authors'.
        if "authors" in found and authorship.says(system.label) == "unknown":
            found = ["authors"]
        system.owner = next((owner for owner in found if owner != "unknown"), "unknown")


def _is_ablation(systems: list[System]) -> bool:
    return _ABLATION.search((split_sentences(_table(systems).caption) or [""])[0]) is not None


def _compares(systems: list[System]) -> bool:
    """Whether a table sets the authors' work against that of others."""
    others = sum(system.owner == "others" for system in systems)
    if _is_ablation(systems):
        return others > 0.6 * len(systems) and others > 3
    return others > 0 or _AGAINST_OTHERS.search(_table(systems).caption) is not None


def _cast_comparison(systems: list[System], done: list[System], authorship: Authorship) -> None:
    for system in systems:
        if system.owner == "unknown" and (twin := _twin(system, done)):
            system.owner = "others" if twin.role == "baseline" else "authors"
    stated = [system for system in systems if system.owner == "authors"]
    inferred = _beside(systems, authorship) if stated else _likely_own(systems, authorship)
    own = [system for system in systems if system.owner == "authors" or system in inferred]
    for system in systems:
        if system.owner == "others":
            system.cast("baseline", 0.97, "cited, or called a baseline")
        else:
            system.cast("baseline", 0.85, "compared with the authors' system")
    for system in own:
        sure = 1 if system.owner == "authors" else 0.8
        if _varies(system, own, authorship):
            system.cast("variation", 0.7 * sure, "changes the authors' system")
        else:
            system.cast(
                "proposed", (0.95 if len(own) == 1 else 0.8) * sure, "the authors' system in a comparison"
            )


def _beside(systems: list[System], authorship: Authorship) -> list[System]:
    """The unnamed rows that share a ruled block with the authors' systems alone, or follow them in one."""
    mixed = {system.row.block for system in systems if system.owner == "others"}
    is_ruled = len({system.row.block for system in systems}) > 1
    found: list[System] = []
    for block, group in groupby(systems, lambda system: system.row.block):
        members = list(group)
        if is_ruled and block not in mixed and any(system.owner == "authors" for system in members):
            found += members
        elif members[0].owner != "authors":
            last_stated = next((s for s in reversed(members) if s.owner != "unknown"), None)
            if last_stated and last_stated.owner == "authors":
                found += members[members.index(last_stated) :]
    return [
        system for system in found if system.in_row and not authorship.is_plain_architecture(system.label)
    ]


def _likely_own(systems: list[System], authorship: Authorship) -> list[System]:
    """Where no label says so: the uncited block that does best, later ones first."""
    unknown = [system for system in systems if system.owner == "unknown"]
    additions = [s for s in systems if s.parent and authorship.says(s.label) == "unknown"]
    options = unknown or additions
    if not options:
        return []
    standing = _standing(systems)
    mixed = {system.row.block for system in systems if system.owner == "others"}

    def likelihood(system: System) -> float:
        place = 0.5 * systems.index(system) / len(systems) + 0.5 * (system.row.block not in mixed)
        return standing[system] + place - 0.3 * authorship.is_plain_architecture(system.label)

    best = max(options, key=likelihood)
    block = [system for system in systems if system.row.block == best.row.block]
    if len(block) < len(systems) and best.row.block not in mixed:
        is_plain = authorship.is_plain_architecture
        return [system for system in block if is_plain(best.label) or not is_plain(system.label)]
    return [system for system in options if words(system.name)[:1] == words(best.name)[:1]]


def _varies(system: System, own: list[System], authorship: Authorship) -> bool:
    label = plain(bare_name(system.label))
    if system.parent in own:
        return True
    if _REMOVES.search(label) and not all(_REMOVES.search(other.label) for other in own):
        return True
    plainer = (plain(bare_name(other.label)) for other in own if authorship.is_own_name(other.label))
    return any(label.startswith(name) and _ADDS.search(label[len(name) :]) for name in plainer)


def _cast_study(systems: list[System], done: list[System], authorship: Authorship) -> None:
    """An ablation: all is a variation but the full system and what is known to be others'."""
    for system in systems:
        twin = _twin(system, done)
        if twin and system.scores & twin.scores:
            system.cast(twin.role, twin.confidence, f"repeats {twin.links[0].place.table.label}")
        elif system.owner == "others" and (
            _is_named_baseline(system, done) or authorship.says(system.name) == "others"
        ):
            system.cast("baseline", 0.85, "cited, or called a baseline")
        else:
            system.cast("variation", 0.8, "in a study of the authors' system")
    for part in _by_part(systems):
        if all(system.role != "proposed" for system in part) and (
            full := _full_system(part, done, authorship)
        ):
            full.cast("proposed", 0.7, "the full system of a study")


def _by_part(systems: list[System]) -> list[list[System]]:
    """The groups of systems that are scored on the same things."""
    parts: dict[frozenset[Setting], list[System]] = defaultdict(list)
    for system in systems:
        settings = frozenset(link.setting for link in system.links)
        parts[next((known for known in parts if known & settings), settings)].append(system)
    return list(parts.values())


def _is_named_baseline(system: System, done: list[System]) -> bool:
    return any(other.role == "baseline" and key(other.name) == key(system.name) for other in done)


def _full_system(systems: list[System], done: list[System], authorship: Authorship) -> System | None:
    options = [
        system for system in systems if system.role == "variation" and not system.reason.startswith("repeats")
    ]
    proposed = {key(system.name) for system in done if system.role == "proposed"}
    standing = _standing(systems)
    for is_full in (
        lambda s: key(bare_name(s.label)) in proposed or authorship.is_own_name(s.label),
        lambda s: _WHOLE.search(s.label) or authorship.says(s.label) == "authors",
        lambda s: any(other.parent is s and _REMOVES.match(other.label) for other in systems),
    ):
        if found := [system for system in options if is_full(system) and not _REMOVES.search(system.label)]:  # type: ignore[no-untyped-call]
            return max(found, key=lambda system: standing[system])
    settled = {link.setting for system in done if system.role == "proposed" for link in system.links}
    if options and not any(link.setting in settled for system in systems for link in system.links):
        return max(options, key=lambda system: standing[system])
    return None


def _twin(system: System, done: list[System]) -> System | None:
    """The same system in an earlier table: by its scores, else by its name."""
    name, scores = key(system.name), system.scores
    for other in sorted(done, key=lambda other: other.role != "proposed"):
        shared = scores & other.scores
        comparable = {setting for setting, _ in scores} & {setting for setting, _ in other.scores}
        if shared and 2 * len(shared) > len(comparable):
            is_precise = any(len(str(score)) > 4 for _, score in shared)
            if len(shared) > 1 or is_precise or other.role == "proposed" or key(other.name) == name:
                return other
    return next((other for other in done if name and key(other.name) == name), None)


def _standing(systems: list[System]) -> dict[System, float]:
    """For each system the share of its rivals that it matches or beats, averaged over its scores."""
    names = Names()
    columns: dict[Setting, list[Decimal]] = defaultdict(list)
    for system in systems:
        for setting, score in system.scores:
            columns[setting].append(score)

    def share(setting: Setting, score: Decimal) -> float:
        sign = -1 if names.metric(setting.metric).direction == "lower" else 1
        return mean(sign * score >= sign * other for other in columns[setting])

    return {system: mean(share(*each) for each in system.scores) for system in systems}
