"""Learning what the short labels of a paper's tables stand for."""

import re
from collections.abc import Iterable, Iterator

from metalead_kg.extraction.phrases import key, words
from metalead_kg.extraction.rules.clues import read_clues
from metalead_kg.extraction.rules.lexicon import Dataset, Form, Lexicon

_MEASURE = re.compile(
    r"\b(score|rate|accuracy|error|correlation|coefficient|precision|recall|measure|index|similarity|distance"
    r"|ratio|loss|match|quality|gain|metric)s?$",
    re.IGNORECASE,
)
_MEANS = "stands for|denotes|means|refers to|indicates|is short for"
_OPENS = re.compile(r"\((?:[a-z ]+ as )?$")
_CLOSES = re.compile(r" ?[),;↑↓]")
_DEFINITION = re.compile(rf"[\"”’]?(?: ?[=:] ?| \(| (?:{_MEANS}) )(?:the )?([A-Za-z][\w’' /-]*)")
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "in", "per", "to", "with", "over"})
_LONGEST = 12


def learn_abbreviations(labels: Iterable[str], text: str, corpora: set[str], lexicon: Lexicon) -> None:
    """The paper's definition wins over the lexicon's short forms."""
    folded = text.casefold()
    options = [
        (dataset, words(benchmark.name))
        for dataset, benchmark in lexicon.benchmarks.items()
        if dataset.corpus in corpora
        or (not benchmark.tasks and all(word in folded for word in words(benchmark.name)))
    ]
    for label in labels:
        clues = read_clues(label, lexicon, "label")
        form = _defined(label, text, lexicon) if len(label) <= (_LONGEST if clues.rest else 3) else None
        if not (form or clues.names_something):
            form = _shortened(label, options, lexicon) or _contracted(label, folded, lexicon)
        if form:
            lexicon.phrases.put(label, form)


def long_form(short: str, text: str) -> str | None:
    """What the paper says that an abbreviation stands for."""
    for start in _places(short, text):
        before, end = text[max(0, start - 100) : start], start + len(short)
        if (opening := _OPENS.search(before)) and _CLOSES.match(text, end):
            clause = re.split(r"[.,;:()]", before[: opening.start()].rstrip())[-1].split()
            for count in range(1, min(len(clause), len(short) + 3) + 1):
                if _abbreviates(short, " ".join(clause[-count:])):
                    return " ".join(clause[-count:])
        if match := _DEFINITION.match(text, end):
            after = re.split(r" (?:and|while|which|on|for|in) ", match[1])[0].strip()
            if len(after.split()) <= 6 and _abbreviates(short[0], after) and len(after) > len(short):
                return after
    return None


def _places(word: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(word, start + 1)) >= 0:
        if not (
            text[start - 1].isalnum()
            or text[start - 1] == "-"
            or text[start + len(word) : start + len(word) + 1].isalpha()
        ):
            yield start


def _abbreviates(short: str, long: str) -> bool:
    """Whether the letters of one are among those of the other, in order and from its first."""
    letters, source = key(short), key(long)
    if len(source) <= len(letters) or source[:1] != letters[:1] or words(long)[0] in _SMALL_WORDS:
        return False
    remaining = iter(source)
    return all(letter in remaining for letter in letters)


def _defined(label: str, text: str, lexicon: Lexicon) -> Form | None:
    if not (long := long_form(label, text)):
        return None
    clues = read_clues(long, lexicon, "label")
    is_known = any(not known.short for known in lexicon.phrases.get(label))
    if is_known:
        return None
    if len(clues.datasets) == 1:
        return Form(clues.datasets[0], "dataset", short=len(label) < 3, capitalised=True)
    if len(clues.metrics) == 1 and not clues.rest:
        return Form(clues.metrics[0], "metric", short=True)
    if len(clues.tasks) == 1 and not clues.rest:
        return Form(clues.tasks[0], "task", short=True)
    if _MEASURE.search(long):
        return Form(lexicon.learn_metric(f"{long.title()} ({label})", alone=True), "metric", short=True)
    return None


def _contracted(label: str, text: str, lexicon: Lexicon) -> Form | None:
    """`Chnk` for chunking or `Summ.` for summarization, where the paper speaks of just one such task."""
    short = key(label)
    if not (3 < len(short) < 8 and short.isalpha() and label[1:].islower()) or f" {short} " in text:
        return None
    fits = {
        task
        for task in lexicon.tasks
        for word in words(task)
        if word[0] == short[0] and (word.startswith(short) or _consonants(word).startswith(short))
        if word in text
    }
    return Form(fits.pop(), "task", short=True) if len(fits) == 1 else None


def _consonants(word: str) -> str:
    return word[0] + re.sub("[aeiou]", "", word[1:])


def _shortened(label: str, options: list[tuple[Dataset, list[str]]], lexicon: Lexicon) -> Form | None:
    """`Giga` for Gigaword, `C100` for CIFAR-100, or one word of a longer name, if only one dataset fits."""
    short, parts = key(label), words(label)
    if len(short) < 3 or not short[0].isalpha():
        return None
    fits = []
    for dataset, name in options:
        has_number = short[-1].isdigit() and parts[-1] == name[-1] and _abbreviates(label, " ".join(name))
        is_start = len(short) > 3 and key(dataset.corpus).startswith(short) and not label.islower()
        is_part = not lexicon.benchmarks[dataset].tasks and set(parts) < set(name)
        if has_number or is_start or is_part:
            fits.append(dataset)
    if len({dataset.corpus for dataset in fits}) != 1:
        return None
    return Form(fits[0] if len(fits) == 1 else Dataset(fits[0].corpus), "dataset", short=True)
