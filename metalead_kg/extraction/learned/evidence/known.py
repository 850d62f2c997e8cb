"""What the vocabulary knows of a text. To the labeller this is evidence, never a gate."""

from functools import lru_cache

from metalead_kg.extraction.learned.evidence.words import phrase_key
from metalead_kg.names.mentions import Mention, find_mentions
from metalead_kg.names.vocabulary import TermKind, find_term, short_for

KINDS: tuple[TermKind, ...] = ("dataset", "metric", "method", "task", "language")


@lru_cache(maxsize=4096)
def known_in(text: str) -> list[Mention]:
    return find_mentions(text)


@lru_cache(maxsize=4096)
def known_as(kind: TermKind, name: str) -> Mention | None:
    """The term that a whole name spells, or else may be short for."""
    term = find_term(kind, name)
    meant = term or next(iter(short_for(kind, name)), None)
    return Mention(0, len(name), kind, meant, term is None) if meant else None


@lru_cache(maxsize=4096)
def parts_of(benchmark: str) -> frozenset[str]:
    """The keys of its subsets and domains."""
    term = find_term("dataset", benchmark)
    parts = {**term.subsets, **term.domains} if term else {}
    return frozenset(phrase_key(spelling) for label, others in parts.items() for spelling in (label, *others))
