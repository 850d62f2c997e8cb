"""Finds the PDFs that are versions of one paper, of which only the latest counts."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

from metalead_kg.extraction.outcome import Outcome
from metalead_kg.names.papers import Clues, clues_of, resolve

_SHARED_NUMBERS = 1 / 3


def identity_of(outcome: Outcome) -> Clues:
    """Files in two folders may have one name, so that says nothing here."""
    clues = clues_of(outcome.paper.model_dump(exclude={"authors"}))
    return {**clues, "file": outcome.paper.pdf_sha256, "stamp": outcome.paper.arxiv}


def superseded(papers: Mapping[Path, Clues], outcome_at: Callable[[Path], Outcome]) -> dict[Path, Path]:
    """Each earlier version, with the latest. Without dates, that is the one whose name sorts last."""
    same: dict[int, list[Path]] = defaultdict(list)
    for path, paper in zip(papers, resolve(list(papers.values())), strict=True):
        same[id(paper)].append(path)
    found = {}
    for paths in (paths for paths in same.values() if len(paths) > 1):
        kept: dict[Path, set[str]] = {}
        for path in sorted(
            paths, key=lambda path: (papers[path].get("date", ""), _order(path)), reverse=True
        ):
            numbers, stamp = _numbers(outcome_at(path)), papers[path]["stamp"]
            later = (
                other
                for other, its_numbers in kept.items()
                if (stamp and stamp == papers[other]["stamp"]) or _are_alike(numbers, its_numbers)
            )
            if latest := next(later, None):
                found[path] = latest
            else:
                kept[path] = numbers
    return found


def _are_alike(one: set[str], other: set[str]) -> bool:
    """A title or a DOI is not enough: a supplement has its paper's, and a volume may lend its own to many."""
    return len(one & other) > _SHARED_NUMBERS * max(len(one), len(other))


def _numbers(outcome: Outcome) -> set[str]:
    leftovers = {each.printed for each in (*outcome.unplaced, *outcome.ignored) if each.printed}
    return leftovers | {record.printed for record in outcome.records}


def _order(path: Path) -> list[str]:
    """Sorts `v9` before `v10`."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(path.with_suffix("")))
    ]
