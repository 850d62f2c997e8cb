"""Names the usual mistakes in a user's query, which the parser reports as a list of what it expected, or not at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise, takewhile
from typing import NamedTuple

import pyoxigraph as ox

from metalead_kg.assets import ASSETS
from metalead_kg.model.text import shorten
from metalead_kg.namespaces import MLKG, PREFIXES
from metalead_kg.store.outline import is_variable, tokens_of

_AGGREGATES = {"COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"}
_AFTER_GROUP_BY = {"HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES"}
_PREFIXED = re.compile(r"([\w.-]*):(.*)")
_MOST_NAMED = 5


class _Word(NamedTuple):
    text: str
    place: str
    braces: int  # how many are open before it


def named_mistake(query: str) -> str | None:
    """Why a query that the parser refused is wrong, where it is for a usual reason."""
    words = _words(query)
    return next(_unknown_prefixes(words), None) or next(_ungrouped_variables(words), None)


def unknown_terms(query: str) -> list[str]:
    """A note for each term in the ontology's namespace that it lacks. Such a query is valid, and finds nothing."""
    words = _words(query)
    namespaces = _namespaces(words)
    notes: dict[str, str] = {}
    for word in words:
        match = _PREFIXED.fullmatch(word.text)
        iri = namespaces.get(match[1], "") + match[2] if match else word.text.strip("<>")
        term = iri.removeprefix(MLKG) if iri.startswith(MLKG) else None
        if term and term not in _terms() and term not in notes and len(notes) < _MOST_NAMED:
            hint = _hint(term, _terms(), "mlkg:{}")
            notes[term] = f"The ontology has no `mlkg:{shorten(term)}` ({word.place}).{hint}"
    return list(notes.values())


def _words(query: str) -> list[_Word]:
    words, line, column, braces = [], 1, 1, 0
    for token in tokens_of(query):
        if not token.isspace():
            words.append(_Word(token, f"line {line}, column {column}", braces))
        braces += {"{": 1, "}": -1}.get(token, 0)
        _, newline, last = token.rpartition("\n")
        line, column = line + token.count("\n"), (1 if newline else column) + len(last)
    return words


def _namespaces(words: Sequence[_Word]) -> dict[str, str]:
    texts = [word.text for word in words]
    declared = zip(texts, texts[1:], texts[2:], strict=False)
    return PREFIXES | {name[:-1]: iri.strip("<>") for key, name, iri in declared if key.upper() == "PREFIX"}


def _unknown_prefixes(words: Sequence[_Word]) -> Iterator[str]:
    known = _namespaces(words)
    for word in words:
        if (match := _PREFIXED.fullmatch(word.text)) and match[1] not in (*known, "_"):
            prefix = shorten(match[1])
            remedy = _hint(prefix, known, "{}:") or f" Declare it first: `PREFIX {prefix}: <…>`."
            yield f"The prefix `{prefix}:` ({word.place}) is unknown.{remedy}"


def _ungrouped_variables(words: Sequence[_Word]) -> Iterator[str]:
    for start, select in enumerate(words):
        if select.text.upper() != "SELECT":
            continue
        within = takewhile(lambda word: word.braces >= select.braces, words[start + 1 :])  # noqa: B023
        own = [word for word in within if word.braces == select.braces]
        keywords = [word.text.upper() for word in own]
        head = own[: keywords.index("{")] if "{" in keywords else []
        if "GROUP" not in keywords and _AGGREGATES.isdisjoint(keywords):
            continue
        clause = own[keywords.index("GROUP") :] if "GROUP" in keywords else []
        known = {w.text[1:] for w in takewhile(lambda w: w.text.upper() not in _AFTER_GROUP_BY, clause)}
        known |= {name.text[1:] for word, name in pairwise(head) if word.text.upper() == "AS"}
        for word in _outside_aggregates(head):
            if is_variable(word.text) and word.text[1:] not in known:
                name = shorten(word.text)
                yield (
                    f"`{name}` ({word.place}) is selected, but is missing from GROUP BY."
                    f" Add it there, or select an aggregate of it, such as `SAMPLE({name})`."
                )


def _outside_aggregates(head: Sequence[_Word]) -> Iterator[_Word]:
    aggregating: list[bool] = []  # for each open bracket
    for before, word in zip([None, *head], head, strict=False):
        if word.text == "(":
            aggregating.append(before is not None and before.text.upper() in _AGGREGATES)
        elif word.text == ")":
            del aggregating[-1:]
        elif not any(aggregating):
            yield word


def _hint(name: str, known: Iterable[str], form: str) -> str:
    spellings = {other.lower(): other for other in sorted(known)}
    nearest = [spellings[key] for key in get_close_matches(name.lower(), spellings, 1, 0.7)]
    return f" Did you mean `{form.format(nearest[0])}`?" if nearest else ""


@cache
def _terms() -> set[str]:
    subjects = (quad.subject for quad in ox.parse(path=ASSETS / "ontology" / "metalead.ttl"))
    return {subject.value.removeprefix(MLKG) for subject in subjects if isinstance(subject, ox.NamedNode)}
