"""LaTeX that pdflatex compiles with no package and in any font encoding, whatever the text holds."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from metalead_kg.model.text import tidy
from metalead_kg.show.terminal import NARROWEST_COLUMN, column_widths, widest_text

ROWS_A_PAGE = 36
LINE_CHARACTERS = 78  # of \footnotesize text, across a page of the article class
_SIZES = (("footnotesize", LINE_CHARACTERS), ("scriptsize", 88), ("tiny", 104))
_GAP = 2


def _pairs(text: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in text.split()}


_TEXT = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the \\ that ends a row, a bracket or a star would be read as its option.
    **_pairs(r"[{[} *{*} `\`{} –-- —--- ‐- ‑- ‒-- ‘` ’' “`` ”'' „,, ʼ' ´' ⁄/ ∕/ •\textbullet{}"),
    **{
        character: f"\\{name}{{}}"
        for character, name in _pairs(
            r"\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar …dots ßss æae ÆAE"
            " œoe ŒOE øo ØO łl ŁL ıi †dag ‡ddag §S ¶P £pounds ©copyright ®textregistered ™texttrademark"
            " €texteuro ¿textquestiondown ¡textexclamdown"
        ).items()
    },
    **_pairs("đd ĐD ðd ÐD þth ÞTh ħh «`` »''"),
}
_MATHS = {
    **_pairs(r"−- °^\circ ′' ″'' ο{o} ≲\leq ≳\geq"),
    **{
        character: f"\\{name}"
        for character, name in _pairs(
            "±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ⋆star ★star ☆star ∘circ ◦circ ○circ ●bullet ∙bullet ⊕oplus"
            " ⊗otimes ⊙odot ≥geq ⩾geq ≤leq ⩽leq ≠neq ≈approx ∼sim ≃simeq ≡equiv ≪ll ≫gg ∝propto ∞infty ∈in ∉notin"
            " ⊂subset ⊆subseteq ∪cup ∩cap ∧wedge ∨vee ¬neg ∅emptyset ∀forall ∃exists ∂partial ∇nabla ∑Sigma ∏Pi"
            " ∆Delta √surd ✓surd ✔surd ✗times ✘times ℓell ∥parallel ⊥perp ⊤top →rightarrow ⟶rightarrow ←leftarrow"
            " ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ↑uparrow ↓downarrow ⇑Uparrow ⇓Downarrow ↗nearrow ↘searrow"
            " ♦diamondsuit ♢diamondsuit ◆diamondsuit ◇diamondsuit ◊diamondsuit ⋄diamond ♣clubsuit ♠spadesuit"
            " ♥heartsuit ♡heartsuit △triangle ▲triangle ▽bigtriangledown ▼bigtriangledown ♯sharp ♭flat ♮natural"
            " ⟨langle ⟩rangle αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota"
            " κkappa λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega"
            " ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
        ).items()
    },
}
_GREEK_AS_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)  # fmt: skip
_SHIFTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


class Latex(str):
    """Text that is LaTeX already. `shown` is about what it prints, to measure it by."""

    shown: str

    def __new__(cls, markup: str, shown: str) -> "Latex":
        text = super().__new__(cls, markup)
        text.shown = shown
        return text


def latex_text(text: str) -> str:
    """A character that TeX's own fonts lack, as Chinese ones, is given by its code point."""
    if isinstance(text, Latex):
        return text
    return "-{}-".join("".join(map(_character, part)) for part in tidy(text).split("--"))


def latex_table(headings: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    """Long text wraps, and a long table goes on in another tabular, so that nothing runs off the page."""
    if not headings:
        return ""
    grid = [[getattr(cell, "shown", cell) for cell in cells] for cells in (headings, *rows)]
    widths = column_widths(grid)
    size, room = next(((size, room) for size, room in _SIZES if _needs(widths, numeric) <= room), _SIZES[-1])
    widest = widest_text(grid, numeric, room, _GAP)
    if _needs(widths, numeric) > room:
        widest = NARROWEST_COLUMN
    columns = [
        "r" if is_number else f"p{{{widest / room:.2f}\\linewidth}}" if widest and width > widest else "l"
        for width, is_number in zip(widths, numeric, strict=True)
    ]

    def line(cells: Sequence[str]) -> str:
        texts = (
            "\\raggedright " * (column[0] == "p") + latex_text(cell)
            for cell, column in zip(cells, columns, strict=True)
        )
        return " & ".join(texts) + (" \\tabularnewline\n" if columns[-1][0] == "p" else " \\\\\n")

    pages: list[list[str]] = [[]]
    used = 0
    for cells, shown in zip(rows, grid[1:], strict=True):
        height = 1 + max(map(len, shown)) // widest if widest else 1
        if used and used + height > ROWS_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(line(cells))
        used += height
    tabulars = "\n".join(
        f"\\noindent\\begin{{tabular}}{{{''.join(columns)}}}\n\\hline\n{line(headings)}\\hline\n{''.join(page)}"
        "\\hline\n\\end{tabular}\n"
        for page in pages
    )
    is_wide = sum(widths) + _GAP * len(widths) > 0.75 * LINE_CHARACTERS
    return f"{{\\{size}\\setlength{{\\tabcolsep}}{{3pt}}\n{tabulars}}}\n" if is_wide else tabulars


def _needs(widths: Sequence[int], numeric: Sequence[bool]) -> int:
    """The least width of a table, with all its text wrapped."""
    least = (
        w if is_number else min(w, NARROWEST_COLUMN) for w, is_number in zip(widths, numeric, strict=True)
    )
    return sum(least) + _GAP * (len(widths) - 1)


@lru_cache(maxsize=4096)
def _character(character: str) -> str:
    if character in _MATHS:
        return f"${_MATHS[character]}$"
    if character in _TEXT or character.isascii():
        return _TEXT.get(character, character)
    if unicodedata.combining(character):
        return ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isalpha():
        text = _character(base)
        for accent in (_ACCENTS[mark] for mark in marks if mark in _ACCENTS and base.isascii()):
            text = f"\\{accent}{{{text}}}"
        return text
    plain = _GREEK_AS_LATIN.get(character) or unicodedata.normalize("NFKC", character)
    if plain == character:
        return f"{{[}}U+{ord(character):04X}]"
    text = "".join(map(_character, plain))
    shift = _SHIFTS.get(re.sub(" .*", "", unicodedata.decomposition(character)))
    return f"\\{shift}{{{text}}}" if shift else text
