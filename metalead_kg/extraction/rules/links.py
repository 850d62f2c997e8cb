"""What linking makes of a number: its setting, or the reason why it has none."""

from dataclasses import dataclass
from typing import NamedTuple

from metalead_kg.extraction.outcome import Place
from metalead_kg.extraction.rules.naming import Setting


class Sources(NamedTuple):
    """Which part of the paper gave each part of a setting."""

    dataset: str
    split: str
    metric: str

    def __str__(self) -> str:
        return f"dataset: {self.dataset}; split: {self.split}; metric: {self.metric}"


@dataclass(frozen=True, slots=True)
class Link:
    """A number and its setting."""

    place: Place
    setting: Setting
    system: str
    """The label of its row, or of its column where the columns are the systems."""
    variant: str
    """What the other axis adds to that: `beam 5`."""
    group: str
    """A label that its row shares with its neighbours."""
    in_row: bool
    confidence: float
    is_sure: bool
    """Whether its dataset is so little in doubt that other tables can be placed by its score."""
    sources: Sources


@dataclass(frozen=True, slots=True)
class Miss:
    place: Place
    reason: str
    may_be_result: bool
