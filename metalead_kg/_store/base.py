"""The small interface behind which a store keeps named graphs, files and one catalogue."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

FORMAT_VERSION = 1

Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple


class Solutions(NamedTuple):
    variables: list[str]
    rows: list[tuple[Term | None, ...]]


Answer = Solutions | bool | list[ox.Triple]


@dataclass(frozen=True)
class Limits:
    """What a query that the project didn't write may use."""

    seconds: float = 300
    memory_bytes: int = 4 * 2**30
    answer_bytes: int = 2**30
    allow_service: bool = False


class Snapshot(ABC):
    """One state of a store. Writes that happen meanwhile don't show in it."""

    catalogue: dict[str, Any]

    @abstractmethod
    def select(self, query: str, graphs: Sequence[str] | None = None) -> Solutions:
        """Runs one of the project's own queries over the union of `graphs`, by default of all."""

    @abstractmethod
    def run_limited(self, query: str, graphs: Sequence[str] | None, limits: Limits) -> Answer:
        """Runs anyone's query. QueryError says that it is malformed, refused or over a limit."""

    @abstractmethod
    def triples(self, graph: str) -> Iterator[ox.Triple]: ...

    @abstractmethod
    def file(self, name: str) -> Path:
        """A local path at which a stored file can be read while the snapshot is open."""


class Transaction(ABC):
    """Changes that readers see all at once, after `commit`, or never."""

    base: Snapshot | None  # None for a store that is new

    @abstractmethod
    def drop(self, graphs: Collection[str]) -> None:
        """Removes graphs. Called once, before `load` and `forget`."""

    @abstractmethod
    def load(self, graph: str, documents: Iterable[str]) -> None:
        """Adds whole Turtle documents, without blank nodes, to a graph."""

    @abstractmethod
    def forget(self, graph: str, subjects: Iterable[str]) -> None:
        """Removes all that a graph says of these subjects."""

    @abstractmethod
    def put_file(self, name: str, path: Path | None) -> None:
        """Stores a copy of a file under a name; None removes it."""

    @abstractmethod
    def commit(self, catalogue: dict[str, Any]) -> None: ...


class Store(ABC):
    location: str  # fit to show: without credentials

    @abstractmethod
    def read(self) -> AbstractContextManager[Snapshot]:
        """Raises StoreError where there is no store; it never creates one."""

    @abstractmethod
    def write(self, *, create: bool = False) -> AbstractContextManager[Transaction]:
        """Keeps other writers out, or raises StoreBusyError. Leaving without `commit` changes nothing."""


def solutions_of(answer: ox.QuerySolutions) -> Solutions:
    return Solutions([variable.value for variable in answer.variables], [tuple(row) for row in answer])
