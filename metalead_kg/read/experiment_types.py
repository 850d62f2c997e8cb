"""The spellings of an experiment type."""

import re
from functools import lru_cache

from metalead_kg.model.records import ExperimentType

_TYPES: dict[ExperimentType, re.Pattern[str]] = {
    "baseline": re.compile(r"b|baselines?(method|model|system|result)?|(prior|previous)work|comparison"),
    "proposed": re.compile(r"p|proposed(method|model|system|approach|result)?|ours?(method|model)?|main"),
    "variation": re.compile(
        r"v|(proposed)?(method|model)?(variations?|varations?|variants?|ablations?)(study)?"
        r"(of)?(the)?(proposed)?(method|model|system|approach)?"
    ),
}
_OFTEN_MISTYPED: dict[str, ExperimentType] = {
    "baseline": "baseline",
    "proposed": "proposed",
    "proposedmethod": "proposed",
    "variation": "variation",
    "variationofproposedmethod": "variation",
}


@lru_cache(maxsize=256)
def type_spelt(letters: str) -> ExperimentType | None:
    """`letters` are in lower case, without spaces or punctuation. One slip of the keys is forgiven."""
    for kind, pattern in _TYPES.items():
        if pattern.fullmatch(letters):
            return kind
    from rapidfuzz.distance import OSA

    return next((kind for word, kind in _OFTEN_MISTYPED.items() if OSA.distance(word, letters) == 1), None)
