"""In a large static site, a result or a setting has no page of its own. Its address leads to the page that shows it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from metalead_kg.web.links import StaticLinks, Target

# By the kind of a resource, the property that names the resource whose page and RDF hold it.
HOMES = {"result": "reportedIn", "setting": "foldsTo"}
_SHARD = 2  # characters of an id, as in assets/site.js


def forwarding_pages(homes: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A small file at each address. `homes` has the path that each path forwards to."""
    for path, home in sorted(homes.items()):
        page, turtle = escape(_destination(path, home)), escape(StaticLinks.file(Target(home, ".ttl")))
        yield (
            StaticLinks.file(Target(path)),
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(path)}</title>'
            f'<meta http-equiv="refresh" content="0; url=../../{page}">'
            f'<link rel="alternate" type="text/turtle" href="../../{turtle}">'
            f'<a href="../../{page}">This is shown on another page.</a>\n',
        )


def forwarding_tables(homes: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A few hundred files in all, in which the host's 404 page looks an address up."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for path, home in sorted(homes.items()):
        tables[path[-_SHARD:]][path] = _destination(path, home)
    for ending, table in tables.items():
        yield f"forwarding/{ending}.json", json.dumps(table, separators=(",", ":"))


def _destination(path: str, home: str) -> str:
    kind, _, identifier = path.partition("/")
    page = StaticLinks.file(Target(home)).removesuffix("index.html")
    return f"{page}#{identifier}" if kind == "result" else page
