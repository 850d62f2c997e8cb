"""The choices that an evaluation is made under."""

from dataclasses import dataclass
from typing import Literal

from metalead_kg.errors import UsageError
from metalead_kg.query.catalogue import Query
from metalead_kg.query.view import NamesLayer

BoardKey = Literal["type", "setting"]
MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True)
class Options:
    names: NamesLayer = "exact"
    board_key: BoardKey = "type"
    gold_tasks_only: bool = False
    seed: int = 0
    resamples: int = 10_000

    def __post_init__(self) -> None:
        if self.names not in ("canonical", "exact"):
            raise UsageError(f"`names` is 'canonical' or 'exact', not {self.names!r}.")
        if self.board_key not in ("type", "setting"):
            raise UsageError(f"`board_key` is 'type' or 'setting', not {self.board_key!r}.")
        if not 0 <= self.seed < 2**32:
            raise UsageError(f"The seed is a whole number from 0 to {2**32 - 1}.")
        if not 100 <= self.resamples <= MOST_RESAMPLES:
            raise UsageError(f"The number of resamples is from 100 to {MOST_RESAMPLES:,}.")

    @property
    def exact(self) -> bool:
        return self.names == "exact"


def is_scoring(query: Query) -> bool:
    """Whether this is one of the catalogue's queries that score a run against a gold."""
    return query.group == "evaluation" and "run" in query.parameters
