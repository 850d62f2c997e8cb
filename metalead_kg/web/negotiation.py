"""Chooses among media types by a request's Accept header (RFC 9110, section 12.5.1)."""

import re
from collections.abc import Iterable


def preferred(accept: str | None, offers: Iterable[str]) -> str | None:
    """The offer that the client likes best. Ties go to the type that it names first, and then to the first offer."""
    ranges = _ranges(accept or "") or {"*/*": 1.0}
    order = list(ranges)

    def liking(offer: str) -> tuple[float, int, int]:
        for vagueness, pattern in enumerate((offer, f"{offer.partition('/')[0]}/*", "*/*")):
            if pattern in ranges:
                return ranges[pattern], -vagueness, -order.index(pattern)
        return 0, 0, 0

    best = max(offers, key=liking)
    return best if liking(best)[0] else None


def _ranges(accept: str) -> dict[str, float]:
    ranges: dict[str, float] = {}
    for part in re.sub(r'"[^"]*"', "", accept.lower()).split(","):
        quality = re.search(r";\s*q\s*=\s*(\d+\.?\d*|\.\d+)", part)
        if "/" in (media_range := part.partition(";")[0].strip()):
            ranges[media_range] = max(ranges.get(media_range, 0), float(quality[1]) if quality else 1.0)
    return ranges
