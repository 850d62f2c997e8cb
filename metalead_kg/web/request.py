"""What a page is asked, and the means to answer: links, paging and templates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from metalead_kg.errors import NotFoundError, UsageError
from metalead_kg.model.text import counted, shorten
from metalead_kg.namespaces import BASE, ONTOLOGY
from metalead_kg.query.view import View
from metalead_kg.show.table import Table
from metalead_kg.store.base import Limits
from metalead_kg.web.edition import Edition
from metalead_kg.web.extent import Extent
from metalead_kg.web.links import Links, Target
from metalead_kg.web.nodes import nothing_at
from metalead_kg.web.templates import templates

TABLE_FORMATS = {".csv": "csv", ".json": "json", ".tex": "latex", ".md": "markdown"}
_FILE_NAMES = {".csv": "CSV", ".json": "JSON", ".tex": "LaTeX", ".bib": "BibTeX", ".md": "Markdown"}

_Item = TypeVar("_Item")
Reply = str | bytes | Path  # the request's suffix says of what type


@dataclass(frozen=True)
class Site:
    links: Links
    limits: Limits
    title: str
    base: str = BASE
    extent: Extent = Extent.WHOLE
    pdfs: Sequence[Path] = ()  # folders in which to look for papers


class Paged(NamedTuple, Generic[_Item]):
    items: Sequence[_Item]
    number: int
    last: int
    start: int
    total: int


class Frame:
    """What every page has, even one that says that the store can't be read: the site, and a way to its root."""

    def __init__(self, site: Site, target: Target, root: str | None = None) -> None:
        self.site = site
        self.target = target
        self.path = target.path
        self.parameters = dict(target.parameters)
        self._root = root
        self._hrefs: dict[str, str] = {}

    @cached_property
    def root(self) -> str:
        """Links are relative, so the site works below any path and behind any proxy."""
        depth = self.site.links.address(self.target).partition("?")[0].count("/")
        return self._root or "../" * depth or "./"

    def href(self, address: str, /, **parameters: object) -> str:
        if any(parameters.values()):
            return self.root + self.site.links.address(Target.of(address, parameters))
        if address not in self._hrefs:  # a page links to the same few things from many rows
            self._hrefs[address] = self.root + self.site.links.address(Target.of(address, {}))
        return self._hrefs[address]

    def link(self, iri: str, /, **parameters: object) -> str | None:
        """Where an IRI or a URL leads; None unless it is safe to follow."""
        document, mark, fragment = iri.partition("#")
        if document.startswith(BASE):
            return self.href(document.removeprefix(BASE), **parameters) + mark + fragment
        if document == ONTOLOGY:
            return self.href("ontology") + mark + fragment
        return iri if re.fullmatch(r"https?://\S+", iri, re.IGNORECASE) else None

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.target.parameters if key == name]

    def here(self, suffix: str = "", /, **changes: object) -> str:
        """This page with other parameters, from its start."""
        kept = {name: self.all(name) for name in self.parameters if name != "page"}
        return self.href(self.path + suffix, **(kept | changes))

    def minted(self, iri: str) -> str:
        return self.site.base + iri.removeprefix(BASE) if iri.startswith(BASE) else iri

    def html(self, template: str, /, **context: Any) -> str:
        return (
            templates()
            .get_template(f"{template}.html")
            .render(r=self, live=not self.site.links.is_static, **context)
        )


class PageRequest(Frame):
    def __init__(self, site: Site, target: Target, edition: Edition, address: str) -> None:
        super().__init__(site, target)
        self.edition = edition
        self.address = address  # of the site's root, as its reader reaches it

    @property
    def whole_store(self) -> View:
        """For what may read every result. On a server that runs in workers, so it can't hold up other pages."""
        return self.edition if self.site.links.is_static else self.edition.limited(self.site.limits)

    def choice(self, name: str, options: Sequence[str]) -> str | None:
        """A mistyped filter is an error: ignoring it would show other rows than were asked for."""
        value = self.parameters.get(name)
        if value and value not in options:
            raise UsageError(f"`{name}` is {' or '.join(options)}, not '{shorten(value)}'.")
        return value

    def number(self, parameter: str = "page") -> int:
        wanted = self.parameters.get(parameter, "1")
        if not re.fullmatch(r"[1-9][0-9]{0,8}", wanted):
            raise UsageError(f"`{parameter}` is a number from 1, not '{shorten(wanted)}'.")
        return int(wanted)

    def paged(self, items: Sequence[_Item], size: int, parameter: str = "page") -> Paged[_Item]:
        number, last = self.number(parameter), max(1, -(-len(items) // size))
        if number > last:
            raise NotFoundError(f"This listing has only {counted(last, 'page')}.")
        start = (number - 1) * size
        return Paged(items[start : start + size], number, last, start, len(items))

    def downloads(self, *suffixes: str, **changes: object) -> dict[str, str]:
        """Links to this page's table as files. A static site has those of the unfiltered table only."""
        offered = suffixes if self.site.extent.is_whole else suffixes[:1]
        return {
            _FILE_NAMES[suffix]: self.href(self.path + suffix)
            if self.site.links.is_static
            else self.here(suffix, **changes)
            for suffix in offered
        }

    def download(self, table: Table) -> str:
        if self.target.suffix not in TABLE_FORMATS:
            raise nothing_at(self.path + self.target.suffix)
        return table.to_text(TABLE_FORMATS[self.target.suffix])
