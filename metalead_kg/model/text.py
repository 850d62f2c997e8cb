"""Small text helpers that every layer shares."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from metalead_kg.errors import NotFoundError

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@lru_cache(maxsize=65536)
def tidy(text: str) -> str:
    """One line of text, without stray spaces and without characters that nobody sees."""
    visible = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def digest(text: str, length: int = 20) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def plain(number: Decimal) -> str:
    """A number without exponent or trailing zeros, so that equal values are equal strings."""
    text = format(number, "f")
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def not_found(what: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for a name that matches nothing, with the nearest names that do."""
    from rapidfuzz import process, utils

    nearest = process.extract(name, sorted(set(known)), limit=4, processor=utils.default_process)
    hint = "Nearest: " + "; ".join(match for match, _, _ in nearest) if nearest else "There are none yet."
    return NotFoundError(f"No {what} matches '{shorten(name)}'. {hint}")
