"""ORKG publishes everything under CC0, which a source's own terms may forbid."""

import re

from metalead_kg.errors import InputError
from metalead_kg.graph.catalogue import Source
from metalead_kg.model.text import listed
from metalead_kg.query.view import View

_OF_FORMAT = {"Papers with Code": "CC BY-SA 4.0"}
_COLLECTION = 10  # papers; whoever compiles the results of so many may well have terms for the whole
_RESTRICTIVE = re.compile(r"\b(nc|sa|nd|non ?commercial|share ?alike|no ?deriv\w*|only|not)\b")
_OPEN = re.compile(
    r"\b(cc ?0|public ?domain|pddl|unlicense|mit|apache|bsd|odc by|cc by|licenses by|commons attribution)\b"
)


def sources_to_send(view: View, *, are_named: bool) -> tuple[list[Source], list[str]]:
    """Those that may go, and what to tell the user. It is an error if that leaves no result."""
    unnamed = [] if are_named else [source for source in view.sources if source.results]
    held = {source.name: terms for source in unnamed if (terms := _restrictive(source, view))}
    sent = [source for source in view.sources if source.name not in held]
    if not held:
        return sent, ["ORKG publishes what it is sent under CC0."]
    names = listed([f"{name} ({licence})" for name, licence in held.items()])
    note = f"Left out, as ORKG publishes under CC0: {names}. If you may publish it so, name it with --source."
    if not any(source.results for source in sent):
        raise InputError(note)
    return sent, [note]


def _restrictive(source: Source, view: View) -> str | None:
    """A source's terms, unless they ask for no more than credit, or it is plainly the user's own work."""
    if licence := source.licence or _OF_FORMAT.get(source.format):
        words = re.sub(r"[\W_]+", " ", licence).lower()
        return None if _OPEN.search(words) and not _RESTRICTIVE.search(words) else licence
    is_extracted = any(run.get("engine") for run in source.runs)
    papers = len(set(view.papers_of(source)))
    return None if is_extracted or papers < _COLLECTION else f"{papers:,} papers, and no licence stated"
