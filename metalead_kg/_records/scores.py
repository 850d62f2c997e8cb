"""Reads a score as papers and extractors print it."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from metalead_kg._text import shorten, tidy
from metalead_kg.errors import InputError

MAX_LENGTH = 300
# Oxigraph computes with 18 decimal places, and beyond that gives no answer instead of an error.
_SMALLEST_STEP = Decimal("1e-18")
_MAX_WHOLE_DIGITS = 10

_PLAIN = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]{1,18})?")
_NUMBER = r"(?:[0-9]+(?:[.,][0-9]+)*\.?|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
_PLUS_MINUS = r"(?:±|\+\s?/\s?-|\+-|\\pm)"
_SCORE = re.compile(
    rf"""[*†‡§¶♦◊]*\s?(?P<sign>[-+]?)\s?(?P<value>{_NUMBER})\s?(?:%|percent|points?|pts?)?[*†‡§¶♦◊]*
    (?:\s?[(\[]?\s?{_PLUS_MINUS}\s?(?P<spread>{_NUMBER})\s?%?\s?[)\]]?)?
    (?:\s?(?:\([^()]*\)|\[[^\[\]]*\]))*
    [\s*†‡§¶♦◊+↑↓]*""",
    re.VERBOSE | re.IGNORECASE,
)
_MISSING = re.compile(
    r"[-?*.\s]*|n/?a|nan|null|none|nil|unknown|not (reported|available|given)", re.IGNORECASE
)
_MARKUP = re.compile(r"\\(?:textbf|mathbf|bf|underline)|[${}]|\\(?=%)|</?(?:b|strong|u)>")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))


class Score(NamedTuple):
    value: Decimal
    uncertainty: Decimal | None = None


@lru_cache(maxsize=65536)
def parse_score(printed: str) -> Score:
    """The value of "91.62 (± 0.33)", "98.99%", "−0.12" and the like; InputError says why there is none."""
    if _PLAIN.fullmatch(printed):
        return Score(Decimal(printed))
    if len(printed) > MAX_LENGTH:
        raise InputError(f"the score is a text of over {MAX_LENGTH} characters")
    # Footnote digits go first: Unicode normalisation would turn "91.2¹" into 91.21.
    unmarked = printed if "10⁻" in printed else _SUPERSCRIPTS.sub("*", printed)
    text = tidy(_MARKUP.sub("", unicodedata.normalize("NFKC", unmarked)).translate(_DASHES))
    if _MISSING.fullmatch(text):
        raise InputError(f"the score is missing ('{tidy(printed)}')" if text else "the score is missing")
    match = _SCORE.fullmatch(text)
    if not match:
        raise InputError(f"the score '{shorten(tidy(printed))}' {_why_unreadable(text)}")
    value = _decimal(match["value"])
    spread = _decimal(match["spread"]) if match["spread"] else None
    return Score(-value if match["sign"] == "-" else value, spread)


def _why_unreadable(text: str) -> str:
    if re.fullmatch(rf"~?{_NUMBER} ?[kmbg]\W*", text, re.IGNORECASE):
        return "is a size, not a score"
    if re.match(r"[<>≤≥~≈]", text):
        return "is a bound or an estimate, not a value"
    if len(re.findall(r"[0-9]+(?:[.,][0-9]+)*", text)) > 1:
        return "holds several numbers; give one record for each"
    return "is not a number"


def _decimal(text: str) -> Decimal:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        both = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise InputError(f"the score '{text}' could be {both}; write one of them")
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+,[0-9]+", text):
        text = text.replace(".", "")
    text = text.replace(",", ".").removesuffix(".")
    if text.count(".") > 1:
        raise InputError(f"the score '{shorten(text)}' is not a number")
    value = Decimal(text)
    if value and value.adjusted() >= _MAX_WHOLE_DIGITS:
        raise InputError(f"the score '{shorten(text)}' has over {_MAX_WHOLE_DIGITS} digits before the point")
    rounded = value.quantize(_SMALLEST_STEP) if value else Decimal(0)
    if value and not rounded:
        raise InputError(f"the score '{shorten(text)}' is too close to 0 to be stored")
    return value if value and value == rounded else rounded
