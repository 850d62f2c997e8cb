"""Stores: where graphs, record files and the catalogue are kept."""

import os
from pathlib import Path

from metalead_kg.errors import StoreError
from metalead_kg.store.base import Store

DEFAULT_LOCATION = "metalead-kg.store"


def open_store(location: str | os.PathLike[str] | None = None) -> Store:
    """The store at a location, by default $METALEAD_KG_STORE or ./metalead-kg.store. Nothing is touched yet."""
    text = os.fspath(location or os.environ.get("METALEAD_KG_STORE") or DEFAULT_LOCATION)
    if os.name != "posix":  # shared file locks, and the limits of a query's process
        raise StoreError("A store needs Linux or macOS. On Windows, run metalead-kg in WSL.")
    if "://" in text:
        from metalead_kg.store.remote.store import RemoteStore

        return RemoteStore(text.strip())
    from metalead_kg.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(text).expanduser())
