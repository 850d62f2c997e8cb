"""In a large static site, a result or a setting has no page of its own. Its address leads to the page that shows it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from html import escape

import pyoxigraph as ox

from metalead_kg.namespaces import BASE, MLKG
from metalead_kg.web.edition import Edition
from metalead_kg.web.links import StaticLinks, Target

# By the kind of a resource, the property that names the resource whose page and RDF hold it.
_HOMES = {"result": "reportedIn", "setting": "foldsTo"}
_SHARD = 2  # characters of an id, as in assets/site.js


def destinations(edition: Edition) -> dict[str, str]:
    """For each path that is forwarded, the address that shows it."""
    found = {}
    for kind, name in _HOMES.items():
        for row in edition.select("page-links", {"property": ox.NamedNode(MLKG + name)}):
            path, home = (row[key].removeprefix(BASE) for key in ("subject", "object"))
            if path.startswith(f"{kind}/"):
                page = StaticLinks.file(Target(home)).removesuffix("index.html")
                found[path] = f"{page}#{path.partition('/')[2]}" if kind == "result" else page
    return dict(sorted(found.items()))


def forwarding_pages(forwarded: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A small file at each address."""
    for path, address in forwarded.items():
        page, turtle = escape(address), escape(f"{address.rpartition('/')[0]}.ttl")
        yield (
            StaticLinks.file(Target(path)),
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(path)}</title>'
            f'<meta http-equiv="refresh" content="0; url=../../{page}">'
            f'<link rel="alternate" type="text/turtle" href="../../{turtle}">'
            f'<a href="../../{page}">This is shown on another page.</a>\n',
        )


def forwarding_tables(forwarded: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A few hundred files in all, in which the host's 404 page looks an address up."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for path, address in forwarded.items():
        tables[path[-_SHARD:]][path] = address
    for ending, table in tables.items():
        yield f"forwarding/{ending}.json", json.dumps(table, separators=(",", ":"))
