"""Links tie a thing to the same thing in another graph."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, cast, get_args

from metalead_kg.errors import UsageError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.model.things import Kind
from metalead_kg.names.methods import read_method
from metalead_kg.names.rules import Rules
from metalead_kg.names.vocabulary import find_term

_HUB = "https://huggingface.co/datasets/"
# What people copy is the address of a page, which is not the IRI that these graphs give the thing.
_ENTITIES = (
    (
        r"(?:wd:|https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)(Q\d+)",
        "http://www.wikidata.org/entity/",
    ),
    (
        r"(?:orkgr?:|https?://(?:www\.)?orkg\.org/(?:orkg/)?(?:resources?|problems?)/)(R\d+)/?(?:\?.*)?",
        "http://orkg.org/orkg/resource/",
    ),
)


class NameLink(NamedTuple):
    kind: Kind
    name: str
    iri: str


def checked_kind(kind: str) -> Kind:
    if kind.casefold() not in get_args(Kind):
        raise UsageError(f"The kind is task, dataset, metric or method, not '{shorten(kind)}'.")
    return cast(Kind, kind.casefold())


def checked_name(kind: Kind, name: str) -> str:
    """A name that a rule can be about."""
    if not (name := tidy(name)):
        raise UsageError("A name can't be empty.")
    if kind == "method" and read_method(name, "").paper is not None:
        raise UsageError(
            f"'{shorten(name)}' is another method in each paper, so no rule holds for it."
            " Give one paper's its name with `metalead-kg corrections`."
        )
    return name


def checked_iri(text: str) -> str:
    from pyoxigraph import NamedNode

    text = tidy(text).removeprefix("<").removesuffix(">")
    for pattern, namespace in _ENTITIES:
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            return namespace + match[1].upper()
    try:
        if re.match(r"https?://[^/]|urn:", text, re.IGNORECASE):
            return NamedNode(text).value
    except ValueError:
        pass
    raise UsageError(f"'{shorten(text)}' is not an IRI, such as http://www.wikidata.org/entity/Q42.")


def checked_link(kind: str, name: str, iri: str) -> NameLink:
    return NameLink(checked := checked_kind(kind), checked_name(checked, name), checked_iri(iri))


def links_of(rules: Rules) -> list[NameLink]:
    tables = rules.links.items()
    return [
        NameLink(cast(Kind, kind), name, iri)
        for kind, table in tables
        for name in table
        for iri in table[name]
    ]


def with_links(rules: Rules, links: Iterable[NameLink]) -> Rules:
    tables: dict[str, dict[str, list[str]]] = {}
    for kind, name, iri in links:
        tables.setdefault(kind, {}).setdefault(name, []).append(iri)
    return replace(rules, links=tables)


def listed_links(kind: Kind, label: str) -> list[str]:
    """A task's tag on the Hub is no link, since it covers other tasks too."""
    term = find_term(kind, label)
    if term is None:
        return []
    links = [term.match] if term.match else []
    if kind == "dataset" and term.hub:
        repository, _, config = term.hub[0].partition(":")
        links.append(f"{_HUB}{repository}/viewer/{config}" if config else _HUB + repository)
    return links
