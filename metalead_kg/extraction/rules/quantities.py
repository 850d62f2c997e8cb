"""The words that mark a number as something other than a score."""

import re

from metalead_kg.extraction.phrases import words
from metalead_kg.extraction.rules.clues import Clues

COST, SPEED, DIFFERENCE = "a size or a cost", "a time or a speed", "a difference"
SPREAD, COUNT, SETTING = "a spread or a test of significance", "a count or a statistic", "a setting"


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{'|'.join(patterns)})(?![^\W\d_])", re.IGNORECASE)


_SIGNS = {
    DIFFERENCE: re.compile(r"[Δ∆△]|δ(?! ?[<\d])"),
    COUNT: re.compile(r"#|\|\w+\||\bNo\."),
    COST: re.compile(r"\((?:[MKGB]|[MG]B)\b"),
    SPEED: re.compile(r"\((?:h|s|min)\)|(?:^|\n)h$"),
}
_WORDS = {
    COST: any_of(
        r"\w*params?|(?<!/)para|parameters?|size|[gmt]?flops?|[gm]?macs?|m?adds|memory|mem|[gm]b|cost|[gt]pus?"
    ),
    SPEED: any_of(
        r"time|runtime|speed\w*|latency|throughput|fps|[wt]ps|rtf|\w+ ?/ ?s(?:ec)?",
        "secs?|seconds|ms|hours?|hrs?|days?|minutes",
    ),
    DIFFERENCE: any_of(
        r"delta|diff|difference|gains?|improv\w*|impr|imp|reduction|drop|gap|relative|rel",
        "change|increase|decrease",
    ),
    SPREAD: any_of(r"std\w*|(?<!-)sd|s\.d|stdev|deviation|variance|var|p-value|σ|ci"),
    COUNT: any_of(
        r"number|num|count|length|len|vocab\w*|tokens|sentences|docs?|documents|examples|samples|instances",
        r"classes|freq\w*|novel|coverage|density|compression|proportion|support|year|index",
    ),
    SETTING: any_of(
        r"layers|depth|width|dim\w*|hidden|heads|epochs?|steps|iter\w*|updates|lr|learning|batch|bsz",
        "p?dropout|pdrop|beam|kernel|resolution|stride|window|threshold|weight|ratio|seed",
    ),
}
_WITH_SPREAD = re.compile(r"± ?[\w.]*|(?<=\S) ?\((?:std|sd)[\w. ]*\)", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?:(?:avg|ave|average|mean|macro|score|overall|all|total|(?:super)?glue|test|dev) ?)+"
)


def other_quantity(clues: Clues) -> str | None:
    """What a label stands for, if that isn't a score."""
    rest = "" if _WITH_SPREAD.search(clues.text) else clues.rest
    by_sign = (kind for kind, pattern in _SIGNS.items() if pattern.search(clues.text))
    by_word = (kind for kind, pattern in _WORDS.items() if rest and pattern.search(rest))
    return next(by_sign, None) or next(by_word, None)


def is_summary(clues: Clues) -> bool:
    """Whether a label among datasets heads their mean: `Avg.`, `Score`, `GLUE`."""
    return _SUMMARY.fullmatch(" ".join(words(clues.text))) is not None
