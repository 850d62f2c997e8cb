"""The experiment type of each result: baseline, proposed method, or a variation of it.

A table either compares the authors' work with that of others, or studies it. In a comparison a row is a baseline
unless it is the authors'. In a study it is a variation unless it is the full system, or known to be another's.
"""

import re
from collections.abc import Sequence
from statistics import fmean

from metalead_kg.extraction.prose import split_sentences
from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.authorship import Authorship
from metalead_kg.extraction.rules.comparison import cast_comparison
from metalead_kg.extraction.rules.paper import Paper
from metalead_kg.extraction.rules.row_names import SYSTEM_COLUMN
from metalead_kg.extraction.rules.study import cast_study
from metalead_kg.extraction.rules.systems import System, owner_of, was_compared

_STUDIES = re.compile(
    r"\b(?:ablat\w+|effects?|effectiveness|impact|influence|importance|contributions?|sensitivity|varying"
    r"|variants?|variations?|choices?|alternatives?|with (?:and|or) without|components?|analys[ie]s|as a function"
    r"|differently|as we|when (?:add|remov|us|vary|chang)ing|(?:is|are) (?:replaced|removed|varied)"
    r"|w\.r\.t|with respect to"
    r"|(?:different|various)(?! (?:\w+ )?(?:models|methods|systems|approaches|data ?sets|tasks"
    r"|languages|benchmarks|subsets|domains|genres)))\b",
    re.IGNORECASE,
)
_PART = re.compile(
    r"embedding|feature|setting|setup|config|variant|encoder|decoder|loss|objective|component|module|layer"
    r"|strateg|input|init|pooling|function|ablation|classifier|mechanism",
    re.IGNORECASE,
)
_AGAINST_OTHERS = re.compile(
    r"\b(?:baselines?|previous|prior|existing|published|literature|state.of.the.art|sota|main results"
    r"|(?:other|competing|recent) (?:[\w-]+ )?(?:models|methods|systems|approaches|works?))\b",
    re.IGNORECASE,
)


def cast_systems(tables: Sequence[list[System]], paper: Paper, authorship: Authorship) -> None:
    """The plainest comparisons go first, since they say which system the other tables vary."""
    for system in (system for systems in tables for system in systems):
        system.owner = owner_of(system, authorship)
    _claim_repeats(tables)
    odds = {id(systems): _study_odds(systems, paper, authorship) for systems in tables}

    def order(systems: list[System]) -> tuple[bool, ...]:
        is_plain = odds[id(systems)] < -2
        return not is_plain, is_plain and all(s.owner != "authors" for s in systems), odds[id(systems)] > -1

    done: list[System] = []
    for systems in sorted(tables, key=order):
        if odds[id(systems)] + _revisits(systems, done) > 0:
            cast_study(systems, done, authorship)
        else:
            cast_comparison(systems, done, authorship)
        done += systems


def _claim_repeats(tables: Sequence[list[System]]) -> None:
    """A row is the authors' if another table prints its scores and calls them "ours"."""
    claimed = [s for systems in tables for s in systems if s.owner == labels.says(s.label) == "authors"]
    for system in (system for systems in tables for system in systems):
        others = [other for other in claimed if other.table is not system.table]
        if system.owner != "authors" and labels.says(system.label) == "unknown" and system.repeated(others):
            system.owner = "authors"


def _study_odds(systems: list[System], paper: Paper, authorship: Authorship) -> float:
    """Above 0 where a table, taken alone, looks more like a study than like a comparison."""
    table = systems[0].table
    first_sentence = "".join(split_sentences(table.caption)[:1])
    rows = {system.label: system for system in systems}.values()
    prior = sum(s.owner == "others" and authorship.is_prior_work(s.label) and not s.continues for s in rows)
    introduction = [*paper.headings(table), *(sentence.text for sentence in paper.citing(table)[:1])]
    has_rival = any(s.owner != "authors" and not _is_setting(s) for s in systems)
    is_called_study = _STUDIES.search(first_sentence) is not None
    return (
        3.5 * is_called_study
        + 2.0 * ("ablat" in first_sentence.casefold())
        + 2.0 * _lists_parts(systems[0])
        + 1.0 * any(map(_STUDIES.search, introduction))
        + 2.5 * fmean(map(_is_setting, systems))
        + 0.5 * all(link.setting.split == "dev" for system in systems for link in system.links)
        - 1.5
        - min(prior, 3) * (0.5 + prior / len(rows))
        - 0.5 * min(3, sum(_names_rival(system) for system in rows))
        - 1.0 * any(system.owner == "others" for system in systems)
        - (1.0 if is_called_study else 2.5) * (_AGAINST_OTHERS.search(first_sentence) is not None)
        - 1.5 * (has_rival and any(authorship.has_own_name(system.label) for system in systems))
    )


def _revisits(systems: list[System], done: list[System]) -> float:
    """A paper compares once on each dataset, so a further table on it is likelier a study."""
    if not was_compared(systems, done):
        return 0
    twins = [(s, other) for s in systems if (other := s.repeated(done)) and other.role == "proposed"]
    # Where the proposed method goes by a description of its parts, so do its alternatives.
    is_described = any(system.owner == "unknown" and not system.namesake(done) for system, _ in twins)
    return 1.75 + 0.5 * bool(twins) + 2 * is_described


def _lists_parts(system: System) -> bool:
    """Whether the labels are headed by a part of a model, such as `Embeddings`, and none by `Model`."""
    headers = [" ".join(cell.header) for cell in system.row.labels]
    return system.in_row and any(map(_PART.search, headers)) and not any(map(SYSTEM_COLUMN.search, headers))


def _names_rival(system: System) -> bool:
    """A coined name that is not known to be anyone's is seldom a setting of the authors' system."""
    is_name = labels.is_coined(system.label) and not (_is_setting(system) or labels.adds(system.label))
    return is_name and system.owner == "unknown"


def _is_setting(system: System) -> bool:
    """Whether its label describes a choice, and doesn't name a system."""
    label = labels.bare_name(system.label)
    if labels.has_citation(system.label):
        return False
    is_named = re.match(r"[\W\d]*[A-Z]", label) or labels.is_coined(label)
    return system.continues or labels.removes(label) or "=" in label.partition("(")[0] or not is_named
