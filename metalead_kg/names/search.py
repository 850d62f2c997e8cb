"""Matches the words that a user types against the names of a board."""

from metalead_kg.names.folding import Names
from metalead_kg.names.keys import dataset_tokens, tokens

FIELDS = ("task", "test", "metric", "train")
_KEY_LENGTH = 4


def search_text(*names: str | None) -> str:
    """The names as spaced tokens, "|" between names. A name's standardised tokens follow its own."""
    spellings = (dict.fromkeys((tokens(name), dataset_tokens(name))) if name else () for name in names)
    return "|".join(";".join(f" {' '.join(words)} " for words in forms) for forms in spellings)


def search_keys(*names: str | None) -> list[str]:
    """The starts of the names' tokens, by which a board is looked up."""
    forms = (form for name in names if name for form in (tokens(name), dataset_tokens(name)))
    return sorted({token[:_KEY_LENGTH] for form in forms for token in form})


def word_options(word: str, names: Names) -> dict[str, set[str]]:
    """Each way to find a word, or the thing it is an alias of: a part of the search text, and its keys."""
    forms = {tokens(word), dataset_tokens(word)} - {()}
    # A longer word may be the start of one; a number or an abbreviation must be whole.
    options = {(form, form[-1].isalpha() and len(form[-1]) >= _KEY_LENGTH) for form in forms}
    dataset = names.dataset(word)
    for thing in (names.task(word), names.metric(word), None if dataset.subset else dataset.family):
        if forms and thing and thing.listed and dataset.split == "test" and tokens(thing.label):
            options.add((tokens(thing.label), False))
    return {
        f" {' '.join(form)}{'' if is_start else ' '}": {token[:_KEY_LENGTH] for token in form}
        for form, is_start in options
    }
