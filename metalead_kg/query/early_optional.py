"""An OPTIONAL that stands before the patterns that narrow a query can make Oxigraph take quadratic time."""

import re
from typing import NamedTuple

from metalead_kg.errors import QueryError
from metalead_kg.model.text import shorten
from metalead_kg.query.clauses import TRIPLES, Clause, with_groups
from metalead_kg.store.outline import is_variable, tokens_of

_MOST_MOVES = 3


class Move(NamedTuple):
    advice: str
    query: str | None  # with the move made, where that can't change the answer


def early_optional(query: str) -> Move | None:
    mover = _Mover()
    try:
        moved = mover.within(tokens_of(query), 1)
    except (QueryError, RecursionError):  # it is malformed, which the store will say
        return None
    return (
        Move(" ".join(mover.advice[:_MOST_MOVES]), moved if mover.has_moved else None)
        if mover.advice
        else None
    )


class _Mover:
    def __init__(self) -> None:
        self.advice: list[str] = []
        self.has_moved = False

    def within(self, tokens: list[str], line: int) -> str:
        return with_groups(tokens, self._reordered, line)

    def _reordered(self, clauses: list[Clause]) -> str:
        if (
            len(clauses) == 1 and clauses[0].keyword == TRIPLES
        ):  # or a table of values, which takes no full stop
            return "".join(clauses[0].tokens)
        placed: list[Clause] = []
        for clause in clauses:
            placed.insert(self._place(clause, placed) if clause.keyword == TRIPLES else len(placed), clause)
        return " ".join(str(c) if c.keyword == TRIPLES else self.within(c.tokens, c.line) for c in placed)

    def _place(self, triples: Clause, placed: list[Clause]) -> int:
        """Before the OPTIONALs that directly precede them, if they use nothing that only those bind."""
        start = len(placed)
        while start and placed[start - 1].keyword in ("OPTIONAL", "FILTER"):
            start -= 1
        optionals = [clause for clause in placed[start:] if clause.keyword == "OPTIONAL"]
        if not optionals:
            return len(placed)
        bound = {
            t[1:]
            for clause in placed[:start]
            if clause.keyword == TRIPLES
            for t in clause.tokens
            if is_variable(t)
        }
        is_safe = _mentioned(*optionals) & _mentioned(triples) <= bound
        self.has_moved |= is_safe
        self.advice.append(
            f"Move `{_quoted(optionals[0])}` (line {optionals[0].line}) after `{_quoted(triples)}`"
            + ("." if is_safe else ", unless those patterns are meant to use what it binds.")
        )
        return start if is_safe else len(placed)


def _mentioned(*clauses: Clause) -> set[str]:
    return {name for clause in clauses for name in re.findall(r"[?$](\w+)", str(clause))}


def _quoted(clause: Clause) -> str:
    return shorten(" ".join(str(clause).removesuffix(" .").split()), 70)
