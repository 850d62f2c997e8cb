"""Comparison keys. Names with one key are one thing, so a key drops only what never tells things apart."""

import re
import unicodedata
from functools import lru_cache

from metalead_kg.model.text import digest
from metalead_kg.names.words import language_codes, word_list

# Signs such as + @ # * < stay: chrF++ is not chrF, and R@1 is not R-1.
_TOKEN = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[^\w\s\-‐‑‒–—−/\\()\[\]{},:;.'’‘`´\"“”|→]")
_BARE_POINT = re.compile(r"(?<=[@=:\[(])\.(?=\d)")  # AP@.5 is AP@0.5, and not AP@5
_BRACKETED_END = re.compile(r"(?P<before>.*\S)\s*\((?P<inside>[^()]+)\)")
_GENERIC_ENDINGS = (("dataset",), ("data", "set"), ("corpus",), ("benchmark",))


@lru_cache(maxsize=65536)
def tokens(name: str) -> tuple[str, ...]:
    """Words, numbers and signs, without case and punctuation."""
    text = unicodedata.normalize("NFKC", name.replace("´", "'")).casefold().replace("->", " ")
    return tuple(_TOKEN.findall(_BARE_POINT.sub("0.", text)))


def name_key(name: str) -> str:
    return _join(tokens(name)) or name


@lru_cache(maxsize=65536)
def dataset_tokens(name: str) -> tuple[str, ...]:
    """As `tokens`, with one spelling for versions, years and languages."""
    words, languages = list(tokens(name)), language_codes()
    if len(words) > 1 and words[0] == "the":
        del words[0]
    for ending in _GENERIC_ENDINGS:
        if len(words) > len(ending) + 1 or (len(words) > len(ending) and len(words[0]) > 2):
            words = words[: -len(ending)] if tuple(words[-len(ending) :]) == ending else words
    kept: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        previous = kept[-1] if kept else ""
        if kept and word in ("v", "version") and following[:1].isdigit():
            continue
        if word in ("to", "2", ">") and previous in languages and following in languages:
            continue
        if previous in word_list("campaigns") and re.fullmatch(r"[0-3]\d", word):
            word = f"20{word}"
        kept.append(languages.get(word, word.removesuffix(".0")))
    return tuple(kept)


def dataset_key(name: str) -> str:
    return _join(dataset_tokens(name)) or name


def is_language_or_version(text: str) -> bool:
    words = dataset_tokens(f"x {text}")[1:]
    return all(word in language_codes() or word[0].isdigit() for word in words)


def split_bracket(name: str) -> tuple[str, str] | None:
    """("Exact Match", "EM") for "Exact Match (EM)"."""
    match = _BRACKETED_END.fullmatch(name)
    return (match["before"], match["inside"].strip()) if match else None


def without_acronym(name: str) -> str:
    """Drops a closing bracket that only abbreviates the name."""
    if parts := split_bracket(name):
        before, inside = parts
        words = [word for word in tokens(before) if word not in ("of", "the", "and", "for", "in")]
        if len(words) > 1 and name_key(inside) in (_initials(words), _initials(list(tokens(before)))):
            return before
    return name


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.casefold().replace("+", "-plus").replace("@", "-at-")).strip("-")


def slug_of_key(key: str) -> str:
    """A piece of an IRI that no other key has."""
    if re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", key) and len(key) <= 60:
        return key
    return f"{slug(key)[:40].strip('-')}-{digest(key, 10)}".lstrip("-")


def _initials(words: list[str]) -> str:
    return "".join(word if word[0].isdigit() else word[0] for word in words)


def _join(words: tuple[str, ...]) -> str:
    """Daily Mail is DailyMail, but 1-1 is not 11."""
    key = ""
    for word in words:
        key += f"-{word}" if key[-1:].isdigit() and word[0].isdigit() else word
    return key
