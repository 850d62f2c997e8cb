"""BibTeX for papers, each a row with `paper_iri`, `paper`, `title`, `authors`, `year` and its identifiers."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import quote

from metalead_kg.model.text import digest, tidy
from metalead_kg.show.formats import Row
from metalead_kg.show.latex import latex_text

_GROUP = re.compile(r"\b(team|group|lab|labs|consortium|collaboration|ai|inc|and)\b|,.*,", re.IGNORECASE)
_IDLE_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "is", "are"})
# BibTeX counts an escaped brace as a brace.
_BRACES = {"{": r"{\textbraceleft}", "}": r"{\textbraceright}"}


def citation_key(paper: Row) -> str:
    """Such as yang2024qwen2-5d41c0. The ending tells Qwen2's report from Qwen2.5's, in any table."""
    first = next(iter(_authors(paper)), "")
    names = _words(first.partition(",")[0]) or [""]
    title = [word for word in _words(paper["title"] or "") if word not in _IDLE_WORDS] or ["paper"]
    surname = names[0 if _GROUP.search(first) else -1]
    return f"{surname}{paper['year'] or ''}{title[0]}-{digest(paper['paper_iri'], 6)}"


def bibtex(papers: Sequence[Row]) -> str:
    return "\n".join(map(_entry, papers))


def with_entries(bibliography: bytes, papers: Sequence[Row]) -> bytes:
    """A .bib file's content, which may be its user's own work, with the papers that it lacks."""
    lacking = [paper for paper in papers if citation_key(paper).encode() not in bibliography]
    return bibliography + b"\n" * bool(bibliography and lacking) + bibtex(lacking).encode()


def _words(text: str) -> list[str]:
    unmarked = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[a-z0-9]+", unmarked.lower())


def _authors(paper: Row) -> list[str]:
    return list(filter(None, (name.strip(" ,") for name in (paper["authors"] or "").split("; "))))


def _entry(paper: Row) -> str:
    key = citation_key(paper)
    authors = [f"{{{_text(name)}}}" if _GROUP.search(name) else _text(name) for name in _authors(paper)]
    arxiv, anthology, doi = paper["arxiv"], paper["anthology"], paper["doi"]
    # The standard styles print none of eprint, doi and url.
    known_as = (
        (arxiv and f"arXiv:{arxiv}") or (anthology and f"ACL Anthology {anthology}") or (doi and f"doi:{doi}")
    )
    fields = {
        "title": f"{{{_text(paper['title'] or paper['paper'])}}}",
        "author": " and ".join(authors),
        "key": None if authors else key,
        "year": paper["year"],
        "howpublished": known_as and _text(known_as),
        "eprint": arxiv,
        "archiveprefix": arxiv and "arXiv",
        "doi": doi and _address(doi),
        "url": paper["url"] and _address(paper["url"]),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"


def _text(text: str) -> str:
    """Each special character is a group, which BibTeX sorts and abbreviates as one letter."""
    return "".join(
        character
        if character == " " or (markup := latex_text(character)) == character
        else _BRACES.get(character) or f"{{{markup}}}"
        for character in tidy(text)
    )


def _address(text: str) -> str:
    return quote(text, safe="%/:?#&=~+@;,()")
