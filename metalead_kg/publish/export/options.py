"""What an export can be told."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import pyoxigraph as ox

from metalead_kg.errors import UsageError
from metalead_kg.namespaces import BASE


@dataclass(frozen=True)
class ExportOptions:
    base_iri: str = BASE
    research_field: str | None = None
    types: tuple[str, ...] = ()
    notify: Callable[[str], None] = warnings.warn
    as_written: bool = False
    names_sources: bool = False


def checked_base(base_iri: str | None) -> str:
    """The base that resources are minted under, ending in a slash."""
    if base_iri is None:
        return BASE
    base = base_iri if base_iri.endswith("/") else f"{base_iri}/"
    try:
        ox.NamedNode(f"{base}source/x#y")
    except ValueError:
        raise UsageError(
            f"'{base_iri}' can't be a base IRI. Give one like https://example.org/kg/."
        ) from None
    return base
