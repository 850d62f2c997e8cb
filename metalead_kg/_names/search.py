"""Matches the words that a user types against the names of a board."""

import re

from metalead_kg._names.folding import Names
from metalead_kg._names.keys import dataset_tokens, tokens

FIELDS = ("task", "test", "metric", "train")


def search_text(*names: str | None) -> str:
    """The names as spaced tokens, "|" between names. A name's standardised tokens follow its own."""
    spellings = (dict.fromkeys((tokens(name), dataset_tokens(name))) if name else () for name in names)
    return "|".join(";".join(f" {' '.join(words)} " for words in forms) for forms in spellings)


def word_pattern(word: str, names: Names) -> str | None:
    """A regular expression, for Python and SPARQL alike, that finds a word or the thing it is an alias of."""
    forms = {tokens(word), dataset_tokens(word)} - {()}
    if not forms:
        return None
    # A longer word may be the start of one; a number or an abbreviation must be whole.
    options = {_spaced(form) + ("" if form[-1].isalpha() and len(form[-1]) > 3 else " ") for form in forms}
    dataset = names.dataset(word)
    for thing in (names.task(word), names.metric(word), None if dataset.subset else dataset.family):
        if thing and thing.listed and dataset.split == "test":
            options.add(f"{_spaced(tokens(thing.label))} ")
    return "|".join(sorted(options))


def _spaced(words: tuple[str, ...]) -> str:
    return "".join(" " + re.sub(r"([\\.+*?^$()\[\]{}|])", r"\\\1", word) for word in words)
