"""The experiment types of a table that sets the authors' systems beside those of others."""

import re
from itertools import groupby

from metalead_kg.extraction.phrases import key, plain, words
from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.authorship import Authorship
from metalead_kg.extraction.rules.systems import System, was_compared

_LEANS_OWN = 0.6
_FULL = re.compile(r"\bfull(?: model| system)?\)?$|\bfull model\b", re.IGNORECASE)
_COMBINES = re.compile(
    r"=|ensembl|glove|word2vec|fasttext|pre-?train|extra|external|additional|augment|back.?transl",
    re.IGNORECASE,
)


def cast_comparison(systems: list[System], done: list[System], authorship: Authorship) -> None:
    """`done` are the systems of the tables that were cast before."""
    for system in systems:
        if system.owner == "unknown" and (twin := system.repeated(done) or system.namesake(done)):
            system.owner = "others" if twin.role == "baseline" else "authors"
        elif labels.removes(system.variant) and (twin := system.repeated(done)) and twin.role == "baseline":
            system.owner = "others"  # Without their method, the authors' system is their baseline.
    own = [system for system in systems if system.owner == "authors"]
    inferred = _beside_own(systems, authorship) if own else _likely_own(systems, authorship)
    own = [s for s in systems if s in own or s in inferred or (s.parent in inferred and s.owner == "unknown")]
    own = [system for system in systems if system in own or _is_among(system, own, systems)]
    varying = [s for s in own if _varies(s, own, systems, authorship) or _is_short_of_full(s, own)]
    if _is_follow_up(systems, own, done):
        varying += [system for system in own if not _is_established(system, done, authorship)]
    elif len(varying) == len(own):
        varying = sorted(varying, key=lambda system: system.standing)[:-1]
    for system in systems:
        sure = 1 if system.owner != "unknown" else 0.8
        if system.owner == "others" and system not in own:
            system.cast("baseline", 0.98, "cited, or called a baseline")
        elif system not in own:
            system.cast("baseline", 0.9, "compared with the authors' system")
        elif system in varying:
            system.cast("variation", 0.65 * sure, "changes the authors' system")
        else:
            system.cast("proposed", (0.97 if len(own) == 1 else 0.85) * sure, "the authors' system, compared")


def _is_follow_up(systems: list[System], own: list[System], done: list[System]) -> bool:
    """Whether it sets new versions of the proposed method beside rivals that have mostly been seen."""
    newcomers = {s.stem for s in systems if s not in own and not (s.repeated(done) or s.namesake(done))}
    return len(newcomers) < 2 and was_compared(systems, done)


def _is_established(system: System, done: list[System], authorship: Authorship) -> bool:
    twin = system.repeated(done) or system.namesake(done)
    return twin.role == "proposed" if twin else authorship.is_own_name(system.label) or not authorship.names


def _beside_own(systems: list[System], authorship: Authorship) -> list[System]:
    """The unnamed rows that go with the authors': a baseline of their own making comes before their method."""
    own = [system for system in systems if system.owner == "authors"]
    unnamed = [system for system in own if not authorship.has_own_name(system.name)]
    found = [s for s in systems if any(_kin(s, other) for other in unnamed if not labels.adds(other.label))]
    blocks = [list(group) for _, group in groupby(systems, lambda system: system.row.block)]
    for block in blocks:
        stated = [system for system in block if system.owner != "unknown"]
        if not stated or stated[-1].owner != "authors":
            continue
        is_theirs_alone = len(blocks) > 1 and all(system.owner == "authors" for system in stated)
        if is_theirs_alone:
            found += [system for system in block if authorship.leaning(system.label) > _LEANS_OWN]
        # Where the authors come first, the rows after theirs are the rivals.
        if systems[0].owner != "authors" or is_theirs_alone:
            found += block[block.index(stated[-1]) :]
    return [s for s in found if s.owner == "unknown" and s.in_row and not _is_common(s.label)]


def _is_among(system: System, own: list[System], systems: list[System]) -> bool:
    """An uncited row that ends a ruled block of the authors' rows is theirs, whatever its name recalls."""
    before = [other for other in systems if other.row.block == system.row.block and other is not system]
    return (
        2 <= len(before) < len(systems) - 1
        and all(other in own and other.row.index < system.row.index for other in before)
        and labels.says(system.label) == "unknown"
        and not _is_common(system.label)
    )


def _is_common(label: str) -> bool:
    return labels.is_plain_architecture(label) or labels.starts_with_known_model(label)


def _likely_own(systems: list[System], authorship: Authorship) -> list[System]:
    """Where no label says so: the uncited block that does best, or whose score the abstract gives."""
    options = [system for system in systems if system.owner == "unknown"] or [
        system for system in systems if system.parent and labels.says(system.label) == "unknown"
    ]
    if not options:
        return []
    mixed = {system.row.block for system in systems if system.owner == "others"}

    def likelihood(system: System) -> float:
        place = systems.index(system) / len(systems) + (system.row.block not in mixed)
        is_bold = any(cell.bold for cell in system.row.labels)
        said = _is_headline(system, authorship) + authorship.leaning(system.label)
        return system.standing + said + 0.5 * place + 0.3 * (is_bold - _is_common(system.label))

    best = max(options, key=likelihood)
    block = [system for system in systems if system.row.block == best.row.block]
    is_apart = len(block) < len(systems) and best.row.block not in mixed
    return [
        system
        for system in options
        if system is best
        or (_kin(system, best) and not _is_base_of(system, best))
        or (is_apart and system in block and not labels.is_plain_architecture(system.label.split("+")[0]))
    ]


def _varies(system: System, own: list[System], systems: list[System], authorship: Authorship) -> bool:
    """Whether a row of the authors' takes something from their method, or adds something to it."""
    label = plain(labels.bare_name(system.label))
    if system.continues and not authorship.has_own_name(label) and labels.says(label) != "authors":
        if system.parent and system.parent in own:
            return not _improves(system, system.parent, label)
        return any(map(authorship.has_own_name, system.headings))
    if labels.is_ensemble(system.name) or _joins_rival(system, own, systems):
        return not all(labels.is_ensemble(other.name) for other in own)
    if _lacks(system, systems) and not all(_lacks(other, systems) for other in own):
        return not _is_headline(system, authorship)
    if labels.continues(system.variant) and not _is_condition(system, systems):
        plain_runs = (other for other in own if other.label == system.label and not other.variant)
        return any(other.settings & system.settings for other in plain_runs)
    for other in own:
        name = plain(labels.bare_name(other.label))
        added = label.removeprefix(name) if authorship.is_own_name(name) and label.startswith(name) else ""
        if key(labels.without_size(added)) and not added[0].isupper():
            if labels.adds(added):
                return not _improves(system, other, added)
            return system.standing < other.standing and not authorship.is_own_name(label)
    return False


def _joins_rival(system: System, own: list[System], systems: list[System]) -> bool:
    """`Ours + X` beside both `Ours` and another's `X` is a hybrid."""
    first, _, added = plain(labels.bare_name(system.label)).partition("+")
    rivals = {key(other.stem) for other in systems if other.owner == "others"} - {""}
    return key(added) in rivals and any(key(other.stem) == key(first) for other in own)


def _is_short_of_full(system: System, own: list[System]) -> bool:
    """Beside a row that is called the full model, the authors' other rows are parts of it."""
    full = [other for other in own if _FULL.search(other.name) and not labels.removes(other.name)]
    return not _FULL.search(system.name) and any(other.settings & system.settings for other in full)


def _improves(system: System, base: System, addition: str) -> bool:
    """An addition that helps is part of the method, unless it makes an ensemble or a hybrid."""
    is_hybrid = _COMBINES.search(addition) or any(map(labels.is_known_model, words(addition)))
    return system.standing >= base.standing and not (is_hybrid or labels.removes(addition))


def _lacks(system: System, systems: list[System]) -> bool:
    return labels.removes(system.label) or (
        labels.removes(system.variant) and not _is_condition(system, systems)
    )


def _is_condition(system: System, systems: list[System]) -> bool:
    """A variant that other systems are run in too, such as "no LM", is no ablation."""
    others = {other.label for other in systems if other.owner == "others"}
    sharing = {other.label for other in systems if other.variant == system.variant}
    return bool(others) and (len(sharing - others) > 1 or 2 * len(sharing & others) > len(others))


def _is_headline(system: System, authorship: Authorship) -> bool:
    return any(link.place.number.text in authorship.headline_scores for link in system.links)


def _kin(system: System, other: System) -> bool:
    first, second = (
        [word for word in words(labels.without_claim(each.stem)) if word.isalpha()][:1]
        for each in (system, other)
    )
    return bool(first) and first == second


def _is_base_of(system: System, other: System) -> bool:
    """`Transformer` beside `Transformer + X` is what X is compared with."""
    return labels.is_plain_architecture(system.label) and not labels.is_plain_architecture(other.label)
