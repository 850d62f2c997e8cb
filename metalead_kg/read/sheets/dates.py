"""Reads a date as a spreadsheet shows it."""

import re
from datetime import datetime
from functools import lru_cache

# What a date leaves out comes from these, and so differs between the readings.
_FILLERS = (datetime(1904, 1, 1), datetime(1908, 3, 2))


@lru_cache(maxsize=4096)
def iso_date(cell: str) -> tuple[str, bool]:
    """The date in ISO form where it has another, and whether only its year is certain, as in 04/03/2016."""
    if len(cell) > 40 or not re.search(r"\b[12]\d{3}\b", cell) or re.match(r"\d{4}(?:$|[-/.]\d)", cell):
        return cell, False
    from dateutil.parser import parse

    is_dotted = bool(re.match(r"\d\d?\.\d\d?\.", cell))  # only day-first countries write 04.03.2016
    try:
        one = parse(cell, default=_FILLERS[0], dayfirst=True, ignoretz=True)
        other = parse(cell, default=_FILLERS[1], dayfirst=is_dotted, ignoretz=True)
    except (ValueError, OverflowError):
        return cell, False
    if one.month != other.month:
        return str(one.year), True
    return one.strftime("%Y-%m-%d" if one.day == other.day else "%Y-%m"), False
