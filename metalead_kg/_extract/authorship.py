"""Whose a system is: the authors' or someone else's. One list serves all of a paper's tables."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal

from metalead_kg._extract.clues import read_clues
from metalead_kg._extract.lexicon import load_data
from metalead_kg._extract.paper import Paper
from metalead_kg._extract.phrases import PhraseIndex, key, plain, tokenize, words

Owner = Literal["authors", "others", "unknown"]

_YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"\bet\.? al\b|[A-Z][a-z][\w’'-]*,? ?[(\[]?{_YEAR}[)\];]|[A-Z][a-z]+ (?:and|&) [A-Z][a-z]+,? \(?{_YEAR}"
    rf"|\({_YEAR}\)|\[\d{{1,3}}(?:[,–-] ?\d+)*\]|\[[A-Z][A-Za-z+]{{1,5}}\d\d\]"
)
_CITATION_NEXT = re.compile(
    r"[\w-]{0,6}(?: (?:[a-z]+|\([A-Z]\w*\)))?[ ;,]*"
    rf"(?:[(\[;] ?(?:[a-z]+ )?[A-Z][^()]{{1,40}}{_YEAR}|\[\d{{1,3}}[\],–-])"
)
_BRACKETED_CITATION = re.compile(r"\s*(?:\([^()]*(?:19|20)\d\d[a-z]?\)|\[[\d,–\s-]+\])")
_MARKS = re.compile(r"[†‡§¶*∗⋆★♦♠♣◇♢]+|^\(?(?:\d{1,2}|[a-z])[.)] ?(?=\D)")
_OURS = re.compile(r"\bours?\b|\bthis (?:paper|work|study)\b|\bproposed\b", re.IGNORECASE)
_THEIRS = re.compile(
    r"\bbaselines?\b|\bprevious|\bprior\b|\bpublished|\bexisting\b|state.of.the.art|\bsota\b|\bconcurrent"
    r"|oracle|\blead\b|\bmajority|\bupper.?bound|\bvanilla\b"
    r"|\bre-?impl|\bour (?:impl|run|repl|repro)|\breproduc|\breplicat",
    re.IGNORECASE,
)
_NAME = r"(?P<name>[A-Z][\w+]*(?:-[\w+]+)*|[a-z]+-?[A-Z][\w-]*)"
_PROPOSE = r"\b(?:propos|introduc|present|develop)(?:e|es|ing|s)?"
_CALLED = r"\b(?:called|named|dubbed|termed|we call|(?:call|name|dub|term) (?:it|(?:the|this|our) \w+))"
_OUR = r"\b(?:[Oo]ur|proposed) (?:(?:proposed|new|best|full|final|model|method|approach|system),? ){0,2}"
_NAMING = [
    (3, re.compile(rf"{_CALLED} (?:as |the )?[“\"]?{_NAME}")),
    (3, re.compile(rf"\b(?:refer\w* to|denote)\b[^.]{{0,50}} as [“\"]?{_NAME}")),
    (3, re.compile(rf"{_PROPOSE} (?:the |a |an )?(?:new |novel )?{_NAME}")),
    (2, re.compile(rf"{_PROPOSE}\b[^.()]{{0,120}}?(?:\(|, |: |— ?){_NAME}(?:\)|,|\.| \()")),
    (1, re.compile(rf"{_OUR}\(?{_NAME}")),
]
_FIRST_PERSON = re.compile(r"\b(?:we|our|this (?:paper|work))\b", re.IGNORECASE)
_SIZE = re.compile(r"(?:base|large|small|big|tiny|huge|xl|\d[BM]|[\d\W_])+$", re.IGNORECASE)
_ENOUGH = 3


def bare_name(label: str) -> str:
    """A system's label without marks and row numbers, nor its citation unless that is all it has."""
    label = " ".join(_MARKS.sub(" ", label).split())
    label = " ".join(part for part in label.split(" ") if part not in ("•", "·"))
    name = _BRACKETED_CITATION.sub("", label).strip()
    if not name:
        return label.strip("()")
    return label if re.search(r"et al\.?$|^[A-Z]\w+ (?:and|&) [A-Z]\w+$", name) else name


@cache
def _well_known(kind: str) -> frozenset[str]:
    return frozenset(key(name) for name in load_data("systems.yaml")[kind])


class Authorship:
    def __init__(self, paper: Paper, labels: Iterable[str]) -> None:
        self._paper = paper
        self._text = "\n".join(sentence.text for sentence in paper.sentences)
        self._folded = self._text.casefold()
        labels = list(dict.fromkeys(map(plain, labels)))
        self._cited = {
            key(bare_name(label)) for label in labels if _CITATION.search(label) and not _OURS.search(label)
        }
        self._own: PhraseIndex[str] = PhraseIndex()
        self.names = [name for name, support in self._own_names(labels).items() if support >= _ENOUGH]
        for name in self.names:
            self._own.add(name, name)
        self.owner = cache(self._owner)
        self.headline_scores = set(re.findall(r"\d+\.\d+", paper.document.abstract))

    def has_own_name(self, label: str) -> bool:
        label = plain(label)
        tokens = tokenize(label)
        if any(any(self._own.starting_at(tokens, start)) for start in range(len(tokens))):
            return True
        # Subscripts and small capitals run into the name: BARTlarge.
        return any(len(key(name)) > 3 and key(label).startswith(key(name)) for name in self.names)

    def is_own_name(self, label: str) -> bool:
        """Whether it is the name and no more."""
        rest = re.sub(
            r"(?i)\b(?:ours?|proposed|full|final|model|method|approach|system|this (?:paper|work))\b",
            "",
            bare_name(label),
        )
        return bool(self._own.get(rest)) or (not key(rest) and bool(key(label)))

    def says(self, label: str) -> Owner:
        """What a label's words alone say."""
        theirs = _THEIRS.search(label)
        if _OURS.search(label):
            return "others" if theirs and "+" not in label else "authors"
        return "others" if theirs or _CITATION.search(label) else "unknown"

    def _owner(self, label: str) -> Owner:
        label = plain(label)
        said, is_cited = self.says(label), key(bare_name(label)) in self._cited
        if said == "authors":
            return said
        if self.has_own_name(label) and not is_cited:
            return "authors" if said == "unknown" or "+" in label else said
        return "others" if said == "others" or is_cited or self._is_known(label) else "unknown"

    def is_prior_work(self, label: str) -> bool:
        """Whether it is another's by a citation or by fame, and not just by the word "baseline"."""
        label = plain(label)
        return _CITATION.search(label) is not None or self._is_known(label)

    def is_size(self, text: str) -> bool:
        return re.fullmatch(r"\W*[SMBLH]?\W*", _SIZE.sub("", text)) is not None

    def starts_with_model(self, label: str) -> bool:
        parts = words(_SIZE.sub("", label))
        return any("".join(parts[:count]) in _well_known("models") for count in (1, 2, 3))

    def _is_known(self, label: str) -> bool:
        if self.is_plain_architecture(label):
            return False
        name = _SIZE.sub("", bare_name(label))
        if {key(name), key(bare_name(label))} & (_well_known("models") | self._cited):
            return True
        return self.is_cited(bare_name(label)) or self.is_cited(name)

    def is_plain_architecture(self, label: str) -> bool:
        """Whether it is an LSTM, a Transformer or the like, and no more."""
        return key(_SIZE.sub("", plain(bare_name(label)))) in _well_known("architectures")

    def is_cited(self, name: str) -> bool:
        """Whether the text follows the name with a citation. A name that is an ordinary word must keep its capital."""
        parts = re.findall(r"[^\W_]+", name)
        if not parts or name.islower() or len(name) > 60 or parts[0].casefold() not in self._folded:
            return False
        pattern = r"[\s-]?".join(parts)
        flags = re.NOFLAG if name.istitle() else re.IGNORECASE
        found = list(re.finditer(rf"(?<![\w-]){pattern}(?![\w-])", self._text, flags))
        cited = sum(_CITATION_NEXT.match(self._text, match.end()) is not None for match in found)
        return cited > 0 and 15 * cited >= len(found)

    def _own_names(self, labels: list[str]) -> Counter[str]:
        support: Counter[str] = Counter()
        document = self._paper.document
        for sentence in self._paper.sentences:
            if not sentence.is_about_others and _FIRST_PERSON.search(sentence.text):
                for weight, pattern in _NAMING:
                    for match in pattern.finditer(sentence.text):
                        support[match["name"]] += weight if _is_coined(match["name"]) else min(weight, 2)
        for name in dict.fromkeys(re.findall(r"[\w+-]+", plain(f"{document.title} {document.abstract}"))):
            if _is_coined(name):
                support[name] = max(support[name], 2) + (self._text.count(name) >= 8)
        for label in labels:
            name = re.split(r"[(:,]", bare_name(label))[0].strip()
            if (
                self.says(label) == "authors"
                and _is_coined(name)
                and not _OURS.search(name)
                and "+" not in name
            ):
                support[name] += _ENOUGH
        kept = Counter(
            {
                name: weight
                for name, weight in support.items()
                if weight >= _ENOUGH and self._can_be_own(name, labels)
            }
        )
        if title := re.match(r"(\S+(?: \S+)?) ?:", plain(document.title)):
            kept[title[1]] += _ENOUGH
        return kept

    def _can_be_own(self, name: str, labels: list[str]) -> bool:
        if (
            key(name) in _well_known("models") | _well_known("architectures") | self._cited
            or len(key(name)) < 2
        ):
            return False
        if not any(key(name) in key(label) for label in labels):
            return False
        clues = read_clues(name, self._paper.lexicon, "label")
        return bool(clues.rest) and not self.is_cited(name)


def _is_coined(name: str) -> bool:
    return sum(letter.isupper() for letter in name) > 1 or bool(re.search(r"[a-z][A-Z]|[A-Za-z]\d", name))
