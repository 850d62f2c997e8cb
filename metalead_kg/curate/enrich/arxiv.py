"""Details of papers from arXiv's API."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import partial
from xml.etree import ElementTree

import httpx2

from metalead_kg.curate.enrich.offers import DetailsOffer
from metalead_kg.errors import InputError, UsageError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.names.identifiers import arxiv_id
from metalead_kg.read.fields import is_web_link, paper_from
from metalead_kg.read.retries import with_retries
from metalead_kg.version import USER_AGENT

API = "https://export.arxiv.org/api/query"
BATCH = 100
PAUSE_SECONDS = 3.0  # what arXiv asks for between requests
_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


def arxiv_offers(identifiers: Sequence[str], url: str | None) -> Iterator[DetailsOffer]:
    """Raises `InputError` at the first request that fails; the offers before it hold."""
    if url is not None and not is_web_link(url):
        raise UsageError(f"--arxiv-url needs a web address, like {API}.")
    # arXiv refuses a whole request for one malformed id, and knows old ids without their subject class.
    wanted = {re.sub(r"\.[a-z]{2}/", "/", name): name for name in identifiers if _is_well_formed(name)}
    names = sorted(wanted)
    with httpx2.Client(timeout=60, follow_redirects=True, headers={"User-Agent": USER_AGENT}) as client:
        for start in range(0, len(names), BATCH):
            time.sleep(PAUSE_SECONDS if start else 0)
            for entry in _entries(client, url or API, names[start : start + BATCH]):
                name = wanted.get(arxiv_id(_text(entry, "id")) or "")
                details = {
                    "arxiv": name,
                    "title": _text(entry, "title"),
                    "authors": [_text(author, "name") for author in entry.findall("author", _NAMESPACES)],
                    "date": _text(entry, "published"),
                    "doi": _text(entry, "arxiv:doi"),
                }
                if name and (paper := paper_from(details, lambda _: None)):
                    yield DetailsOffer(paper, "arxiv", f"arXiv:{name}")


def _is_well_formed(name: str) -> bool:
    return (
        arxiv_id(name) == name
        if "/" in name
        else (name >= "0704" and len(name) == (9 if name < "1501" else 10))
    )


def _text(element: ElementTree.Element, path: str) -> str:
    return tidy(element.findtext(path, "", _NAMESPACES))


def _entries(client: httpx2.Client, url: str, names: list[str]) -> list[ElementTree.Element]:
    """An id that arXiv refuses is left out, and the others are asked for again."""
    request = partial(client.get, url, params={"id_list": ",".join(names), "max_results": len(names)})
    try:
        response = with_retries(request, (PAUSE_SECONDS, 2 * PAUSE_SECONDS))
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failure(url, str(error) or type(error).__name__) from None
    cause = f"HTTP {response.status_code}, {shorten(tidy(response.text))!r}"
    try:
        feed = ElementTree.fromstring(response.content)
    except ElementTree.ParseError:
        raise _failure(url, cause) from None
    entries = feed.findall("entry", _NAMESPACES)
    if entries and "/api/errors" in _text(entries[0], "id"):
        cause = _text(entries[0], "summary")
        if len(others := [name for name in names if name not in cause.split()]) < len(names):
            time.sleep(PAUSE_SECONDS if others else 0)
            return _entries(client, url, others) if others else []
    elif response.is_success and feed.tag == f"{{{_NAMESPACES['']}}}feed":
        return entries
    raise _failure(url, cause)


def _failure(url: str, cause: str) -> InputError:
    return InputError(f"{url} gave no list of papers ({cause}). Run it again later.")
