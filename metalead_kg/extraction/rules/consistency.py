"""Checking links against each other, within a table and across a paper."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal

from metalead_kg.extraction.rules.links import Link, Miss
from metalead_kg.extraction.rules.naming import Setting

_CLASH = 0.55


def on_one_split(linked: list[Link | Miss]) -> list[Link | Miss]:
    """What a table leaves unsaid holds for all of it: the split whose scores most of its columns repeat."""
    links = [link for link in linked if isinstance(link, Link)]
    repeated = Counter(link.setting.split for link in links if link.sources.split == "repeated score")
    split = "dev" if repeated["dev"] > repeated["test"] else "test"

    def moved(link: Link) -> Link:
        if link.setting.split == split or link.sources.split not in ("default", "repeated score"):
            return link
        sources = link.sources._replace(split="the other columns")
        return replace(link, setting=replace(link.setting, split=split), sources=sources)

    return [moved(link) if isinstance(link, Link) else link for link in linked]


def on_one_scale(linked: list[Link | Miss]) -> list[Link | Miss]:
    """A table of fractions among percentages of the same setting holds something else, such as correlations."""
    tables: dict[Setting, dict[int, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
    for link in linked:
        if isinstance(link, Link):
            tables[link.setting][id(link.place.table)].append(link.place.number.value)

    def checked(link: Link) -> Link | Miss:
        values = tables[link.setting]
        is_off = max(values[id(link.place.table)]) < 1 and any(min(others) > 5 for others in values.values())
        reason = f"it is on another scale than the paper's other {link.setting.metric} scores"
        return Miss(link.place, reason, may_be_result=True) if is_off else link

    return [checked(link) if isinstance(link, Link) else link for link in linked]


def told_apart(linked: list[Link | Miss]) -> list[Link | Miss]:
    """Where two columns seem to measure the same thing, something in their headers was not understood."""

    def claim(link: Link) -> Hashable:
        return link.place.row.part, link.place.row.index, link.setting, link.system, link.variant

    headers: dict[Hashable, set[tuple[str, ...]]] = defaultdict(set)
    for link in linked:
        if isinstance(link, Link):
            headers[claim(link)].add(link.place.cell.header)

    def marked(link: Link) -> Link:
        alike = headers[claim(link)]
        own = [level for level in link.place.cell.header if not all(level in header for header in alike)]
        variant = ", ".join(filter(None, (link.variant, " ".join(own))))
        return replace(link, variant=variant, confidence=link.confidence * _CLASH) if own else link

    return [marked(link) if isinstance(link, Link) else link for link in linked]
