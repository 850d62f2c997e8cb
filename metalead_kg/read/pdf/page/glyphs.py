"""Turns the glyphs that typesetters use into the characters that they stand for."""

import re
import unicodedata
from functools import cache

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2212\u2010\u2011\u00ad", "-"),
        **dict.fromkeys("\u00a0\u2002\u2003\u2009\u200a\u202f\t", " "),
        **dict.fromkeys("\u200b\ufeff", ""),
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)},
        # Fonts with no Unicode map give TeX's T1 codes for ligatures and dashes.
        "\x1b": "ff",
        "\x1c": "fi",
        "\x1d": "fl",
        "\x1e": "ffi",
        "\x1f": "ffl",
        "\x15": "–",
        "\x16": "—",
        # Word's Symbol font gives private-use codes.
        "\uf0b1": "±",
        "\uf02d": "-",
        "\uf02b": "+",
        "\uf02a": "*",
        "\uf0b4": "×",
        "∗": "*",
    }
)
# Symbol fonts often have no Unicode map, and give the code of a glyph in the font.
_SYMBOLS = (
    (re.compile("dingbats", re.I), str.maketrans("\x13\x14\x17\x183478", "✓✓✗✗✓✓✗✗")),
    (re.compile("bbding", re.I), str.maketrans('!"#$%', "✓✓✗✗✗")),
    (re.compile("msam", re.I), str.maketrans("X", "✓")),
)
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚¸˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b", strict=True)
)
_LOOSE_ACCENT = re.compile(r"([cCsS]) ?(¸)|([´`¨ˆ˜ˇ˘˚¸˝]) ?([A-Za-zı])")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|cmbx|cmb10|cmmib|sfbx|ssbx|TB$|TBI$|[.-]BI?$", re.I)


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = _LOOSE_ACCENT.sub(_accented, text.translate(_PLAIN))
    return _UNPRINTABLE.sub("\ufffd", text)


def _accented(match: re.Match[str]) -> str:
    letter, accent = match[1] or match[4], match[2] or match[3]
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])


@cache
def symbols_of(font: str) -> dict[int, int] | None:
    """The ticks and crosses that a font's codes stand for."""
    return next((symbols for name, symbols in _SYMBOLS if name.search(font)), None)


@cache
def space_of(font: str, flags: int) -> float:
    """About the widest that the font's space is, in ems."""
    if flags & 8 or re.search(r"mon[oL]|cmtt|sftt|courier", font, re.I):
        return 0.6
    if re.match(r"(\w{6}\+)?(CM|SF[A-Z]{2}\d|LM)", font):
        return 0.43 if is_bold(font, flags) else 0.38
    return 0.29


@cache
def is_bold(font: str, flags: int) -> bool:
    return bool(flags & 16 or _BOLD_FONT.search(font))
