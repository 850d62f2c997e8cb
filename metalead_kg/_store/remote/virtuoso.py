"""Rewrites legal SPARQL that Virtuoso refuses or answers wrongly into SPARQL of the same meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from metalead_kg._store.outline import Outline, closing

# The project's queries are written in the order that they should run in. Left to itself, Virtuoso spends
# seconds on a plan, and for the longer ones finds one that runs into its time limit.
AS_WRITTEN = 'DEFINE sql:select-option "order, hash"'
_MAX_VALUES = 4000


@dataclass
class _Bracket:
    is_expression: bool
    function: str = ""
    commas: int = 0
    has_separator: bool = False


def rewritten(outline: Outline) -> Outline:
    head = list(_mended(outline.head)) if outline.form == "SELECT" else outline.head
    return replace(outline, head=head, body=_with_short_lists(list(_mended(outline.body))))


def _mended(tokens: list[str]) -> Iterator[str]:
    """7/2 would be 3, REGEX would take "a|b" for plain text, and GROUP_CONCAT has no default separator."""
    brackets = [_Bracket(is_expression=True)]
    before = ["", ""]
    for token in tokens:
        inner, word = brackets[-1], token.upper()
        if token == "{":
            brackets.append(_Bracket(is_expression=False))
        elif token == "(":  # else it starts a path or a list
            starts_expression = before[-1] in ("FILTER", "BIND") or before[-2] == "FILTER"
            brackets.append(_Bracket(inner.is_expression or starts_expression, before[-1]))
        elif token in ("}", ")") and len(brackets) > 1:
            if brackets.pop().function == "GROUP_CONCAT" and not inner.has_separator:
                yield '; separator=" "'
        elif token == ";":
            inner.has_separator = True
        elif word == "SELECT":
            inner.is_expression = True
        elif token == "/" and inner.is_expression:
            token = " * 1.0 /"
        elif token == ",":
            inner.commas += 1
        elif (inner.function, inner.commas, before[-1]) == ("REGEX", 1, ",") and _has_alternatives(token):
            quote = token[0] * (3 if token.startswith(token[0] * 3) else 1)
            token = f"{quote}{token[len(quote) : -len(quote)]}(){quote}"
        if not token.isspace():
            before = [before[-1], word]
        yield token


def _has_alternatives(token: str) -> bool:
    return token[0] in "\"'" and "|" in token


def _with_short_lists(tokens: list[str]) -> list[str]:
    """A long list of IRIs becomes a union of short ones."""
    for start in reversed([i for i, token in enumerate(tokens) if token.upper() == "VALUES"]):
        opening = tokens.index("{", start)
        end = closing(tokens, opening)
        items = [token for token in tokens[opening + 1 : end] if not token.isspace()]
        if len(items) > _MAX_VALUES and all(item.startswith("<") for item in items):
            clause = "".join(tokens[start:opening])
            parts = (" ".join(items[i : i + _MAX_VALUES]) for i in range(0, len(items), _MAX_VALUES))
            tokens[start : end + 1] = [" UNION ".join(f"{{ {clause}{{ {part} }} }}" for part in parts)]
    return tokens
