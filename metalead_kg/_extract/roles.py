"""The experiment type of each result: baseline, proposed method, or a variation of it.

A table either compares the authors' work with that of others, or studies it. In a comparison a row is a baseline
unless it is the authors'. In a study it is a variation unless it is the full system, or known to be another's.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rapidfuzz import fuzz

from metalead_kg._extract.authorship import Authorship, bare_name
from metalead_kg._extract.linking import Link
from metalead_kg._extract.naming import Setting
from metalead_kg._extract.phrases import key, plain, words
from metalead_kg._extract.prose import split_sentences
from metalead_kg._extract.systems import System, standing, systems_by_table

_STUDIES = re.compile(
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
_REMOVES = re.compile(
    r"\bw/o|\b(?:without|no|only|minus|ablat\w+|remov\w+)\b|(?:^|[\s(])[-–−] ?[A-Za-z]", re.IGNORECASE
)
_ADDS = re.compile(r"[+=]|\bw/|\b(?:with|ensemble)\b", re.IGNORECASE)
_WHOLE = re.compile(r"\b(?:full|all|final|complete|default|both)\b", re.IGNORECASE)
_SAME_NAME = 90


def cast_systems(links: Sequence[Link], authorship: Authorship) -> list[System]:
    """Comparisons with cited work go first, since they say which system the other tables vary."""
    tables = systems_by_table(links, authorship)
    caster = _Caster(authorship)
    plain_comparisons = [systems for systems in tables if caster.cites_others(systems)]
    for systems in sorted(plain_comparisons, key=lambda systems: all(s.owner != "authors" for s in systems)):
        caster.compare(systems)
    for systems in sorted((systems for systems in tables if systems not in plain_comparisons), key=_is_study):
        if caster.compares(systems):
            caster.compare(systems)
        else:
            caster.study(systems)
    return caster.done


def _is_study(systems: list[System]) -> bool:
    first_sentence = split_sentences(systems[0].table.caption)[:1]
    return any(_STUDIES.search(sentence) for sentence in first_sentence)


@dataclass
class _Caster:
    authorship: Authorship
    done: list[System] = field(default_factory=list)

    def cites_others(self, systems: list[System]) -> bool:
        cited = sum(s.owner == "others" and self.authorship.is_prior_work(s.label) for s in systems)
        return cited > max(3, 0.6 * len(systems)) if _is_study(systems) else cited > 0

    def compares(self, systems: list[System]) -> bool:
        """For a table that cites nobody. One that reprints the proposed method's scores is about that method."""
        if _is_study(systems):
            return False
        if _AGAINST_OTHERS.search(systems[0].table.caption) or not self.done:
            return True
        owners = {system.owner for system in systems}
        if owners == {"authors", "unknown"} and not any(_REMOVES.search(s.label) for s in systems):
            return not any(s.continues and s.owner == "unknown" for s in systems)
        repeated = (system.repeated(self.done) for system in systems)
        return "others" in owners and not any(other and other.role == "proposed" for other in repeated)

    def compare(self, systems: list[System]) -> None:
        for system in systems:
            if system.owner == "unknown" and (
                twin := system.repeated(self.done) or system.namesake(self.done)
            ):
                system.owner = "others" if twin.role == "baseline" else "authors"
        is_stated = any(system.owner == "authors" for system in systems)
        inferred = self._beside_own(systems) if is_stated else self._likely_own(systems)
        own = [system for system in systems if system.owner == "authors" or system in inferred]
        for system in systems:
            sure = 1 if system.owner != "unknown" else 0.8
            if system.owner == "others" and system not in own:
                system.cast("baseline", 0.98, "cited, or called a baseline")
            elif system not in own:
                system.cast("baseline", 0.9, "compared with the authors' system")
            elif self._varies(system, own):
                system.cast("variation", 0.65 * sure, "changes the authors' system")
            else:
                system.cast(
                    "proposed", (0.97 if len(own) == 1 else 0.85) * sure, "the authors' system, compared"
                )
        self.done += systems

    def study(self, systems: list[System]) -> None:
        repeats = {system: other for system in systems if (other := system.repeated(self.done))}
        baselines = [system for system, other in repeats.items() if other.role == "baseline"]
        for system in systems:
            if other := repeats.get(system):
                system.cast(other.role, other.confidence, f"repeats {other.table.label}")
            elif self._is_baseline(system, baselines):
                system.cast("baseline", 0.8, "another's system, in a study")
            else:
                system.cast("variation", 0.85, "in a study of the authors' system")
        for rivals in _rivals(systems):
            options = [system for system in rivals if system.role == "variation" and system not in repeats]
            if all(system.role != "proposed" for system in rivals) and (full := self._full(options, rivals)):
                full.cast("proposed", 0.7, "the full system of a study")
        self.done += systems

    def _beside_own(self, systems: list[System]) -> list[System]:
        """The unnamed rows that share a ruled block with the authors' alone, or follow them in one."""
        mixed = {system.row.block for system in systems if system.owner == "others"}
        is_ruled = len({system.row.block for system in systems}) > 1
        found: list[System] = []
        for block, group in groupby(systems, lambda system: system.row.block):
            members = list(group)
            stated = [system for system in members if system.owner != "unknown"]
            if is_ruled and block not in mixed and stated:
                found += members
            elif stated and stated[-1].owner == "authors" and members[0].owner != "authors":
                found += members[members.index(stated[-1]) :]
        return [s for s in found if s.in_row and not self.authorship.is_plain_architecture(s.label)]

    def _likely_own(self, systems: list[System]) -> list[System]:
        """Where no label says so: the uncited block that does best, or whose score the abstract gives."""
        options = [system for system in systems if system.owner == "unknown"] or [
            system for system in systems if system.parent and self.authorship.says(system.label) == "unknown"
        ]
        if not options:
            return []
        ranks, is_plain = standing(systems), self.authorship.is_plain_architecture
        mixed = {system.row.block for system in systems if system.owner == "others"}

        def likelihood(system: System) -> float:
            place = systems.index(system) / len(systems) + (system.row.block not in mixed)
            is_bold = any(cell.bold for cell in system.row.labels)
            is_common = is_plain(system.label) or self.authorship.starts_with_model(system.label)
            return ranks[system] + self._is_headline(system) + 0.5 * place + 0.3 * (is_bold - is_common)

        best = max(options, key=likelihood)
        block = [system for system in systems if system.row.block == best.row.block]
        if len(block) < len(systems) and best.row.block not in mixed:
            return [
                system
                for system in block
                if system is best or not is_plain(system.label) or _kin(system, best)
            ]
        return [system for system in options if _kin(system, best)]

    def _varies(self, system: System, own: list[System]) -> bool:
        """Whether a row of the authors' takes something from their method, or adds something to it."""
        label = plain(bare_name(system.label))
        if system.parent in own or (system.continues and self.authorship.has_own_name(system.section)):
            return True
        if _REMOVES.search(system.name) and not all(_REMOVES.search(other.name) for other in own):
            return not self._is_headline(system)
        for other in own:
            name = plain(bare_name(other.label))
            if self.authorship.is_own_name(name) and label.startswith(name) and (added := label[len(name) :]):
                is_lesser = standing([system, other])[system] < 0.75 and not self.authorship.is_size(added)
                return bool(_ADDS.search(added)) or (is_lesser and not self.authorship.is_own_name(label))
        return False

    def _is_baseline(self, system: System, repeated: list[System]) -> bool:
        """In a study: cited or well known, called what a baseline is called, or a setting of one."""
        if system.owner == "authors":
            return False
        if self.authorship.says(system.name) == "others" or self.authorship.says(system.label) == "others":
            return True
        if system.owner == "others" and self.authorship.starts_with_model(system.label):
            return True
        if any(_is_setting_of(system, baseline) for baseline in repeated):
            return True
        name = key(bare_name(system.label))
        nearest = max(self.done, key=lambda other: fuzz.ratio(key(other.name), name), default=None)
        is_alike = nearest is not None and fuzz.ratio(key(nearest.name), name) >= _SAME_NAME
        return bool(name and nearest and is_alike and nearest.role == "baseline" and not system.continues)

    def _full(self, options: list[System], rivals: list[System]) -> System | None:
        """The system that a study's others are variations of, where it isn't a repeat."""
        proposed = [system for system in self.done if system.role == "proposed"]
        ranks = standing(rivals)
        tests: list[Callable[[System], object]] = [
            lambda system: system.namesake(proposed) or self.authorship.is_own_name(system.label),
            lambda system: _WHOLE.search(system.label) or self.authorship.says(system.label) == "authors",
            lambda system: any(other.parent is system and _REMOVES.match(other.label) for other in rivals),
            # Of versions tuned on other data than the comparison's, the best went on to the test set.
            lambda system: not any(system.settings & other.settings for other in proposed),
        ]
        for is_full in tests:
            if found := [
                system for system in options if is_full(system) and not _REMOVES.search(system.name)
            ]:
                return max(found, key=ranks.__getitem__)
        return None

    def _is_headline(self, system: System) -> bool:
        return any(link.place.number.text in self.authorship.headline_scores for link in system.links)


def _kin(system: System, other: System) -> bool:
    return words(system.name)[:1] == words(other.name)[:1]


def _is_setting_of(system: System, other: System) -> bool:
    is_same_group = system.continues and other.continues and system.section == other.section
    return (system.label == other.label != "" and not system.continues) or (
        is_same_group and bool(system.section)
    )


def _rivals(systems: list[System]) -> list[list[System]]:
    """The groups of systems that are scored on the same things."""
    groups: dict[frozenset[Setting], list[System]] = defaultdict(list)
    for system in systems:
        groups[next((known for known in groups if known & system.settings), system.settings)].append(system)
    return list(groups.values())
