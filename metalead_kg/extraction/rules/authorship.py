"""Whose a system is: the authors' or someone else's. One list serves all of a paper's tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from rapidfuzz.distance import Prefix

from metalead_kg.extraction.phrases import PhraseIndex, key, plain, words
from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.labels import Owner, bare_name, is_coined, without_size
from metalead_kg.extraction.rules.mentions import count_mentions, names_in
from metalead_kg.extraction.rules.paper import Paper

# What a mention of each kind adds to the belief that a name is the authors', and how many of them count.
_EVIDENCE = {
    "title's name": (6, 1),
    "named": (3, 1),
    "apposed": (2, 1),
    "title": (1.5, 1),
    "abstract": (1.5, 1),
    "ours": (1.25, 2),
    "proposal": (0.75, 1),
    "wins": (0.75, 2),
    "heading": (0.75, 1),
    "capitals": (0.15, 15),
    "cited": (-1, 2),
}
_ENOUGH = 4
_FOR_WANT_OF_BETTER = 2.75
_FAMILY_PREFIX = 6


class Authorship:
    def __init__(self, paper: Paper, tables: Sequence[Mapping[str, float]]) -> None:
        """Each table is given as its labels, with the share of its rivals that each beats."""
        self._paper = paper
        self._labels: dict[str, dict[str, float]] = defaultdict(dict)
        self._beside_ours: set[str] = set()
        written: dict[str, str] = {}
        for standings in tables:
            has_ours = any(map(labels.is_bare_claim, standings))
            for label, standing in standings.items():
                for name in names_in(label):
                    known = self._labels[key(name)]
                    known[plain(label)] = max(standing, known.get(plain(label), 0))
                    written.setdefault(key(name), name)
                    if has_ours:  # A table that has "Ours" has no need of a name for it.
                        self._beside_ours.add(key(name))
        self._mentions = count_mentions(paper, written.values())
        self._cited = {
            key(bare_name(label)) for table in tables for label in table if _is_credited(plain(label))
        }
        self._rerun = {name for table in tables for name in _claimed_twice(table)}
        self._plugged_into: dict[str, set[str]] = defaultdict(set)
        for base, addition in (pair for table in tables for pair in _helpful_additions(table)):
            self._plugged_into[addition].add(base)
        self.beliefs = {name: self._belief(name) for name in written.values()}
        self.names = [name for name, belief in self.beliefs.items() if belief >= _ENOUGH]
        if not (self.names or self._beside_ours):
            coined = (
                n for n, belief in self.beliefs.items() if belief >= _FOR_WANT_OF_BETTER and is_coined(n)
            )
            self.names = sorted(coined, key=self.beliefs.__getitem__)[-1:]
        self._own: PhraseIndex[str] = PhraseIndex()
        for name in self.names:
            self._own.add(name, name)
        self.owner = cache(self._owner)
        self.has_own_name = cache(self._has_own_name)
        self.headline_scores = set(re.findall(r"\d+\.\d+", paper.document.abstract))

    def is_own_name(self, label: str) -> bool:
        """Whether it is the name and no more."""
        rest = labels.without_claim(label)
        return bool(self._own.get(rest)) or (not key(rest) and bool(key(label)))

    def is_prior_work(self, label: str) -> bool:
        """Whether it is another's by a citation or by fame, and not just by the word "baseline"."""
        return labels.has_citation(plain(label)) or self._is_known(plain(label))

    def leaning(self, label: str) -> float:
        """From 0 to 1, how near any name in it comes to being taken for the authors'."""
        return min(1, max([0, *(self.beliefs.get(name, 0) / _ENOUGH for name in names_in(label))]))

    def _has_own_name(self, label: str) -> bool:
        label = plain(label)
        tokens = words(label)
        if any(any(self._own.starting_at(tokens, start)) for start in range(len(tokens))):
            return True
        # Subscripts and small capitals run into the name: BARTlarge.
        if any(len(key(name)) > 3 and key(label).startswith(key(name)) for name in self.names):
            return True
        stems = (
            label[: Prefix.similarity(label, name)]
            for name in self.names
            if name.isalpha() and is_coined(name)
        )
        return any(len(stem) >= _FAMILY_PREFIX and self._is_new(stem) for stem in stems)

    def _is_new(self, stem: str) -> bool:
        return is_coined(stem) and not (labels.is_plain_architecture(stem) or self._is_known(stem))

    def _owner(self, label: str) -> Owner:
        label = plain(label)
        said = labels.says(label)
        if said == "authors":
            return "others" if self._is_rebuilt(label) else said
        if self.has_own_name(label) and (said == "unknown" or "+" in label):
            return "authors"
        return "others" if said == "others" or self._is_known(label) else "unknown"

    def _is_rebuilt(self, label: str) -> bool:
        """Where the authors' system has a name, `Our BERT` and `LSTM (ours)` are their runs of another's."""
        name = labels.without_claim(label)
        if not self.names or self.has_own_name(label) or name.startswith("("):
            return False
        if key(name) in self._rerun:
            return True
        if labels.adds(label):
            return False
        return labels.starts_with_known_model(name) or labels.is_plain_architecture(name)

    def _is_known(self, label: str) -> bool:
        if labels.is_plain_architecture(label):
            return False
        keys = {key(bare_name(label)), key(without_size(bare_name(label)))} - {""}
        return labels.is_known_model(label) or any(k in self._cited or self._is_cited(k) for k in keys)

    def _is_cited(self, name_key: str) -> bool:
        """Whether the text follows the name with a citation."""
        mentions = self._mentions.get(name_key, Counter())
        return (
            mentions["cited"] > 0 and mentions["capitals"] > 0 and 15 * mentions["cited"] >= mentions["any"]
        )

    def _belief(self, name: str) -> float:
        mentions, rows = self._mentions.get(key(name), Counter()), self._labels[key(name)]
        claimed = [label for label in rows if labels.says(label) == "authors" and not labels.adds(label)]
        is_claimed = any(key(name) == key(without_size(labels.without_claim(label))) for label in claimed)
        if not (mentions or is_claimed) or labels.is_plain_architecture(name):
            return 0
        if not self._paper.read(name, "label").rest:
            return 0
        is_capitalised = 2 * mentions["capitals"] >= mentions["any"]
        is_in_prior_work = any(_is_credited(label) and "+" not in label for label in rows)
        return (
            sum(weight * min(mentions[kind], most) for kind, (weight, most) in _EVIDENCE.items())
            + is_claimed * (3 if any(key(label).startswith(key(name)) for label in claimed) else 1.5)
            + 3 * (len(self._plugged_into[key(name)]) > 1)
            + 3 * (max(rows.values()) - 0.7)
            + (0.5 * is_coined(name) if is_capitalised else -2.5)
            - 3 * mentions["rival"] / (mentions["any"] + 1)
            - 4 * (self._is_cited(key(name)) + labels.is_known_model(name))
            - 1.5 * labels.is_made_of_architectures(name)
            - 2 * (key(name) in self._beside_ours and not is_claimed)
            - 6 * is_in_prior_work
        )


def _claimed_twice(standings: Mapping[str, float]) -> set[str]:
    """The keys of the names that a table has both as `X` and as `X (ours)`."""
    claimed = {key(labels.without_claim(label)) for label in standings if labels.says(label) == "authors"}
    return claimed & {key(bare_name(label)) for label in standings if labels.says(label) != "authors"} - {""}


def _helpful_additions(standings: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """The keys of `A` and `B`, where an uncited `A + B` beats `A`. A method that helps any model is shown so."""
    bases = {key(bare_name(plain(label))): standing for label, standing in standings.items()}
    for label, standing in standings.items():
        base, _, addition = plain(label).rpartition("+")
        if key(base) and not labels.has_citation(label) and bases.get(key(base), 1) < standing:
            yield key(base), key(addition)


def _is_credited(label: str) -> bool:
    return labels.has_citation(label) and labels.says(label) == "others"
