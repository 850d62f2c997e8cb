"""The papers of a store, and which of them an offer is about."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from metalead_kg.model.records import PaperRef
from metalead_kg.names.papers import IDENTIFIERS, Clues, Paper, clues_of, evidence_keys, paper_of
from metalead_kg.query.view import View


@dataclass(eq=False)
class Known:
    """A paper. `own` is its mention in the source of details, and `others` are those in the other sources."""

    mentions: list[Clues] = field(default_factory=list)
    others: list[PaperRef] = field(default_factory=list)
    own: list[PaperRef] = field(default_factory=list)
    in_view: bool = False

    @property
    def paper(self) -> Paper:
        return paper_of(self.mentions)

    @property
    def ingested(self) -> dict[str, Any]:
        """The details that the other sources give."""
        return paper_of([clues_of(vars(mention)) for mention in self.others]).details if self.others else {}


class KnownPapers:
    def __init__(self, view: View, own_source: str) -> None:
        papers: dict[str, Known] = defaultdict(Known)
        chosen = {source.name for source in view.sources}
        # The mentions of the other sources in the order of ingest, and the place of the own ones among them.
        self.mentions: list[tuple[Known, Clues]] = []
        self.own_place: int | None = None
        for source in view.catalogue.sources.values():
            if source.name == own_source:
                self.own_place = len(self.mentions)
            with view.records(source) as records:
                for mention, paper_id in zip(records.mentions, view.papers_of(source), strict=True):
                    known, clues = papers[paper_id], clues_of(vars(mention))
                    known.mentions.append(clues)
                    if source.name == own_source:
                        known.own.append(mention)
                    else:
                        known.others.append(mention)
                        known.in_view |= source.name in chosen
                        self.mentions.append((known, clues))
        self.all = [papers[paper_id] for paper_id in sorted(papers)]
        self._by_key: dict[str, dict[Known, None]] = defaultdict(dict)
        for known in (known for known in self.all if known.in_view):
            for clues in known.mentions:
                for key in _keys(clues):
                    self._by_key[key][known] = None

    def matching(self, offer: PaperRef) -> list[Known]:
        """The papers that share the offer's strongest shared clue. A file's name counts only if all else agrees."""
        clues = clues_of(vars(offer))
        for key in _keys(clues):
            vetoes = (*IDENTIFIERS, *(("title_key", "pdf") if key.startswith(("file ", "name ")) else ()))
            if found := [known for known in self._by_key.get(key, ()) if _agrees(known, clues, vetoes)]:
                return found
        return []


def _keys(clues: Clues) -> list[str]:
    return [*evidence_keys(clues), f"name {clues['name'].casefold()}"]


def _agrees(known: Known, clues: Clues, kinds: tuple[str, ...]) -> bool:
    details = known.ingested
    return all(details[kind] == clues[kind] for kind in kinds if kind in details and kind in clues)
