"""Choosing the passages of a paper that say most about some of its tables."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.extraction.prose import Sentence, sentences_of
from metalead_kg.model.document import Document, PaperTable

_PASSAGE_TOKENS = 160
_WORD = re.compile(r"[^\W_]{2,}")
# What a table leaves unsaid: the data, the splits, the measures, and whose systems these are.
_ALWAYS_ASKED = (
    "dataset datasets corpus benchmark training development validation test split evaluate evaluation "
    "metric metrics report baseline baselines compare propose proposed ablation variant"
)


@dataclass(frozen=True, slots=True)
class Passage:
    heading: str
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


class Passages:
    """Ranks by BM25, which needs no second model, after the abstract and what cites the tables."""

    def __init__(self, document: Document) -> None:
        self._title = document.title
        self._passages = list(_passages(document))
        self._words = [Counter(_words(f"{p.heading} {p.text}")) for p in self._passages]
        self._spread = Counter(word for words in self._words for word in words)
        self._mean_length = sum(words.total() for words in self._words) / max(len(self._words), 1)

    def about(self, tables: Sequence[PaperTable], tokens: int) -> str:
        """The title and the best passages that fit, in the paper's order and under its headings."""
        query = set(_words(" ".join([_ALWAYS_ASKED, *map(_wording, tables)])))
        chosen = []
        for index in sorted(range(len(self._passages)), key=lambda index: self._rank(index, tables, query)):
            if (size := estimate_tokens(self._passages[index].text)) <= tokens:
                chosen.append(index)
                tokens -= size
        parts = [f"# {self._title}"] if self._title else []
        for heading, passages in groupby((self._passages[i] for i in sorted(chosen)), lambda p: p.heading):
            parts += [f"## {heading}", *(passage.text for passage in passages)]
        return "\n\n".join(parts)

    def _rank(
        self, index: int, tables: Sequence[PaperTable], query: set[str]
    ) -> tuple[bool, bool, bool, float]:
        sentences = self._passages[index].sentences
        cites = any(table.number in sentence.tables for sentence in sentences for table in tables)
        first = sentences[0]
        return first.section is not None, not cites, first.is_about_others, -self._bm25(index, query)

    def _bm25(self, index: int, query: set[str]) -> float:
        words = self._words[index]
        damping = 1.2 * (0.25 + 0.75 * words.total() / (self._mean_length or 1))
        return math.fsum(
            math.log((len(self._words) + 1) / (self._spread[word] + 0.5))
            * words[word]
            / (words[word] + damping)
            for word in query & words.keys()
        )


def _passages(document: Document) -> Iterator[Passage]:
    for _, group in groupby(sentences_of(document), lambda sentence: sentence.paragraph):
        sentences = list(group)
        section = sentences[0].section
        heading = f"{section.number} {section.heading}".strip() if section else "Abstract"
        parts = math.ceil(sum(estimate_tokens(sentence.text) for sentence in sentences) / _PASSAGE_TOKENS)
        size = math.ceil(len(sentences) / max(parts, 1))
        yield from (Passage(heading, tuple(sentences[i : i + size])) for i in range(0, len(sentences), size))


def _wording(table: PaperTable) -> str:
    labels = (text for row in table.grid for text in row if re.search(r"[^\W\d]", text))
    return " ".join([table.caption, *labels])


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
