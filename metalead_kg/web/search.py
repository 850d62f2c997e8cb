"""Search over names. assets/site.js matches in the same way, for a static site."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from metalead_kg.model.text import counted
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.edition import Edition
from metalead_kg.web.templates import month

_WORD = re.compile(r"\d+|[^\W\d_]+")


class SearchEntry(NamedTuple):
    kind: str
    name: str
    detail: str
    iri: str
    words: str  # each with a space on both sides


def words_of(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text).lower()
    return _WORD.findall("".join(c for c in decomposed if not unicodedata.category(c).startswith("M")))


def entries(edition: Edition) -> list[SearchEntry]:
    """All that can be found, the likeliest to be wanted first."""
    return edition.lasting.get("search", lambda: list(_entries(edition)))


def hits(edition: Edition, text: str) -> list[SearchEntry]:
    """The entries in which each word starts one of theirs. A name that is just these words comes first."""
    words = words_of(text)
    found = entries(edition) if words else []
    for word in set(words):
        found = [entry for entry in found if f" {word}" in entry.words]
    whole = f" {' '.join(words)} |"
    return sorted(
        found,
        key=lambda entry: (
            whole not in entry.words[: len(whole)],
            any(f" {w} " not in entry.words for w in words),
        ),
    )


def _entries(edition: Edition) -> Iterator[SearchEntry]:
    boards = directory.boards_at(edition, (board["iri"] for board in directory.sizes(edition)))
    uses = Counter(part for board in boards for part in _parts(board))
    words: dict[str, str] = {}
    named: dict[str, list[SearchEntry]] = {}
    for kind in ("task", "metric", "dataset", "paper", "method"):
        named[kind] = []
        for thing in directory.things(edition, kind).values():
            words[thing.iri] = _spaced(thing.name, thing.label, thing.authors or "", *sorted(thing.spellings))
            detail = counted(uses[thing.iri], "leaderboard") if uses[thing.iri] else month(thing.date)
            named[kind].append(SearchEntry(kind, thing.name, detail, thing.iri, words[thing.iri]))
        named[kind].sort(key=lambda entry: -uses[entry.iri])
    yield from named["task"] + named["metric"]
    for board in boards:
        trained = (
            "" if board["train"] == board["test"] else f", trained on {board['train'] or 'unknown data'}"
        )
        yield SearchEntry(
            "leaderboard",
            f"{board['metric']} on {board['test']}",
            f"{board['task']}{trained} · {counted(board['results'], 'result')}",
            board["iri"],
            "|" + "".join(words[part] for part in _parts(board)),
        )
    yield from named["dataset"] + named["paper"] + named["method"]


def _parts(board: Row) -> list[str]:
    return [
        *dict.fromkeys(filter(None, (board[f"{role}_iri"] for role in ("test", "metric", "task", "train"))))
    ]


def _spaced(name: str, *others: str) -> str:
    """The name's words, a bar, and the other words that find it: "DailyMail" finds "Daily Mail"."""
    own = words_of(name)
    joined = (first + second for first, second in pairwise(own) if (first + second).isalpha())
    more = dict.fromkeys([*words_of(" ".join(others)), *(joined if len(own) < 6 else ())])
    return f" {' '.join(own)} | {''.join(f'{word} ' for word in more if word not in own)}"
