"""Reads a score as papers and extractors print it."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.names.folding import listed_metric

MAX_LENGTH = 300
# Oxigraph computes with 18 decimal places, and beyond that gives no answer instead of an error.
_SMALLEST_STEP = Decimal("1e-18")
_MAX_WHOLE_DIGITS = 10

_PLAIN = re.compile(r"(?=.{1,15}$)-?[0-9]{1,9}(?:\.[0-9]+)?")  # too short to hold a double's noise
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
_TIMES = r"(?:[x×✕*·⋅]|\\times|\\cdot)"
_RAISED = re.compile(r"(?:(?<=[x×✕*·⋅]10)|(?<=[x×✕*·⋅] 10)|(?<=10)(?=⁻))[⁻⁺]?[⁰¹²³⁴-⁹]+")
_TEN_TO_THE = r"(?:10(?:\s?\^\s?|\*\*|(?=-))|1e)(?P<power>[-+]?[0-9]{1,3})(?![0-9]|[.,][0-9])"
_POWER = re.compile(
    rf"(?<=[0-9)%])\s?(?P<bracket>[(\[]\s?)?{_TIMES}\s?{_TEN_TO_THE}(?(bracket)\s?[)\]])", re.IGNORECASE
)
_PAIR = re.compile(rf"(\()?([-+]?{_NUMBER})\s?{_PLUS_MINUS}\s?({_NUMBER})(?(1)\))")
_BARE_POWER = re.compile(r"[(\[](?:in )?10\s?\^\s?[-+]?[0-9]+[)\]]")
_NOISE = re.compile(r"[0-9]{0,9}?(?:0{8,}|9{8,})")
_DOUBLE_DIGITS = 15
_SIGN = re.compile(r"[\s*†‡§¶♦◊]*([-+])")
_MAY_BE_NEGATIVE = re.compile(
    r"correlation|pearson|spearman|kendall|matthews|kappa|rand index|silhouette|likelihood|loss|energy|"
    r"bertscore|bleurt|comet|normali[sz]ed score|\b(?:ARI|MCC|s?A?MOTS?A|NLL|KID|R ?[2²]|R-squared|[SP]LCC|SRO?CC)\b",
    re.IGNORECASE,
)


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
    unmarked = _SUPERSCRIPTS.sub("*", _RAISED.sub(_as_exponent, printed))
    text = tidy(_MARKUP.sub("", unicodedata.normalize("NFKC", unmarked)).translate(_DASHES))
    if _MISSING.fullmatch(text):
        raise InputError(f"the score is missing ('{tidy(printed)}')" if text else "the score is missing")
    match = _SCORE.fullmatch(text := _with_e_notation(text))
    if not match:
        raise InputError(f"the score '{shorten(tidy(printed))}' {_why_unreadable(text)}")
    value = _decimal(match["value"])
    spread = _decimal(match["spread"]) if match["spread"] else None
    return Score(-value if match["sign"] == "-" else value, spread)


def written_sign(printed: str) -> str:
    """The "+" or "-" that a score is printed with, or nothing."""
    if printed[:1].isdigit():
        return ""
    sign = _SIGN.match(_MARKUP.sub("", unicodedata.normalize("NFKC", printed)).translate(_DASHES))
    return sign[1] if sign else ""


def is_difference(sign: str, metric: str, signs: Collection[str]) -> bool:
    """Whether a score with this sign is a change from another one. `signs` are those of its column."""
    if not sign:
        return False
    term = listed_metric(metric)
    if term and (term.percentage or term.direction == "lower") and not _MAY_BE_NEGATIVE.search(term.label):
        return True
    # Rewards of -3 and +5 are scores, but nobody writes 7 beside +5 for the same kind of number.
    return "+" in signs and "" in signs


def _as_exponent(raised: re.Match[str]) -> str:
    return "^" + unicodedata.normalize("NFKC", raised[0])


def _with_e_notation(text: str) -> str:
    """Turns 3.4×10^-4, 3.4 (×10^-4) and (3.4 ± 0.2)×10^-4 into what `_SCORE` reads."""
    written, text = text, re.sub(r"^(-?)(?=10\s?\^)", r"\g<1>1×", text)
    power = _POWER.search(text)
    pair = _PAIR.fullmatch(text[: power.start()]) if power else None
    if power and pair and (pair[1] or power["bracket"]):
        return f"{pair[2]}e{power['power']} ± {pair[3]}e{power['power']}{text[power.end() :]}"
    converted = _POWER.sub(r"e\g<power>", text)
    if (pair and "e" not in pair[2]) or _BARE_POWER.search(converted):
        raise InputError(f"the score '{shorten(written)}' doesn't say what its power of ten multiplies")
    return converted


def _without_noise(value: Decimal) -> Decimal:
    """77.28999999999999 is 77.29 after a sum in binary floating point."""
    digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
    run = _NOISE.match(digits) if len(digits) >= _DOUBLE_DIGITS else None
    # A subtraction spoils the last few digits, but a run that ends sooner is the number's own.
    if not run or run.end() < _DOUBLE_DIGITS - 3:
        return value
    return Decimal(f"{value.normalize(Context(prec=run.end() - 1)):f}")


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
    value = _without_noise(Decimal(text))
    if value and value.adjusted() >= _MAX_WHOLE_DIGITS:
        raise InputError(f"the score '{shorten(text)}' has over {_MAX_WHOLE_DIGITS} digits before the point")
    rounded = value.quantize(_SMALLEST_STEP) if value else Decimal(0)
    if value and not rounded:
        raise InputError(f"the score '{shorten(text)}' is too close to 0 to be stored")
    return value if value and value == rounded else rounded
