"""The experiment types of a table that varies the authors' system: an ablation, or a sweep of a setting."""

import re
from collections import defaultdict
from collections.abc import Callable

from metalead_kg.extraction.phrases import key
from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.authorship import Authorship
from metalead_kg.extraction.rules.naming import Setting
from metalead_kg.extraction.rules.systems import System

_WHOLE = re.compile(r"\b(?:full|all|final|complete|both)\b", re.IGNORECASE)


def cast_study(systems: list[System], done: list[System], authorship: Authorship) -> None:
    """`done` are the systems of the tables that were cast before."""
    repeats = {system: other for system in systems if (other := system.repeated(done))}
    baselines = [system for system, other in repeats.items() if other.role == "baseline"]
    for system in systems:
        if other := repeats.get(system):
            system.cast(other.role, other.confidence, f"repeats {other.table.label}")
        elif _is_baseline(system, systems, done) or any(_is_setting_of(system, b) for b in baselines):
            system.cast("baseline", 0.8, "another's system, in a study")
        else:
            system.cast("variation", 0.85, "in a study of the authors' system")
    for rivals in _rivals(systems):
        options = [system for system in rivals if system.role == "variation" and system not in repeats]
        if all(system.role != "proposed" for system in rivals) and (full := _full(options, done, authorship)):
            full.cast("proposed", 0.7, "the full system of a study")


def _is_baseline(system: System, systems: list[System], done: list[System]) -> bool:
    """Cited or well known, called what a baseline is called, or a change to one beside the authors' own."""
    if system.owner == "authors":
        return False
    if "others" in (labels.says(system.label), labels.says(system.variant)):
        return True
    if system.continues:
        # Unless the authors' system has rows of its own, these are the steps that lead up to it.
        return system.owner == "others" and any(s.owner == "authors" and not s.parent for s in systems)
    if system.owner == "others" and labels.starts_with_known_model(system.label):
        return True
    roles = defaultdict(set)
    for other in done:
        roles[key(other.stem)].add(other.role)
    return labels.is_known_model(system.variant) or any(
        name and roles[name] == {"baseline"} for name in (key(system.stem), key(system.variant))
    )


def _is_setting_of(system: System, other: System) -> bool:
    if system.owner == "authors":
        return False
    if system.continues:
        return other.continues and system.headings == other.headings != ()
    return system.label == other.label != "" and labels.is_coined(system.label)


def _full(options: list[System], done: list[System], authorship: Authorship) -> System | None:
    """The system that a study's others are variations of, where it isn't a repeat."""
    proposed = [system for system in done if system.role == "proposed"]
    is_among_rivals = not all(system.owner == "authors" for system in options)
    tests: list[Callable[[System], object]] = [
        lambda system: system.namesake(proposed) or authorship.is_own_name(system.label),
        lambda system: is_among_rivals and authorship.has_own_name(system.label),
        lambda system: _WHOLE.search(system.label) or labels.says(system.label) == "authors",
        lambda system: (
            system.name.count(" + ") > 1 and all(_has_parts_of(system, other) for other in options)
        ),
        lambda system: any(other.parent is system and labels.removes(other.label) for other in options),
        # Of versions tuned on other data than the comparison's, the best went on to the test set.
        lambda system: not any(system.settings & other.settings for other in proposed),
    ]
    whole = [s for s in options if not (labels.removes(s.label) or labels.removes(s.variant))]
    whole = [system for system in whole if not labels.is_ensemble(system.name)]
    for is_full in tests:
        if found := [system for system in whole if is_full(system)]:
            return max(found, key=lambda system: system.standing)
    return None


def _has_parts_of(system: System, other: System) -> bool:
    """`A + B + C` has those of `A + C`."""
    return set(other.name.split(" + ")) <= set(system.name.split(" + "))


def _rivals(systems: list[System]) -> list[list[System]]:
    """The groups of systems that are scored on the same things."""
    groups: dict[frozenset[Setting], list[System]] = defaultdict(list)
    for system in systems:
        groups[next((known for known in groups if known & system.settings), system.settings)].append(system)
    return list(groups.values())
