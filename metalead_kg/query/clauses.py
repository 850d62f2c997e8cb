"""Splits the groups of a query into their clauses, for the few rewrites that make Oxigraph plan it well."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from metalead_kg.store.outline import closing

TRIPLES = "TRIPLES"
_KEYWORDS = {"OPTIONAL", "FILTER", "BIND", "MINUS", "VALUES", "GRAPH", "SERVICE", "UNION", "{"}


class Clause(NamedTuple):
    keyword: str  # TRIPLES for a run of triple patterns
    tokens: list[str]
    line: int

    def __str__(self) -> str:
        text = "".join(self.tokens).strip()
        return f"{text.removeprefix('.').removesuffix('.').strip()} ." if self.keyword == TRIPLES else text


def with_groups(tokens: list[str], rewrite: Callable[[list[Clause]], str], line: int = 1) -> str:
    """The text, with the clauses of each outermost group rewritten. A subquery's group is its WHERE."""
    text, position = "", 0
    while position < len(tokens):
        end = closing(tokens, position) if tokens[position] == "{" else position
        inner = tokens[position + 1 : end]
        if end == position:
            text += tokens[position]
        elif next((token.upper() for token in inner if not token.isspace()), "") == "SELECT":
            text += f"{{{with_groups(inner, rewrite, line)}}}"
        else:
            text += f"{{ {rewrite(list(_clauses(inner, line)))} }}"
        line += "".join(tokens[position : end + 1]).count("\n")
        position = end + 1
    return text


def _clauses(tokens: list[str], line: int) -> Iterator[Clause]:
    start = 0
    while start < len(tokens):
        if (keyword := tokens[start].upper()) in _KEYWORDS:
            end = _end_of_clause(tokens, start)
            yield Clause(keyword, tokens[start:end], line)
        else:
            end = next((i for i in range(start, len(tokens)) if tokens[i].upper() in _KEYWORDS), len(tokens))
            if "".join(tokens[start:end]).strip() not in ("", "."):
                yield Clause(TRIPLES, tokens[start:end], line)
        line += "".join(tokens[start:end]).count("\n")
        start = end


def _end_of_clause(tokens: list[str], start: int) -> int:
    """After the bracket that closes it."""
    brackets = ("(", "{") if tokens[start].upper() in ("FILTER", "BIND") else ("{",)
    opening = next((i for i in range(start, len(tokens)) if tokens[i] in brackets), len(tokens))
    depth = 0
    for position in range(opening, len(tokens)):
        depth += (tokens[position] in ("(", "{")) - (tokens[position] in (")", "}"))
        if not depth:
            return position + 1
    return len(tokens)
