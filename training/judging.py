"""Whether two labellings of a number say the same, whatever their spelling."""

import re
from collections.abc import Sequence
from functools import lru_cache

from metalead_kg.extraction.learned.evidence.known import known_as, known_in
from metalead_kg.extraction.learned.evidence.words import phrase_key
from metalead_kg.model.labels import Meaning
from metalead_kg.names.keys import split_bracket, tokens
from metalead_kg.names.methods import bare_method
from metalead_kg.names.vocabulary import TermKind

_NOT_A_NAME = frozenset({"ours", "our", "proposed", "model", "method", "the", "✓", "✗", "\ufffd", "+", "*"})
_ONE_METRIC = {"Top-1 Accuracy": "Accuracy"}


@lru_cache(maxsize=2**16)
def _identities(kind: TermKind, name: str) -> frozenset[str]:
    spellings = [name, *(halves if (halves := split_bracket(name)) and known_as(kind, name) else ())]
    listed = {
        _ONE_METRIC.get(known.term.label, known.term.label)
        for text in spellings
        if (known := known_as(kind, text))
    }
    return frozenset({*listed, *map(phrase_key, spellings)})


def is_same(kind: TermKind, first: str, second: str) -> bool:
    return not _identities(kind, first).isdisjoint(_identities(kind, second))


def is_named(kind: TermKind, given: str, truth: str) -> bool:
    """Also where the labels add words to a known name, as in "Testing accuracy" or "COCO 2017"."""
    if is_same(kind, given, truth):
        return True
    if known_as(kind, truth) or not (known := known_as(kind, given)):
        return False
    apart = (
        each
        for each in known_in(truth)
        if not re.match(r"[-+@\w]", truth[each.end :]) and truth[each.start - 1 : each.start] in " ("
    )
    return any(each.term.label == known.term.label for each in apart)


def is_stated(name: str) -> bool:
    """ "Score" is what a labeller writes where the paper names no metric."""
    return name.casefold().strip(". ") not in ("", "score", "scores", "avg", "average", "performance")


def is_labelled(meaning: Meaning) -> bool:
    return bool(meaning.test or (meaning.skip and meaning.skip != "unreadable"))


def is_optional(meaning: Meaning) -> bool:
    """What a careful reader may count as a result or not."""
    return bool(re.search(r"^mean over|human", meaning.skip))


def faults(given: Meaning, truth: Meaning, printed: str, own: Sequence[str]) -> list[str]:
    """What is wrong with `given`. `printed` is the table's text over the number, and `own` the authors' names."""
    if truth.skip or given.skip:
        return ["result"] * (bool(truth.skip) != bool(given.skip))
    stated = " ".join(f"{name} {value}" for name, value in given.conditions)
    board = " ".join((stated, given.test, given.subset, given.train, given.metric))
    qualifiers = [truth.subset, *(value for _, value in truth.conditions)]
    tests = (given.test, given.subset, f"{given.test} {given.subset}")
    right = {
        "dataset": any(is_named("dataset", test, truth.test) for test in tests)
        or is_same("dataset", given.test, f"{truth.test} {truth.subset}")
        or bool(re.fullmatch(rf"{re.escape(phrase_key(truth.test))}v?[\d.]+", phrase_key(given.test))),
        "metric": not is_stated(truth.metric) or is_named("metric", given.metric, truth.metric),
        "system": _names_system(f"{given.system} {stated}", truth, printed, own),
        "conditions": all(_states(board, value) for value in qualifiers if value and holds(printed, value)),
    }
    return [field for field, is_right in right.items() if not is_right]


@lru_cache(maxsize=2**16)
def holds(text: str, part: str) -> bool:
    have, want = tokens(text), tokens(part)
    joined = "".join(want)
    return bool(want) and (set(want) <= set(have) or (len(joined) > 3 and joined in "".join(have)))


def _states(board: str, value: str) -> bool:
    """A word such as "Modality" or "noise" may be left out, but no number."""
    words = [word for word in tokens(value) if word[0].isalnum()]
    found = [
        word for word in words if holds(board, word) or (word in ("zero", "shot") and "shots 0" in board)
    ]
    return holds(board, value) or (
        2 * len(found) >= len(words) and all(w in found for w in words if w[0].isdigit())
    )


def _names_system(given: str, truth: Meaning, printed: str, own: Sequence[str]) -> bool:
    """A good part of the printed name must be there. Backbones and the authors' name for the whole may not be."""
    qualifiers = (truth.subset, *(value for _, value in truth.conditions), *own[:1])
    unneeded = _NOT_A_NAME.union(*map(tokens, qualifiers))
    shown, have = "".join(tokens(printed)), "".join(tokens(given))
    wanted = [
        w
        for w in tokens(bare_method(truth.system or "ours"))
        if w not in unneeded and w.isalpha() and w in shown
    ]
    if not wanted:
        is_ours = bool(own) and (
            "ours" in tokens(truth.system) or (holds(printed, own[0]) and holds(truth.system, own[0]))
        )
        return not is_ours or any(holds(given, name) for name in (*own, "ours"))
    return sum(len(word) for word in wanted if word in have) >= 0.3 * sum(map(len, wanted))
