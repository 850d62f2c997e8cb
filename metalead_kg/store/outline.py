"""The outer parts of a query, found token by token, so that a store can give it a dataset or page through it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import pyoxigraph as ox

from metalead_kg.errors import QueryError
from metalead_kg.store.base import Term

_TOKEN = re.compile(
    r"""\#[^\n\r]*
    |\"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\"|'''(?:[^'\\]|\\.|'(?!''))*+'''
    |"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'
    |<(?:[^<>"{}|^`\\\s]|\\[uU])*+>
    |[?$@]\w+
    |(?:[^\W\d][\w-]*+(?:\.[\w-]++)*+)?:(?:[\w:%-]|\\.|\.(?=[\w:%-]))*+
    |[^\W\d]\w*+|\s+|.""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u|U0000)00(..)|\\.")
_SHORT_ESCAPES = {"22": '\\"', "27": "\\'", "5C": "\\\\", "0A": "\\n", "0D": "\\r"}
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
OWN_VARIABLE = "metalead_kg_"  # starts the names of the variables that a store adds


@dataclass(frozen=True)
class QueryOutline:
    prologue: str
    form: str
    head: list[str]  # the projection, the template or the things to describe
    body: list[str]  # from WHERE to the end
    default_graphs: list[str] | None = None  # both are None in a query without FROM
    named_graphs: list[str] | None = None

    @property
    def text(self) -> str:
        """The query without its prologue and its FROM clauses."""
        return f"{self.form} {''.join(self.head)} {''.join(self.body)}\n"

    @property
    def whole(self) -> str:
        clauses = [f"FROM <{graph}>" for graph in self.default_graphs or ()]
        clauses += [f"FROM NAMED <{graph}>" for graph in self.named_graphs or ()]
        return f"{self.prologue} {replace(self, head=[*self.head, ' ', ' '.join(clauses)]).text}"

    def uses(self, keyword: str) -> bool:
        return any(token.upper() == keyword for token in (*self.head, *self.body))

    def dataset(self, visible: Sequence[str]) -> tuple[list[str], list[str]]:
        """The default and the named graphs: those that are visible, narrowed by FROM."""
        return _among(visible, self.default_graphs), _among(visible, self.named_graphs)

    def with_graphs_at(self, places: dict[str, str], nowhere: str) -> "QueryOutline":
        """Makes GRAPH read each graph from its place on a server, while its name stays what queries see."""
        pairs = " ".join(f"(<{name}> <{place}>)" for name, place in places.items())

        def clause(number: int, term: str) -> tuple[str, str]:
            if not is_variable(term):
                return f"GRAPH <{places.get(self.iri(term), nowhere)}> {{", "}"
            place = f"?{OWN_VARIABLE}{number}"
            rows = pairs or f"(<{nowhere}> <{nowhere}>)"
            return f"{{ VALUES ({term} {place}) {{ {rows} }} GRAPH {place} {{", "} }"

        return replace(self, head=_regraphed(self.head, clause), body=_regraphed(self.body, clause))

    def without_graph_names(self) -> "QueryOutline":
        """Each GRAPH clause as a plain group."""
        head, body = (_regraphed(part, lambda *_: ("{", "}")) for part in (self.head, self.body))
        return replace(self, head=head, body=body)

    def iri(self, term: str) -> str:
        """What a prefixed name or a relative IRI stands for."""
        try:
            answer = ox.Store().query(f"{self.prologue} SELECT ?iri {{ VALUES ?iri {{ {term} }} }}")
        except SyntaxError:
            raise unreadable() from None
        assert isinstance(answer, ox.QuerySolutions)
        return str(next(answer)["iri"].value)


def outline_of(query: str) -> QueryOutline:
    """For a query that is known to be valid."""
    tokens = tokens_of(query)
    start = next((i for i, token in enumerate(tokens) if token.upper() in _FORMS), None)
    if start is None:
        raise unreadable()
    form, rest = tokens[start].upper(), tokens[start + 1 :]
    end = _end_of_head(form, rest)
    outline = QueryOutline("".join(tokens[:start]), form, rest[:end], rest[end:])
    default: list[str] = []
    named: list[str] = []
    words = ((i, token) for i, token in enumerate(outline.body) if not token.isspace())
    for position, word in words:
        if word.upper() != "FROM":
            break
        position, term = next(words)
        is_named = term.upper() == "NAMED"
        if is_named:
            position, term = next(words)
        (named if is_named else default).append(outline.iri(term))
        outline = replace(
            outline, body=rest[end + position + 1 :], default_graphs=default, named_graphs=named
        )
    return outline


def with_dataset(query: str, default: Sequence[ox.NamedNode], named: Sequence[ox.NamedNode]) -> str:
    """The query with these graphs in the place of its own FROM clauses. It needn't be valid, as nothing parses it."""
    tokens = _TOKEN.findall(query)
    words = [(i, token) for i, token in enumerate(tokens) if not token.isspace() and token[0] != "#"]
    texts = [token for _, token in words]
    form = next((n for n, token in enumerate(texts[:-1]) if token.upper() in _FORMS), None)
    if form is None:
        raise unreadable()
    start = end = form + 1 + _end_of_head(texts[form].upper(), texts[form + 1 :])
    while end + 1 < len(texts) and texts[end].upper() == "FROM":
        end += 3 if texts[end + 1].upper() == "NAMED" else 2
    before, after = (words[n][0] if n < len(words) else len(tokens) for n in (start, end))
    clauses = [*(f"FROM {graph}" for graph in default), *(f"FROM NAMED {graph}" for graph in named)]
    return " ".join(["".join(tokens[:before]) + "\n", *clauses, "".join(tokens[after:])])


def tokens_of(text: str) -> list[str]:
    return list(map(_unambiguous, _TOKEN.findall(text)))


def values_clause(variables: Sequence[str], rows: Iterable[Sequence[Term | None]]) -> str:
    def written(term: Term | None) -> str:
        if isinstance(term, ox.BlankNode):  # VALUES takes none, so it becomes a Skolem IRI
            return f"<https://w3id.org/.well-known/genid/{term.value}>"
        return "UNDEF" if term is None else str(term)

    table = " ".join(f"({' '.join(map(written, row))})" for row in rows)
    return f"VALUES ({' '.join(f'?{name}' for name in variables)}) {{ {table} }}"


def is_variable(token: str) -> bool:
    return token[0] in "?$" and len(token) > 1


def closing(tokens: Sequence[str], opening: int) -> int:
    """The position of the brace that closes the one at `opening`."""
    depth = 0
    for position in range(opening, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[position], 0)
        if not depth:
            return position
    raise unreadable()


def unreadable() -> QueryError:
    return QueryError("Put spaces around the query's keywords, and around < and > where they compare.")


def _unambiguous(token: str) -> str:
    """Some servers expand \\u escapes before they parse, and would end a string or a comment early."""
    if token.startswith("#"):
        return " "
    return _ESCAPE.sub(lambda match: _SHORT_ESCAPES.get((match[1] or "").upper(), match[0]), token)


def _among(visible: Sequence[str], wanted: list[str] | None) -> list[str]:
    return [graph for graph in visible if wanted is None or graph in wanted]


def _end_of_head(form: str, tokens: list[str]) -> int:
    if form == "CONSTRUCT" and next(token for token in tokens if not token.isspace()) == "{":
        return closing(tokens, tokens.index("{")) + 1
    depth = 0
    for position, token in enumerate(tokens):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if not depth and token.upper() in ("FROM", "WHERE", "{", "ORDER", "LIMIT", "OFFSET", "VALUES"):
            return position
    return len(tokens)


def _regraphed(tokens: list[str], clause: Callable[[int, str], tuple[str, str]]) -> list[str]:
    tokens = list(tokens)
    for start in [i for i, token in enumerate(tokens) if token.upper() == "GRAPH"]:
        opening = tokens.index("{", start)
        before, after = clause(start, "".join(tokens[start + 1 : opening]).strip())
        tokens[closing(tokens, opening)] = after
        tokens[start : opening + 1] = [before, *" " * (opening - start)]
    return _TOKEN.findall("".join(tokens))
