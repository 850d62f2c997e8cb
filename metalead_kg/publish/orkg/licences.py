"""ORKG publishes everything under CC0, which a source's own terms may forbid."""

import re
from collections.abc import Sequence

from metalead_kg.errors import InputError
from metalead_kg.graph.catalogue import Source
from metalead_kg.model.text import listed

_OF_FORMAT = {"Papers with Code": "CC BY-SA 4.0"}
_RESTRICTIVE = re.compile(r"\b(nc|sa|nd|non ?commercial|share ?alike|no ?deriv\w*|only|not)\b")
_OPEN = re.compile(
    r"\b(cc ?0|public ?domain|pddl|unlicense|mit|apache|bsd|odc by|cc by|licenses by|commons attribution)\b"
)


def sources_to_send(sources: Sequence[Source], *, are_named: bool) -> tuple[list[Source], list[str]]:
    """Those that may go, and what to tell the user. It is an error if that leaves no result."""
    held = (
        {} if are_named else {s.name: licence for s in sources if s.results and (licence := _restrictive(s))}
    )
    sent = [source for source in sources if source.name not in held]
    if not held:
        return sent, ["ORKG publishes what it is sent under CC0."]
    names = listed([f"{name} ({licence})" for name, licence in held.items()])
    note = f"Left out, as ORKG publishes under CC0: {names}. If you may publish it so, name it with --source."
    if not any(source.results for source in sent):
        raise InputError(note)
    return sent, [note]


def _restrictive(source: Source) -> str | None:
    """A source's licence, unless it is known to ask for no more than credit."""
    licence = source.licence or _OF_FORMAT.get(source.format)
    words = re.sub(r"[\W_]+", " ", licence or "").lower()
    return None if _OPEN.search(words) and not _RESTRICTIVE.search(words) else licence
