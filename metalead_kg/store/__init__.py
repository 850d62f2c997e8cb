"""Stores: where graphs, record files and the catalogue are kept."""

import os
from pathlib import Path

from metalead_kg.errors import StoreError
from metalead_kg.store.base import Store

DEFAULT_LOCATION = "metalead-kg.store"


def store_location(location: str | os.PathLike[str] | None) -> str:
    """By default $METALEAD_KG_STORE or ./metalead-kg.store."""
    return os.path.expanduser(location or os.environ.get("METALEAD_KG_STORE") or DEFAULT_LOCATION)  # noqa: PTH111 (a URL is no Path)


def open_store(location: str | os.PathLike[str] | None = None) -> Store:
    """The store at a location. Nothing is touched yet."""
    text = store_location(location)
    if os.name != "posix":  # shared file locks, and the limits of a query's process
        raise StoreError("A store needs Linux or macOS. On Windows, run metalead-kg in WSL.")
    if "://" in text:
        from metalead_kg.store.remote.store import RemoteStore

        return RemoteStore(text.strip())
    from metalead_kg.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(text))
