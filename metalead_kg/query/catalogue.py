"""The queries under queries/: one a file, named after it, with a grlc-style header of `#+` lines."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from metalead_kg.assets import ASSETS
from metalead_kg.errors import QueryError, not_found
from metalead_kg.store.binding import Parameter, parameters_of

# What commands use for themselves. These aren't listed, and their names are no promise.
INTERNAL = "internal"
_MAX_HEADER_CHARACTERS = 20_000


@dataclass(frozen=True)
class Query:
    name: str
    text: str
    group: str = ""

    @cached_property
    def header(self) -> dict[str, Any]:
        lines = [line[2:] for line in self.text.splitlines() if line.startswith("#+")]
        return _parse_header("\n".join(lines), self.name) if lines else {}

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.text)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        entries = self.header.get("defaults") or []
        entries = entries if isinstance(entries, list) else [entries]
        if not all(isinstance(e, dict) and all(isinstance(v, str) for v in e.values()) for e in entries):
            raise QueryError(f"In the header of {self.name}, write each default as `- name: value`.")
        return {key: value for entry in entries for key, value in entry.items()}

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """The values that `enumerate` allows, for the catalogue's queries."""
        entries = self.header.get("enumerate", ()) if self.group else ()
        return {key: values for entry in entries for key, values in entry.items()}


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / "queries").glob("*/*.rq"))}


def query_names() -> list[str]:
    return [name for name, path in _files().items() if path.parent.name != INTERNAL]


@cache
def named_query(name: str) -> Query:
    if name not in _files():
        raise not_found("query", name, query_names())
    path = _files()[name]
    return Query(name, path.read_text(encoding="utf-8"), path.parent.name)


def _parse_header(text: str, name: str) -> dict[str, Any]:
    import yaml

    if len(text) > _MAX_HEADER_CHARACTERS:
        raise QueryError(f"The header of {name} is longer than {_MAX_HEADER_CHARACTERS:,} characters.")
    try:
        header = yaml.load(text, yaml.BaseLoader)  # every value stays text: 1.10 and NO are what they say
    except (yaml.YAMLError, RecursionError) as error:
        raise QueryError(
            f"The `#+` header of {name} is not valid YAML: {' '.join(str(error).split())}"
        ) from None
    if not isinstance(header, dict | None):
        raise QueryError(f"The `#+` header of {name} must hold `key: value` lines.")
    return header or {}
