"""Finds the vocabulary's terms in running text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, cast

from metalead_kg.names.keys import tokens
from metalead_kg.names.vocabulary import Role, Term, TermKind, index, index_key, matching
from metalead_kg.names.words import is_plain, language_codes

_WORD = re.compile(r"[^\W_]+(?:\.\d[^\W_]*)*(?:\++(?!\w))?")
_JOINS = re.compile(r" ?[-‐‑–_/@&+→] ?|[ \n'’*.]|[!.,] | ?\(")
_NOT_OUTLINE = re.compile(r"[\W\d_v]|at(?=\d)")
_STOP = re.compile(r"(?<!\d)[.,]|[.,] ")
_MOST_WORDS = 9
_LONGEST_CODE = 3


class Mention(NamedTuple):
    start: int
    end: int
    kind: TermKind
    term: Term
    ambiguous: bool  # by a short form, or by a name that is also an everyday word


def find_mentions(text: str) -> list[Mention]:
    """In order, the longest first. A span has a mention for each term that it may be; spans never overlap."""
    words = [*_WORD.finditer(text)]
    outlines = [_outline(word[0]) for word in words]
    starts, whole = _outlines()
    mentions: list[Mention] = []
    after = 0
    for first, outline in enumerate(outlines):
        if first < after or (outline and outline not in starts):
            continue
        start = words[first].start()
        lasts = [first] if outline in whole else []
        for last in range(first + 1, min(first + _MOST_WORDS, len(words))):
            if not (outline or outlines[last]):
                break
            is_direction = words[last][0] == "to" and words[last - 1][0].casefold() in language_codes()
            outline += "" if is_direction else outlines[last]
            if outline not in starts or not _JOINS.fullmatch(
                text, words[last - 1].end(), words[last].start()
            ):
                break
            if outline in whole:
                lasts.append(last)
        for last in reversed(lasts):
            end = words[last].end()
            if "(" in text[start:end]:
                if text[end : end + 1] != ")":
                    continue
                end += 1
            if meanings := _meanings(text[start:end]):
                mentions += (Mention(start, end, *meaning) for meaning in meanings)
                after = last + 1
                break
    return mentions


@lru_cache(maxsize=65536)
def _outline(word: str) -> str:
    """A word's letters, without any that keys may drop. Outlines only choose the spans that are worth matching."""
    if word.isascii() and word.isalpha():
        return language_codes().get(lower := word.lower(), lower).replace("v", "")
    return _NOT_OUTLINE.sub("", "".join(language_codes().get(token, token) for token in tokens(word)))


@cache
def _outlines() -> tuple[set[str], dict[str, list[tuple[TermKind, Role]]]]:
    """Every start of a key's outline, and the tables of the index that have each whole one."""
    whole = defaultdict(list)
    for table, keys in index().items():
        kind, role = table.split()
        if role != "hub":
            for outline in dict.fromkeys(_NOT_OUTLINE.sub("", key) for key in keys):
                whole[outline].append((cast(TermKind, kind), cast(Role, role)))
    whole.pop("", None)
    return {outline[:end] for outline in whole for end in range(1, len(outline) + 1)}, dict(whole)


@lru_cache(maxsize=65536)
def _meanings(span: str) -> tuple[tuple[TermKind, Term, bool], ...]:
    found: dict[Term, bool] = {}
    for term, ambiguous in _readings(span):
        found[term] = found.get(term, True) and ambiguous
    return tuple((term.kind, term, ambiguous) for term, ambiguous in found.items())


def _readings(span: str) -> Iterator[tuple[Term, bool]]:
    for kind, role in _outlines()[1].get(_NOT_OUTLINE.sub("", index_key(span)), ()):
        for term in matching(kind, role, span):
            spellings = {"short": term.short, "phrase": term.phrases}.get(role) or [*term.spellings]
            is_code = kind == "language" and len(span) <= _LONGEST_CODE
            if is_code:
                spellings = [term.named.id, term.named.id.title(), *spellings]
            is_short = role == "short" or is_code
            if not _is_cut_up(span, spellings) and _has_its_case(span, kind, spellings, is_short):
                yield term, is_short or is_plain(span)


def _has_its_case(span: str, kind: TermKind, spellings: Sequence[str], is_short: bool) -> bool:
    """Keys ignore case, which everyday words and the shortest forms need: "drop" is not DROP."""
    if span.isupper() or not (is_plain(index_key(span)) or (is_short and len(span) <= _LONGEST_CODE)):
        return True
    if kind == "language" and is_plain(span):
        return False
    forms = {span, span.title()} if kind in ("task", "metric") and len(span) > _LONGEST_CODE else {span}
    return any(
        form in spelling for form in forms for spelling in spellings if len(form) > 1 or form == spelling
    )


def _is_cut_up(span: str, spellings: Sequence[str]) -> bool:
    """Keys ignore spaces and stops, which prose needs: "as set" is not ASSET."""
    alike = [spelling for spelling in spellings if index_key(spelling) == index_key(span)]
    if _STOP.search(span):
        return not any(map(_STOP.search, alike))
    is_apart = " " in span and any(
        word.isalpha() and (word.islower() or len(word) == 1) for word in span.split()
    )
    return is_apart and bool(alike) and all(len(tokens(span)) > len(tokens(one)) for one in alike)
