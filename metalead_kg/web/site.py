"""Writes the static site: every resource's page and RDF, and whatever those pages link to."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from html import escape
from itertools import islice
from pathlib import Path

import pyoxigraph as ox

from metalead_kg.errors import InputError, NotFoundError
from metalead_kg.namespaces import BASE, ONTOLOGY
from metalead_kg.query.view import View
from metalead_kg.store.base import Limits
from metalead_kg.web.edition import Edition
from metalead_kg.web.links import StaticLinks, Target
from metalead_kg.web.request import Frame, PageRequest, Reply, Site
from metalead_kg.web.routes import respond

# Lists the entries that were written, so that publishing again replaces those and no others.
_MANIFEST = ".metalead-kg-site.json"
_STARTS = (Target(""), Target("search", ".json"), Target("void", ".ttl"), Target("shapes", ".ttl"))
_UNLISTED = ("result/", "setting/")
_SITEMAP_ENTRIES = 50_000


def write_site(
    view: View, folder: Path, base: str, title: str, progress: Callable[[int, int], None] | None = None
) -> int:
    """Returns the number of files. The folder changes only once they are all written."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the site.")
    try:
        _check_room(folder, ["index.html", "assets", "data", "paper", "search"])  # before the long part
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch, ExitStack() as resources:
            draft = Path(scratch, "new")
            count = _SiteWriter(Edition(view, resources), draft, base, title).write_all(progress)
            _install(draft, folder, Path(scratch))
    except OSError as error:
        raise InputError(f"Can't write the site into {folder}: {error.strerror or error}.") from None
    return count


class _SiteWriter:
    def __init__(self, edition: Edition, folder: Path, base: str, title: str) -> None:
        self._edition = edition
        self._folder = folder
        self._site = Site(StaticLinks(self._want), Limits(), title, base)
        self._resources = _minted(edition)
        self._known: set[Target] = set()
        self._waiting: list[Target] = []
        self._files = 0

    def write_all(self, progress: Callable[[int, int], None] | None) -> int:
        self._save("404.html", self._not_found())
        for target in (*_STARTS, *map(Target, sorted(self._resources))):
            self._want(target)
        while self._waiting:
            self._write(self._waiting.pop())
            if progress:
                progress(len(self._known) - len(self._waiting), len(self._known))
        self._save("sitemap.xml", self._sitemap())
        self._save(".nojekyll", "")  # or GitHub Pages would run the files through Jekyll
        return self._files

    def _want(self, target: Target) -> None:
        if target not in self._known:
            self._known.add(target)
            self._waiting.append(target)

    def _write(self, target: Target) -> None:
        try:
            self._save(StaticLinks.file(target), respond(PageRequest(self._site, target, self._edition)))
        except NotFoundError:
            if target.path in self._resources:  # any other was linked to by a URL in someone's data
                raise

    def _save(self, name: str, content: Reply) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.move(content, path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self._files += 1

    def _not_found(self) -> str:
        """A host shows it at any depth, so its links start at the base."""
        frame = Frame(self._site, Target(""), root=self._site.base)
        return frame.html("error", status=404, message="There is nothing at this address.")

    def _sitemap(self) -> str:
        pages = (
            t for t in sorted(self._known) if not (t.suffix or t.parameters or t.path.startswith(_UNLISTED))
        )
        addresses = (escape(self._site.base + self._site.links.address(page)) for page in pages)
        entries = "".join(f"<url><loc>{url}</loc></url>\n" for url in islice(addresses, _SITEMAP_ENTRIES))
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
        )


def _minted(edition: Edition) -> set[str]:
    """The path of every IRI that the graph mints, the names of its graphs among them."""

    def iris() -> Iterator[str]:
        for graph in set(edition.all_graphs) - {ONTOLOGY}:
            yield graph
            for triple in edition.snapshot.triples(graph):
                yield from (
                    term.value for term in (triple.subject, triple.object) if isinstance(term, ox.NamedNode)
                )

    return {iri.removeprefix(BASE).partition("#")[0] for iri in set(iris()) if iri.startswith(BASE)}


def _ours(folder: Path) -> set[str]:
    try:
        listed = json.loads((folder / _MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return set()
    return {entry.name for entry in folder.iterdir() if entry.name in listed}


def _check_room(folder: Path, names: list[str]) -> None:
    ours = _ours(folder) | {".nojekyll"}
    if taken := [name for name in names if name not in ours and (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} exists, and is not from `publish site`. Give another folder.")


def _install(draft: Path, folder: Path, discarded: Path) -> None:
    names = sorted(entry.name for entry in draft.iterdir())
    _check_room(folder, names)
    old = _ours(folder)
    # Both lists first: if this is cut short, the next run still knows all that it may replace.
    (folder / _MANIFEST).write_text(json.dumps(sorted({*old, *names})), encoding="utf-8")
    for name in sorted({*old, *names}):
        if name in old:
            (folder / name).rename(discarded / name)
        if name in names:
            (draft / name).replace(folder / name)
    (folder / _MANIFEST).write_text(json.dumps(names), encoding="utf-8")
