"""A paper's running text, indexed by word, by known name and by the table that it speaks of."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

from metalead_kg.extraction.learned.evidence.words import keys_of
from metalead_kg.extraction.prose import sentences_of
from metalead_kg.model.document import Document, PaperTable
from metalead_kg.names.mentions import Mention, find_mentions

_MENTIONS_READ = 8
_EXPERIMENTS = re.compile(r"experiment|result|evaluat|data|setup|setting|benchmark|metric|ablation", re.I)


@dataclass(frozen=True)
class Stretch:
    """Some of the text: its words, and how often it has each known name."""

    text: str
    words: str
    """Their keys, with a space on either side of each."""
    known: Counter[tuple[str, str]]
    _counts: dict[str, int] = field(default_factory=dict)

    def count(self, name: str, known: Mention | None = None) -> int:
        if name not in self._counts:
            self._counts[name] = self.words.count(_spaced(name))
        return max(self._counts[name], self.known.get((known.kind, known.term.label), 0) if known else 0)


@lru_cache(maxsize=4096)
def _spaced(name: str) -> str:
    return f" {' '.join(keys_of(name))} "


class PaperText:
    def __init__(self, document: Document) -> None:
        self._sentences = sentences_of(document)
        self._keys = [keys_of(sentence.text) for sentence in self._sentences]
        self._lines = [" ".join(keys) for keys in self._keys]
        self._with_term: dict[str, set[int]] = defaultdict(set)
        self._known: list[list[tuple[str, str]]] = [[] for _ in self._sentences]
        self.spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        """How the text writes each known name."""
        text = "\n".join(sentence.text for sentence in self._sentences)
        ends = list(accumulate(len(sentence.text) + 1 for sentence in self._sentences))
        for known in find_mentions(text):
            self._known[at := bisect_right(ends, known.start)].append((known.kind, known.term.label))
            self._with_term[known.term.label].add(at)
            self.spellings[known.kind, known.term.label][text[known.start : known.end]] += 1
        self._flat = ["", "", *(key for keys in self._keys for key in (*keys, ".")), "", ""]
        self._sentence_of = [0, 0, *(at for at, keys in enumerate(self._keys) for _ in range(len(keys) + 1))]
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, key in enumerate(self._flat):
            self._places[key].append(at)
        self._company: dict[str, list[str]] = {}
        self._beside: dict[str, Stretch] = {}
        numbered = list(enumerate(self._sentences))
        self.title = stretch_of(document.title)
        self.whole = self._stretch(at for at, it in numbered if not it.is_about_others)
        self.abstract = self._stretch(
            [at for at, it in numbered if it.section is None] or range(len(numbered))[:8]
        )
        self.experiments = self._stretch(
            at for at, it in numbered if it.section and _EXPERIMENTS.search(it.section.heading)
        )

    def frequency(self, key: str) -> int:
        return len(self._places.get(key, ()))

    def first_seen(self, key: str) -> float:
        """How far into the text, from 0 to 1."""
        return self._places[key][0] / len(self._flat) if key in self._places else 2.0

    def company(self, key: str) -> list[str]:
        """The words around some of a word's mentions."""
        if key not in self._company:
            flat, places = self._flat, self._places.get(key, [])
            some = places[:: len(places) // _MENTIONS_READ + 1]
            self._company[key] = sorted(
                {
                    word
                    for at in some
                    for word in (
                        *(f"<{flat[at - 1]}", f">{flat[at + 1]}", f"~{flat[at - 2]}", f"~{flat[at + 2]}"),
                        f"<{flat[at - 2]} {flat[at - 1]}",
                    )
                }
            ) or ["unmentioned"]
        return self._company[key]

    def around(self, table: PaperTable) -> tuple[Stretch, Stretch, Stretch]:
        """The sentences that cite a table, their paragraphs, and their sections."""
        numbered = list(enumerate(self._sentences))
        citing = [it for it in self._sentences if table.number in it.tables]
        paragraphs = {it.paragraph for it in citing}
        headings = {it.section.heading for it in citing if it.section} or {table.section}
        return (
            self._stretch(at for at, it in numbered if table.number in it.tables),
            self._stretch(at for at, it in numbered if it.paragraph in paragraphs),
            self._stretch(at for at, it in numbered if it.section and it.section.heading in headings),
        )

    def beside(self, name: str, known: Mention | None = None) -> Stretch:
        """The sentences that mention a name."""
        if name not in self._beside:
            self._beside[name] = self._mentioning(keys_of(name), known)
        return self._beside[name]

    def _mentioning(self, keys: list[str], known: Mention | None) -> Stretch:
        with_each = [{self._sentence_of[at] for at in self._places.get(key, ())} for key in keys]
        listed = self._with_term[known.term.label] if known else set()
        return self._stretch(sorted(listed.union(set.intersection(*with_each) if keys else ())))

    def _stretch(self, sentences: Iterable[int]) -> Stretch:
        chosen = list(sentences)
        return Stretch(
            " ".join(self._sentences[at].text for at in chosen),
            f" {' . '.join(self._lines[at] for at in chosen)} ",
            Counter(known for at in chosen for known in self._known[at]),
        )


def stretch_of(text: str) -> Stretch:
    return Stretch(
        text, f" {' '.join(keys_of(text))} ", Counter((k.kind, k.term.label) for k in find_mentions(text))
    )
