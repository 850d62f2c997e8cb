"""Reads a date as a spreadsheet shows it."""

import re
from contextlib import suppress
from datetime import datetime

_NUMERIC = re.compile(r"(\d\d?)([./-])(\d\d?)\2([12]\d{3})(?: .*)?")
_WITH_MONTH_NAME = {
    **dict.fromkeys(("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"), "%Y-%m-%d"),
    **dict.fromkeys(("%b %Y", "%B %Y"), "%Y-%m"),
}


def iso_date(cell: str) -> tuple[str, bool]:
    """The date in ISO form where it has another, and whether only its year is certain, as in 04/03/2016."""
    if match := _NUMERIC.fullmatch(cell):
        first, second, year = int(match[1]), int(match[3]), match[4]
        if second > 12:
            return f"{year}-{first}-{second}", False
        if first > 12 or first == second or match[2] == ".":
            return f"{year}-{second}-{first}", False
        return year, True
    if re.search(r"[a-z]{3}", cell, re.IGNORECASE):
        for written, iso in _WITH_MONTH_NAME.items():
            with suppress(ValueError):
                return datetime.strptime(re.sub(r"[ ,.-]+", " ", cell), written).strftime(iso), False
    return cell, False
