"""A store at a URL: a query endpoint, and after a # the name of one of several stores there."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

from metalead_kg.errors import StoreError, UsageError
from metalead_kg.store.base import Snapshot, Store, Transaction, missing
from metalead_kg.store.remote.layout import GraphLayout
from metalead_kg.store.remote.lock import locked
from metalead_kg.store.remote.server import PASSWORD, USER, SparqlServer, without_secrets
from metalead_kg.store.remote.snapshot import RemoteSnapshot
from metalead_kg.store.remote.transaction import RemoteTransaction


class RemoteStore(Store):
    def __init__(self, url: str) -> None:
        _check(url)
        endpoint, _, name = url.partition("#")
        self.location = without_secrets(url)
        self._layout = GraphLayout(SparqlServer(endpoint), name or "default")

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        with ExitStack() as cleanup:
            snapshot = self._snapshot(cleanup)
            if snapshot is None:
                raise missing(self.location)
            yield snapshot

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Transaction]:
        if not create and self._layout.state() is None:
            raise missing(self.location)
        with locked(self._layout, self.location) as claim, ExitStack() as cleanup:
            transaction = RemoteTransaction(self._layout, self._snapshot(cleanup), claim)
            try:
                yield transaction
            except StoreError as error:
                outcome = (
                    "Check whether the change was made." if transaction.in_doubt else "Nothing was changed."
                )
                raise type(error)(f"{error} {outcome}") from None
            finally:
                with suppress(StoreError):  # the next writer sweeps again
                    transaction.sweep()

    def _snapshot(self, cleanup: ExitStack) -> RemoteSnapshot | None:
        while state := self._layout.state():
            try:
                return RemoteSnapshot(self._layout, state, self._layout.manifest(state), cleanup)
            except StoreError:
                if self._layout.state() == state:
                    raise
        return None


def _check(url: str) -> None:
    """No message repeats the URL, which may hold a password."""
    if "@" in url.partition("://")[2].partition("?")[0]:
        raise UsageError(f"Leave credentials out of the store's URL. Set ${USER} and ${PASSWORD} instead.")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise UsageError("A store is a folder, or an http or https URL such as http://localhost:7878/query")
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,100}", parts.fragment):
        raise UsageError("A store's name, after the # of its URL, has only letters, digits, - and _.")
