"""Reads the title, the authors, the identifiers and the date from a paper's first page."""

import re
from typing import NamedTuple

from metalead_kg.read.pdf.page.boxes import overlap
from metalead_kg.read.pdf.page.lines import Line, Page

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(?P<month>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_STAMP = re.compile(
    r"arXiv:(?P<id>\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)? +\[[\w.-]+\] +" rf"(?P<day>\d\d?) {_MONTH} {_YEAR}"
)
_DOI = re.compile(r"(?:doi\.org/|\bdoi:? ?|Digital Object Identifier )(10\.\d{4,9}/\S+[\w)])", re.I)
_VENUE = re.compile(
    r"Proceedings of|Transactions of|Findings of|Conference|Workshop|PMLR|©|Copyright|Published as"
)
_INSTITUTION = re.compile(
    r"@|\d|\b(Univ\w*|Institut\w*|Department|Dept|School|College|Lab\w*|Research|Cent(er|re)|Inc|Ltd|Corp\w*|Group"
    r"|Academy|Faculty|Sciences?|Technolog\w+|Engineering|AI|Google|Microsoft|Facebook|Amazon|IBM|DeepMind|Brain"
    r"|Team|Abstract|Anonymous|Member|Fellow|IEEE|USA|UK|UC|China|Language|Computer|Intelligence|Systems)\b"
)
_NAME = re.compile(
    r"(?:[^\W\d_a-z][\w'’.-]* ?|(?:van|von|der|den|de|del|di|da|dos|la|le|bin|al) |\(\w+\) ){2,5}"
)
_TEAM = re.compile(r"((?:[A-Z][\w.-]* ){1,3}(?:Team|Collaboration|Consortium)|[A-Z]\w+[ -]?AI)(?=$|[,\d*†])")


class Identifiers(NamedTuple):
    arxiv: str | None
    doi: str | None
    anthology: str | None
    date: str | None


def title_lines(page: Page, lines: list[Line]) -> list[Line]:
    """The largest text in the top half of the page."""
    half = (page.box.y0 + page.box.y1) / 2
    top = sorted(
        (ln for ln in lines if ln.base < half and len(ln.text) > 3), key=lambda ln: (round(ln.base), ln.x0)
    )
    if not top:
        return []
    largest = max(line.size for line in top)
    title: list[Line] = []
    for line in (line for line in top if line.size > 0.95 * largest):
        if title and (
            line.base - title[-1].base > 1.7 * largest or line.bold < title[0].bold or len(title) == 4
        ):
            break
        title.append(line)
    return title


def read_authors(lines: list[Line], title: list[Line], end: float) -> tuple[str, ...]:
    """The names between the title and the abstract that are set like the first of them."""
    if not title:
        return ()
    between = sorted(
        (ln for ln in lines if title[-1].base + 2 < ln.base < end), key=lambda ln: (round(ln.base / 3), ln.x0)
    )
    texts = _unbroken([line.marked for line in between])
    named = [(line, names) for line, text in zip(between, texts, strict=True) if (names := _names(text))]
    if not named:
        team = _TEAM.match(texts[0]) if texts else None
        return (team[1],) if team else ()
    with_names = [line for line, _ in named]
    first = named[0][0]
    authors: list[str] = []
    for line, names in named:
        alike = (line.opens_bold, line.italic) == (first.opens_bold, first.italic) and abs(
            line.size - first.size
        ) < 0.5
        # Without bold, an address looks like a name; but it stands under an affiliation.
        above = [o for o in between if 2 < line.base - o.base < 1.5 * line.size and overlap(o, line) > 0]
        if alike and (line.opens_bold or all(other in with_names for other in above)):
            authors += names
    return tuple(dict.fromkeys(authors))


def _unbroken(texts: list[str]) -> list[str]:
    """A list of names that is set as a paragraph breaks inside names; each goes whole to the later line."""
    texts = list(texts)
    for number in range(len(texts) - 1):
        start, _, last = texts[number].rpartition(",")
        first, goes_on, _ = texts[number + 1].partition(",")
        is_half = len(last.split()) == 1 or (last.strip() and len(first.split()) == 1 and goes_on)
        if (
            is_half
            and len(_names(start)) > 1
            and _names(f"{last} {first}")
            and _names(f"{last} {texts[number + 1]}")
        ):
            texts[number : number + 2] = start, f"{last} {texts[number + 1]}"
    return texts


def _names(text: str) -> list[str]:
    text = re.sub(r"[*†‡§¶⋆♠♣♦♢♡♥◦•♯♮⋄·;]|\band\b|&|\bAND\b", ",", text)
    parts = [" ".join(part.split()) for part in text.split(",") if part.strip()]
    parts = [part for part in parts if not re.fullmatch(r"(\w+ )?(Member|Fellow)|IEEE|Jr\.?|\d+", part)]
    names = [
        part for part in parts if " " in part and _NAME.fullmatch(part) and not _INSTITUTION.search(part)
    ]
    return names if 2 * len(names) > len(parts) else []


def read_identifiers(page: Page, margins: list[Line]) -> Identifiers:
    """Only the arXiv stamp and the page's small print count: the text cites other papers."""
    turned = [line for view in page.other_views for line in view.lines]
    stamps = (_STAMP.fullmatch(line.text) for line in [*turned, *page.lines])
    stamp = next(filter(None, stamps), None)
    small_print = " ".join(line.text for line in margins)
    dois = [match[1] for match in _DOI.finditer(small_print) if not re.search(r"zenodo|figshare", match[1])]
    doi = dois[0] if dois else None
    anthology = re.fullmatch(r"10\.(?:18653|3115)/v1/(.+)", doi or "")
    return Identifiers(
        arxiv=stamp["id"] if stamp else None,
        doi=doi,
        anthology=anthology[1] if anthology else None,
        date=f"{_month(stamp)}-{int(stamp['day']):02}" if stamp else _venue_date(small_print),
    )


def _month(match: re.Match[str]) -> str:
    return f"{match['year']}-{_MONTHS.index(match['month'].lower()) + 1:02}"


def _venue_date(small_print: str) -> str | None:
    if not (venue := _VENUE.search(small_print)):
        return None
    notice = small_print[venue.start() :]
    if match := re.search(rf"\b{_MONTH}(?:[\d ,–-]|st|nd|rd|th|[A-Z][a-z]+ \d){{1,22}}?\b{_YEAR}\b", notice):
        return _month(match)
    year = re.search(rf"(?<![\d–-]){_YEAR}(?![\d–-])", notice)
    return year["year"] if year else None
