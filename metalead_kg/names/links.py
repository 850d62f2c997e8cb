"""Links tie a thing to the same thing in another graph."""

from metalead_kg.model.things import Kind
from metalead_kg.names.vocabulary import find_term

_HUB = "https://huggingface.co/datasets/"


def listed_links(kind: Kind, label: str) -> list[str]:
    """A task's tag on the Hub is no link, since it covers other tasks too."""
    term = find_term(kind, label)
    if term is None:
        return []
    links = [term.match] if term.match else []
    if kind == "dataset" and term.hub:
        repository, _, config = term.hub[0].partition(":")
        links.append(f"{_HUB}{repository}/viewer/{config}" if config else _HUB + repository)
    return links
