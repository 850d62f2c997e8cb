"""The vocabulary's lists of words, and its table of languages."""

import tomllib
from functools import cache
from typing import Any, Literal

from metalead_kg.assets import ASSETS

FOLDER = ASSETS / "data" / "vocabulary"


@cache
def word_list(
    name: Literal["campaigns", "other_problems", "idle_tasks", "plain", "makers"],
) -> frozenset[str]:
    return frozenset(_table("words")[name])


@cache
def language_codes() -> dict[str, str]:
    """Each language's code, by its name in lower case and by the code itself."""
    languages = _table("languages").items()
    return {word: entry["id"] for name, entry in languages for word in (name.casefold(), entry["id"])}


def is_plain(name: str) -> bool:
    """Whether a name is also an everyday word, as Weather and DROP are."""
    return name.casefold() in word_list("plain")


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
