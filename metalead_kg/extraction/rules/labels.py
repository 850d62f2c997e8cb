"""What the label of a system says by its own words, whatever the paper."""

import re
from functools import cache, lru_cache
from typing import Literal

from metalead_kg.extraction.phrases import key, plain, words
from metalead_kg.extraction.rules.lexicon import load_data

Owner = Literal["authors", "others", "unknown"]

YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"\bet\.? ?al\b|[A-Z][a-z][\w’'-]*,? ?[(\[]?{YEAR}[)\];]|[A-Z][a-z]+ (?:and|&) [A-Z][a-z]+,? \(?{YEAR}"
    rf"|[(\[]{YEAR}[)\]]|\[\d{{1,3}}(?:[,–-] ?\d+)*\]|\[[A-Z][A-Za-z+]{{1,5}}\d\d\]"
    rf"|^[A-Z][a-z]+,? {YEAR}$|\([A-Z][a-z]+ (?:and|&) [A-Z][a-z]+\)|[A-Za-z] ?[’']\d\d\b"
)
_BRACKETED_CITATION = re.compile(rf"\s*(?:[(\[][^()\[\]]*{YEAR}[)\]]|\[[\d,–\s-]+\])")
_ENDS_IN_AUTHORS = re.compile(r"et al\.?,?$|^[A-Z]\w+ (?:and|&) [A-Z]\w+$")
_MARKS = re.compile(r"[†‡§¶*∗⋆★♦♠♣◇♢•·]+|^\(?(?:\d{1,2}|[a-z])[.)] ?(?=\D)")
_OURS = re.compile(r"\bours?\b|\bthis (?:paper|work|study)\b|\bproposed\b", re.IGNORECASE)
_THEIRS = re.compile(
    r"\bbaselines?\b|\bprevious|\bprev\.|\bprior\b|\bpublished|\bexisting\b|state.of.the.art|\bsota\b"
    r"|\bconcurrent|leaderboard s|\bbest (?:system|reported)|\bother (?:work|model|method|system)|\brelated work"
    r"|oracle|\blead\b|\bmajority|most freq|\bupper.?bound|\bvanilla\b"
    r"|\bre-?impl|\bour (?:impl|run|repl|repro)|\breproduc|\breplicat|\brerun",
    re.IGNORECASE,
)
_SIZE = re.compile(
    r"(?:(?i:base|large|small|medium|big|tiny|huge|x+l)|(?<=[\d-])[TSBMLH]|[\d\W_])+$",
)
_CONTINUES = re.compile(r"\s*\(?(?:[-+–−—↪⊢└]|w/|w\.|(?:with|without|no|minus|plus)\b)", re.IGNORECASE)
_REMOVES = re.compile(
    r"w/o|\bw\.o\b|\b(?:without|wo|no|only|minus|ablat\w+|remov\w+|replac\w+)\b"
    r"|(?:^|\()[-–−] ?[A-Za-z]|\s[-–−][A-Za-z]",
    re.IGNORECASE,
)
_ADDS = re.compile(r"[+=]|\bw/|\b(?:with|ensemble)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:full|final|model|method|approach|system|network)s?\b", re.IGNORECASE)


@lru_cache(maxsize=1024)
def bare_name(label: str) -> str:
    """A system's label without marks and row numbers, nor its citation unless that is all it has."""
    label = " ".join(_MARKS.sub(" ", label).split())
    name = _BRACKETED_CITATION.sub("", label).strip()
    if not name:
        return label.strip("()")
    return label if _ENDS_IN_AUTHORS.search(name) else name


def without_claim(label: str) -> str:
    """`X` for `X (ours)` and for `our full X model`."""
    return " ".join(_FILLER.sub(" ", _OURS.sub(" ", plain(bare_name(label)))).replace("( )", " ").split())


def without_size(name: str) -> str:
    return _SIZE.sub("", name)


@lru_cache(maxsize=1024)
def says(label: str) -> Owner:
    theirs = _THEIRS.search(label)
    if _OURS.search(label):
        return "others" if theirs and not _ADDS.search(label) else "authors"
    return "others" if theirs or has_citation(label) else "unknown"


def is_bare_claim(label: str) -> bool:
    """`Ours`, `Our model`, `This work`."""
    return says(label) == "authors" and not key(without_claim(label))


def has_citation(label: str) -> bool:
    return _CITATION.search(label) is not None


def continues(label: str) -> bool:
    """Whether it goes on from the row above, as `+ CRF` does."""
    return _CONTINUES.match(label) is not None


def removes(label: str) -> bool:
    return _REMOVES.search(label) is not None


def adds(label: str) -> bool:
    return _ADDS.search(label) is not None


def is_ensemble(label: str) -> bool:
    return re.search(r"\bens(?:embl\w+)?\b", label, re.IGNORECASE) is not None


def is_coined(name: str) -> bool:
    return re.search(r"[A-Za-z][A-Z]|[A-Za-z]\d", name) is not None


def is_known_model(label: str) -> bool:
    name = plain(bare_name(label))
    return not {key(name), key(without_size(name))}.isdisjoint(_well_known("models"))


def starts_with_known_model(label: str) -> bool:
    parts = words(without_size(re.split(r"[(+]", label)[0]))
    return any("".join(parts[:count]) in _well_known("models") for count in (1, 2, 3))


def is_plain_architecture(label: str) -> bool:
    """Whether it is an LSTM, a Transformer or the like, and no more."""
    name = re.sub(r"^(?:\d+.layers? )?(?:Bi-?|B(?=[A-Z]{3}))?", "", plain(bare_name(label)))
    return key(without_size(name)) in _well_known("architectures")


def is_made_of_architectures(name: str) -> bool:
    """As `BiLSTM-CNN-CRF` is, which many have built."""
    return all(map(is_plain_architecture, re.split(r"(?<!Bi)[-+ ]+", name)))


@cache
def _well_known(kind: str) -> frozenset[str]:
    return frozenset(key(name) for name in load_data("systems.yaml")[kind])
