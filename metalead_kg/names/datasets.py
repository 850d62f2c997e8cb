"""Reads a dataset's name as family, split and subset, also where nobody listed it."""

import re
from collections.abc import Callable
from functools import partial

from metalead_kg.model.things import Dataset, Named, Split
from metalead_kg.names.keys import (
    dataset_key,
    is_language_or_version,
    name_key,
    slug_of_key,
    split_bracket,
    without_acronym,
)
from metalead_kg.names.vocabulary import Term, find_term, short_for

_SPLIT_WORD = r"(?:dev(?:elopment|el)?|val(?:id(?:ation)?)?|test(?:ing)?|train(?:ing)?)"
_SET = r"(?:[ _-]?(?:sets?|split|data(?:set)?|portion))?"
_SPLIT = re.compile(rf"(?<![^\W\d_])(?P<word>{_SPLIT_WORD}){_SET}(?![^\W\d_])", re.IGNORECASE)
_LETTERED_SPLIT = re.compile(r"(?<=[ _(-])(test|dev)([ab])\b", re.IGNORECASE)
_YEARS = re.compile(
    r"(?P<stem>.*\D)(?P<years>\d\d(?:\d\d)?(?: ?(?:\+|&|and) ?\d\d(?:\d\d)?)+)(?P<rest>(?: \D.*)?)"
)
_SPLIT_FIRST = re.compile(rf"(?:the )?({_SPLIT_WORD}{_SET}) (?:of|from) (.+)", re.IGNORECASE)
_TRAIN_AND_DEV = re.compile(
    r"(?<![^\W\d_])train(?:ing)? ?(?:\+|&|and|-|/)? ?(?:dev|val(?:id(?:ation)?)?)(?![^\W\d_])", re.IGNORECASE
)
# Endings that can only narrow or vary a dataset. Any other ending may name a new one, as in ImageNet-C.
_TEST_SUBSET = re.compile(
    r"[ _-](IV|OOV|OO[TEB]V|(?:mis)?matched|(?:un)?seen|(?:un)?answerable|(?:\S+ )?subset|mini-?(?:val|test)|"
    r"h[eo]ld[ -]?out(?: set)?|evaluation set|(?<!-)eval\d+)$",
    re.IGNORECASE,
)
_TRAIN_SUBSET = re.compile(
    r"[ (]((?:\d[\d.,]* ?(?:%|[km]? ?(?:examples|samples|sentences|pairs|labels|shots?|hours?)|-shot|h|hrs?))|"
    r"(?:with|without|w/|w/o) [^()]+|few-shot|low-resource)\)?$",
    re.IGNORECASE,
)
_TRAIN_AND_DEV_SUBSET = re.compile(r" train\+dev.*")
_TOGETHER = re.compile(r"(?: \+ |(?<=[\w)])\+ ?(?=\w)| & |,? and |[,;] )(?![^()]*\))", re.IGNORECASE)
_EDGES = " -–—_:,;/"


class DatasetReader:
    def __init__(self, alias: Callable[[str], tuple[str, bool]]) -> None:
        """`alias` gives the name that the user put in a spelling's place, and whether the user chose it."""
        self._alias = alias

    def read(self, name: str) -> Dataset:
        name, chosen = self._alias(name)
        whole = self._single(name)
        is_one = not whole.subset or whole.subset.listed or not _TOGETHER.search(whole.subset.label)
        if chosen or (whole.family and whole.family.listed and is_one):
            return self._together(name) or whole if chosen and " + " in name else whole
        return self._together(name) or whole

    def _together(self, name: str) -> Dataset | None:
        if several := _YEARS.fullmatch(name):  # VOC 07+12
            name = " + ".join(
                several["stem"] + year + several["rest"] for year in re.findall(r"\d+", several["years"])
            )
        pieces = [piece.strip() for piece in _TOGETHER.split(_TRAIN_AND_DEV.sub("trainval", name))]
        if len(pieces) < 2 or not all(pieces) or any(_only_qualifies(piece) for piece in pieces):
            return None
        return together([self._single(self._alias(piece)[0]) for piece in pieces])

    def _single(self, name: str) -> Dataset:
        if listed := self._listed(name):
            return listed
        name = _LETTERED_SPLIT.sub(r"\1 \2", name)
        if match := _SPLIT_FIRST.fullmatch(name):
            name = f"{match[2]} {match[1]}"
        if (match := _TRAIN_AND_DEV.search(name)) and (before := _trim(name[: match.start()])):
            return self._qualified(before, "train", _trim(f"train+dev {_trim(name[match.end() :])}"))
        for match in _SPLIT.finditer(name):
            before, after = _trim(name[: match.start()]), _trim(name[match.end() :])
            if before:
                return self._with_split(before, _split_of(match["word"]), after)
        return self._without_split(name)

    def _with_split(self, before: str, split: Split, after: str) -> Dataset:
        if after and (is_language_or_version(after) or self._listed(f"{before} {after}")):
            joined = self._without_split(f"{before} {after}")
            # "CoNLL-2003 dev German" names a family, but "WMT'14 EN-DE test 2013" a subset.
            if not after[0].isdigit() or (joined.family and joined.family.listed):
                return joined._replace(split=split)
        return self._qualified(before, split, after)

    def _without_split(self, name: str) -> Dataset:
        if listed := self._listed(name):
            return listed
        name = without_acronym(self._alias(name)[0])
        endings: tuple[tuple[re.Pattern[str], Split], ...] = (
            (_TRAIN_SUBSET, "train"),
            (_TEST_SUBSET, "test"),
        )
        for pattern, split in endings:
            if (match := pattern.search(name)) and (before := _trim(name[: match.start()])):
                return self._qualified(before, split, match[1])
        if (halves := split_bracket(name)) and not is_language_or_version(halves[1]):
            return self._qualified(halves[0], "test", halves[1])
        return self._listed(name) or Dataset(
            Named(slug_of_key(dataset_key(name)), name, self._alias(name)[1])
        )

    def _qualified(self, name: str, split: Split, subset: str) -> Dataset:
        base = self._without_split(name)
        term = find_term("dataset", base.family.label) if base.family else None
        label = _trim(f"{_subset_label(base)} {subset}")
        if term and label and (part := _listed_part(label, term)):
            return part._replace(split=split)
        return Dataset(base.family, split, _subset(label) if label else None)

    def _listed(self, name: str) -> Dataset | None:
        name = self._alias(name)[0]
        if term := find_term("dataset", name):
            return Dataset(term.named)
        for gap in reversed([*re.finditer(r"[ _(-]+", name)][-3:]):
            stem, ending = self._alias(name[: gap.start()])[0], _trim(name[gap.start() :])
            # A listed part bears out a short form, as in "NTU X-Sub".
            for term in filter(None, (find_term("dataset", stem), *short_for("dataset", stem))):
                if part := _listed_part(ending, term):
                    return part
        return None


def together(parts: list[Dataset]) -> Dataset:
    distinct = sorted({part.id: part for part in parts}.items())
    return distinct[0][1] if len(distinct) == 1 else Dataset(None, parts=tuple(part for _, part in distinct))


def as_training_data(dataset: Dataset) -> Dataset:
    """Files repeat the test set's name under train, so only what can describe training data is kept."""
    if dataset.parts:
        return together([as_training_data(part) for part in dataset.parts])
    if dataset.domain:
        return dataset._replace(split="test")
    if dataset.subset and (
        dataset.split == "train" or (dataset.split == "test" and not dataset.subset.listed)
    ):
        return dataset
    return Dataset(dataset.family)


def _subset(label: str) -> Named:
    known = any(
        pattern.fullmatch(f" {label}") for pattern in (_TEST_SUBSET, _TRAIN_SUBSET, _TRAIN_AND_DEV_SUBSET)
    )
    return Named(slug_of_key(name_key(label)), label, listed=known)


def _listed_part(label: str, term: Term) -> Dataset | None:
    """A subset or a domain of a benchmark, or a benchmark of a suite: "GLUE (CoLA)" is CoLA."""
    key = name_key(label)
    for listed, spellings in (term.subsets | term.domains).items():
        if key in map(name_key, (listed, *spellings)):
            subset = Named(slug_of_key(name_key(listed)), listed, listed=True)
            return Dataset(term.named, "test", subset, (), term.standard_subsets, listed in term.domains)
    for member in map(partial(find_term, "dataset"), term.members):
        if member and member in (find_term("dataset", label), *short_for("dataset", label)):
            return Dataset(member.named)
        if member and key.startswith(start := name_key(member.label)) and key != start:
            return _listed_part(key.removeprefix(start), member)
    return None


def _subset_label(dataset: Dataset) -> str:
    return dataset.subset.label if dataset.subset else ""


def take_split(text: str) -> tuple[str, Split | None]:
    """("perplexity", "dev") for "Validation perplexity"."""
    match = _SPLIT.search(text)
    if not match:
        return text, None
    before = re.sub(r"\bon( the)? $", "", text[: match.start()])
    rest = re.sub(r"[(\[]\s*[)\]]", "", f"{before.rstrip(_EDGES)} {text[match.end() :].lstrip(_EDGES)}")
    return " ".join(rest.split()).replace("( ", "(").replace(" )", ")"), _split_of(match["word"])


def _split_of(word: str) -> Split:
    word = word.casefold()
    return "train" if word.startswith("train") else "test" if word.startswith("test") else "dev"


def _only_qualifies(piece: str) -> bool:
    return is_language_or_version(piece) or bool(_SPLIT.match(piece) or _TRAIN_SUBSET.match(f" {piece}"))


def _trim(text: str) -> str:
    """Drops the separators and the half brackets that cutting a name leaves behind."""
    text = text.strip(_EDGES).rstrip("([").lstrip(")]").strip(_EDGES)
    if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        text = text[1:-1]
    if text.count("(") > text.count(")"):
        text += ")"
    elif text.count("(") < text.count(")"):
        text = text.removesuffix(")")
    return text.strip(_EDGES)
