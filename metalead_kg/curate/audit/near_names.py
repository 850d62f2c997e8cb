"""Finds names that folding keeps apart, since it never guesses, but that may well mean one thing.

Names meet through an index of their variants, not pair by pair, so the time grows as their number does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from metalead_kg.curate.audit.entries import names_command, results_naming
from metalead_kg.curate.audit.findings import finding
from metalead_kg.model.things import Kind
from metalead_kg.names.keys import dataset_tokens, is_language_or_version, tokens, without_acronym
from metalead_kg.query import listings
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row

Words = tuple[str, ...]
_SHORTEST_MISSPELT_WORD = 5  # MNLI and QNLI, or ROUGE-L and ROUGE-S, differ on purpose
_LONGEST_MISSPELT_WORD = 30
_MOST_WORDS = 12
_ONE_LETTER_APART = ({"micro", "macro"},)
_SMALL_WORDS = ("of", "the", "and", "for", "in")


class _Name(NamedTuple):
    label: str
    words: Words
    listed: bool  # by the vocabulary or the user, who thereby say that it is a thing of its own


class _Likeness(NamedTuple):
    reason: str
    variants: Callable[[Words], Iterator[Words]]  # two names that are alike share one of these
    holds: Callable[[_Name, _Name], bool]


def near_names(view: View) -> Iterator[Row]:
    for kind, names in _names_in_use(view).items():
        suspects = list(_suspects(names))
        ids = results_naming(view, kind, (name.label for name, _, _ in suspects))
        for name, target, reason in suspects:
            command = names_command("alias", kind, name.label, target.label)
            yield finding(
                f"{kind} {name.label}",
                f"It may be {target.label}: {reason}. Their results are on separate boards.",
                f"If so: {command}",
                command,
                {"test" if kind == "dataset" else kind: name.label, "ids": ids[name.label]},
            )


def _names_in_use(view: View) -> dict[Kind, list[_Name]]:
    """Methods are left out: TransE and TransH, like most near names of systems, differ on purpose."""
    found: dict[Kind, set[_Name]] = {"task": set(), "dataset": set(), "metric": set()}
    for row in listings.names(view):
        kind, label = row["kind"], row["family"] or row["name"]
        if kind in ("task", "metric"):
            listed = (view.names.task if kind == "task" else view.names.metric)(label).listed
            found[kind].add(_Name(label, tokens(without_acronym(label)), listed))
        elif kind == "dataset" and row["family"] and (family := view.names.dataset(label).family):
            found[kind].add(_Name(label, dataset_tokens(without_acronym(label)), family.listed))
    # A name is compared with those before it, so the likelier target of an alias comes first.
    return {
        kind: sorted(names, key=lambda name: (not name.listed, -len(name.words), name.label))
        for kind, names in found.items()
    }


def _suspects(names: list[_Name]) -> Iterator[tuple[_Name, _Name, str]]:
    """Each name that nobody has listed, with the first earlier name that it is like."""
    index: dict[tuple[str, Words], list[_Name]] = defaultdict(list)
    for name in (name for name in names if len(name.words) <= _MOST_WORDS):
        variants = [
            (likeness, variant) for likeness in _LIKENESSES for variant in likeness.variants(name.words)
        ]
        alike = (
            (name, other, likeness.reason)
            for likeness, variant in variants
            for other in index.get((likeness.reason, variant), ())
            if likeness.holds(name, other)
        )
        if not name.listed and (suspect := next(alike, None)):
            yield suspect
        for likeness, variant in variants:
            index[likeness.reason, variant].append(name)


def _with_a_letter_less(words: Words) -> Iterator[Words]:
    yield words
    for place, word in enumerate(words):
        if word.isalpha() and _SHORTEST_MISSPELT_WORD <= len(word) <= _LONGEST_MISSPELT_WORD:
            yield from (
                (*words[:place], word[:i] + word[i + 1 :], *words[place + 1 :]) for i in range(len(word))
            )


def _is_misspelt(name: _Name, other: _Name) -> bool:
    """A letter that starts a word, or is or follows an inner capital, makes a new name: CMMLU, mGSM, RefCOCOg."""
    from rapidfuzz.distance import OSA, Prefix

    differing = [(a, b) for a, b in zip(name.words, other.words, strict=True) if a != b]
    if len(differing) != 1 or set(differing[0]) in _ONE_LETTER_APART or OSA.distance(*differing[0]) != 1:
        return False
    first, second = differing[0]
    if sorted(first) == sorted(second):
        return True  # two letters have changed places
    place = Prefix.similarity(first, second)
    label, word = (name.label, first) if len(first) >= len(second) else (other.label, second)
    written = label[max(label.lower().find(word), 0) :]
    return place > 0 and not any(letter.isupper() for letter in written[max(place - 1, 1) : place + 1])


def _in_order(words: Words) -> Iterator[Words]:
    yield tuple(sorted(words))


def _is_reordered(name: _Name, other: _Name) -> bool:
    """Order matters in EN-DE, in Text to Image and in 1 of 5."""
    ordered = [[word for word in one.words if is_language_or_version(word)] for one in (name, other)]
    return "to" not in name.words and ordered[0] == ordered[1]


def _initials(words: Words) -> Iterator[Words]:
    if len(words) == 1:
        yield words
    elif all(word.isalpha() for word in words):
        for kept in (words, [word for word in words if word not in _SMALL_WORDS]):
            if len(kept) > 2:
                yield ("".join(word[0] for word in kept),)


def _without_english(words: Words) -> Iterator[Words]:
    yield tuple(word for word in words if word != "en")


def _omits_english(name: _Name, other: _Name) -> bool:
    languages = [
        word for word in (*name.words, *other.words) if word.isalpha() and is_language_or_version(word)
    ]
    return languages == ["en"]


_LIKENESSES = (
    _Likeness("they differ by one letter", _with_a_letter_less, _is_misspelt),
    _Likeness("they have the same words", _in_order, _is_reordered),
    _Likeness(
        "one is the other's initials", _initials, lambda a, b: (len(a.words) == 1) != (len(b.words) == 1)
    ),
    _Likeness("only one names its language", _without_english, _omits_english),
)
