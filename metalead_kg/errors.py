"""The errors that the library raises. Each message names the cause, the place and the remedy."""

from collections.abc import Iterable

from metalead_kg.model.text import shorten

__all__ = [
    "InputError",
    "MetaleadError",
    "ModelError",
    "NotFoundError",
    "QueryError",
    "QueryLimitError",
    "StoreBusyError",
    "StoreChangedError",
    "StoreError",
    "UsageError",
]


class MetaleadError(Exception):
    """The root of every error that the library raises on purpose."""


class InputError(MetaleadError, ValueError):
    """A file or a value can't be used."""


class UsageError(MetaleadError, ValueError):
    """The arguments of a call don't fit together."""


class NotFoundError(MetaleadError, LookupError):
    """A name matches nothing; the message has the nearest ones."""


class ModelError(MetaleadError):
    """A language model's server can't be reached, or turns down every request."""


class QueryError(MetaleadError):
    """A SPARQL query is malformed, refused or over a limit."""


class QueryLimitError(QueryError):
    """A query needs more time, memory or room for its answer than it may have."""


class StoreError(MetaleadError):
    """The store can't be opened, read or written."""


class StoreBusyError(StoreError):
    """Another process is writing to the store."""


class StoreChangedError(StoreBusyError):
    """A write replaced the state of a remote store that was being read."""


def not_found(what: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for a name that matches nothing, with the nearest names that do."""
    from rapidfuzz import process, utils

    nearest = process.extract(name, sorted(set(known)), limit=4, processor=utils.default_process)
    hint = "Nearest: " + "; ".join(match for match, _, _ in nearest) if nearest else "There are none yet."
    return NotFoundError(f"No {what} matches '{shorten(name)}'. {hint}")
