"""Reads a transfer that is written as one name: "Office-31 (A→W)" or "GTA5 → Cityscapes"."""

import re
from collections.abc import Callable

from metalead_kg.model.things import Dataset

ARROW = re.compile(r" ?(?:[→⇒⟶↦]|[-=]+>) ?")
_TO = re.compile(rf"{ARROW.pattern}| to |(?<=[A-Za-z])[2-](?=[A-Z][a-z]?\b)")
_MOST_CUTS = 4


def read_transfer(name: str, read: Callable[[str], Dataset]) -> tuple[Dataset, Dataset] | None:
    """The source and the target: two domains of one benchmark, or two listed datasets."""
    for cut in [*_TO.finditer(name)][:_MOST_CUTS]:
        before, after = name[: cut.start()], name[cut.end() :]
        if before.count("(") > before.count(")"):
            before, after = f"{before})", after.replace(")", "", 1)
        if not before.strip() or not after.strip():
            continue
        source = read(before)
        if source.domain and source.family:
            for target in (read(f"{source.family.label} {after}"), read(after)):
                if target.domain and target.family == source.family:
                    return source, target._replace(split="test") if target.split == "train" else target
        elif cut[0] not in "2-" and _is_listed(source) and _is_listed(target := read(after)):
            return source, target
    return None


def _is_listed(dataset: Dataset) -> bool:
    return all(part.family and part.family.listed for part in dataset.members)
