"""An OPTIONAL that stands before the patterns that narrow a query can make Oxigraph take quadratic time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from metalead_kg.errors import QueryError
from metalead_kg.model.text import shorten
from metalead_kg.store.outline import closing, is_variable, tokens_of

_KEYWORDS = {"OPTIONAL", "FILTER", "BIND", "MINUS", "VALUES", "GRAPH", "SERVICE", "UNION", "SELECT", "{"}


class Move(NamedTuple):
    advice: str
    query: str | None  # with the move made, where that can't change the answer


class _Clause(NamedTuple):
    kind: Literal["triples", "optional", "filter", "other"]
    text: str
    line: int


@dataclass
class _Found:
    advice: list[str] = field(default_factory=list)
    is_moved: bool = False


def early_optional(query: str) -> Move | None:
    found = _Found()
    try:
        moved = _with_inner_groups(tokens_of(query), 1, found)
    except (QueryError, RecursionError):  # it is malformed, which the store will say
        return None
    return Move(" ".join(found.advice[:3]), moved if found.is_moved else None) if found.advice else None


def _with_inner_groups(tokens: list[str], line: int, found: _Found) -> str:
    text, position = "", 0
    while position < len(tokens):
        end = closing(tokens, position) if tokens[position] == "{" else position
        inner = tokens[position + 1 : end]
        # Braces that hold no OPTIONAL stay as they are: they may be a template or a table of values.
        is_group = any(token.upper() == "OPTIONAL" for token in inner)
        text += f"{{{_group(inner, line, found)}}}" if is_group else "".join(tokens[position : end + 1])
        line += "".join(tokens[position : end + 1]).count("\n")
        position = end + 1
    return text


def _group(tokens: list[str], line: int, found: _Found) -> str:
    if next((token.upper() for token in tokens if not token.isspace()), "") == "SELECT":
        return _with_inner_groups(tokens, line, found)
    placed: list[_Clause] = []
    for clause in _clauses(tokens, line, found):
        stretch = len(placed)  # the OPTIONALs and FILTERs that directly precede it start here
        while clause.kind == "triples" and stretch and placed[stretch - 1].kind in ("optional", "filter"):
            stretch -= 1
        optionals = [passed for passed in placed[stretch:] if passed.kind == "optional"]
        if not optionals:
            placed.append(clause)
            continue
        bound = {
            t[1:]
            for c in placed[:stretch]
            if c.kind == "triples"
            for t in tokens_of(c.text)
            if is_variable(t)
        }
        is_safe = _mentioned(*optionals) & _mentioned(clause) <= bound
        found.is_moved |= is_safe
        found.advice.append(
            f"Move `{_quoted(optionals[0])}` (line {optionals[0].line}) after `{_quoted(clause)}`"
            + ("." if is_safe else ", unless those patterns are meant to use what it binds.")
        )
        placed.insert(stretch if is_safe else len(placed), clause)
    return " ".join(f"{clause.text} ." if clause.kind == "triples" else clause.text for clause in placed)


def _clauses(tokens: list[str], line: int, found: _Found) -> Iterator[_Clause]:
    start = 0
    while start < len(tokens):
        keyword = tokens[start].upper()
        if keyword in _KEYWORDS:
            end = _end_of_clause(tokens, start)
            text = _with_inner_groups(tokens[start:end], line, found)
            yield _Clause(
                "optional" if keyword == "OPTIONAL" else "filter" if keyword == "FILTER" else "other",
                text,
                line,
            )
        else:
            end = next((i for i in range(start, len(tokens)) if tokens[i].upper() in _KEYWORDS), len(tokens))
            if text := "".join(tokens[start:end]).strip().removeprefix(".").removesuffix(".").strip():
                yield _Clause("triples", text, line)
        line += "".join(tokens[start:end]).count("\n")
        start = end


def _end_of_clause(tokens: list[str], start: int) -> int:
    """After the bracket that closes it."""
    brackets = ("(", "{") if tokens[start].upper() in ("FILTER", "BIND") else ("{",)
    opening = next(
        (position for position in range(start, len(tokens)) if tokens[position] in brackets), len(tokens)
    )
    depth = 0
    for position in range(opening, len(tokens)):
        depth += (tokens[position] in ("(", "{")) - (tokens[position] in (")", "}"))
        if not depth:
            return position + 1
    return len(tokens)


def _mentioned(*clauses: _Clause) -> set[str]:
    return {name for clause in clauses for name in re.findall(r"[?$](\w+)", clause.text)}


def _quoted(clause: _Clause) -> str:
    return shorten(" ".join(clause.text.split()), 70)
