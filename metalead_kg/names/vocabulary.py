"""The built-in vocabulary, in data/vocabulary."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from metalead_kg.assets import ASSETS
from metalead_kg.model.things import Direction, Kind, Named
from metalead_kg.names.keys import dataset_key, name_key, slug, split_bracket

FOLDER = ASSETS / "data" / "vocabulary"
_CUT_OFF = re.compile(r"(?P<name>.+?)(?: ?@ ?|[ _]at[ _])(?P<rank>[0-9]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    label: str
    aliases: list[str] = field(default_factory=list)
    direction: Direction = "higher"
    percentage: bool = False
    subsets: dict[str, list[str]] = field(default_factory=dict)  # label -> other spellings
    standard_subsets: bool = False
    match: str | None = None  # a concept of another vocabulary
    # Spellings that mean this term only beside another: a task for datasets and metrics, a dataset for tasks.
    within: dict[str, list[str]] = field(default_factory=dict)
    metric: str | None = None  # a benchmark's only metric
    hub: list[str] = field(default_factory=list)  # ids on the Hugging Face Hub

    @cached_property
    def _abbreviated(self) -> tuple[str, ...]:
        """A label such as "Exact Match (EM)" stands for both of its halves too."""
        return split_bracket(self.label) or ()

    @property
    def spellings(self) -> Iterator[str]:
        yield from (self.label, *self._abbreviated, *self.aliases)

    @cached_property
    def named(self) -> Named:
        return Named(slug((*self._abbreviated, self.label)[0].replace("'", "")), self.label, listed=True)


def key_function(kind: Kind) -> Callable[[str], str]:
    return dataset_key if kind == "dataset" else name_key


@cache
def terms(kind: Kind) -> list[Term]:
    entries = tomllib.loads((FOLDER / f"{kind}s.toml").read_text(encoding="utf-8"))
    return [Term(label, **entry) for label, entry in entries.items()]


@cache
def terms_by_key(kind: Kind) -> dict[str, Term]:
    key_of = key_function(kind)
    index: dict[str, Term] = {}
    for term in terms(kind):
        for spelling in term.spellings:
            if index.setdefault(key_of(spelling), term) is not term:
                raise ValueError(f"the vocabulary gives '{spelling}' to two {kind}s")
    return index


def find_term(kind: Kind, name: str) -> Term | None:
    """The term that `name` spells, also as "one spelling (another)"."""
    index, key_of = terms_by_key(kind), key_function(kind)
    if term := index.get(key_of(name)):
        return term
    if (cut := _CUT_OFF.fullmatch(name)) and (term := index.get(key_of(f"{cut['name']}@k"))):
        return replace(term, label=term.label.removesuffix("k") + cut["rank"], aliases=[])
    halves = [index.get(key_of(half)) for half in split_bracket(name) or ()]
    return halves[0] if halves and halves[0] is halves[1] else None


def term_within(kind: Kind, name: str, context: str) -> Term | None:
    """The term that `name` means beside the term labelled `context`, where that is not its usual one."""
    return _terms_within(kind).get((context, key_function(kind)(name)))


@cache
def _terms_within(kind: Kind) -> dict[tuple[str, str], Term]:
    return {
        (context, key_function(kind)(spelling)): term
        for term in terms(kind)
        for context, spellings in term.within.items()
        for spelling in spellings
    }
