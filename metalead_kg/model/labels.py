"""The one form of labels. A label names a box on a page, so it outlives any change to the PDF reader."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from metalead_kg.model.records import ExperimentType

Edges = tuple[float, float, float, float]
SAME = "same"
"""As `train`: the tested benchmark's own training split."""


class Meaning(NamedTuple):
    """What the labels over one number add up to. What is unknown is empty."""

    skip: str = ""
    """Why it is no result."""
    task: str = ""
    train: str = ""
    test: str = ""
    subset: str = ""
    split: str = ""
    metric: str = ""
    system: str = ""
    type: str = ""
    conditions: tuple[tuple[str, str], ...] = ()
    confidence: float | None = None
    """The probability that test, metric, system and conditions are all right, where a labeller gives one."""


NAME_FIELDS = ("skip", "task", "train", "test", "subset", "split", "metric", "system", "type")


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Label(_Strict):
    """Says something of each number whose cell has its centre in the box.

    A later label overrides an earlier one, field by field, and an empty text takes a value away.
    """

    of: str = ""
    """What the box is, for a person who edits the file: `table`, `row BERT`, `column Dev / F1`."""
    box: Edges
    number: int | None = None
    """Only this one of a cell's numbers, from 0, where cells hold several."""
    skip: str | None = None
    task: str | None = None
    train: str | None = None
    test: str | None = None
    subset: str | None = None
    split: Literal["", "train", "dev", "test"] | None = None
    metric: str | None = None
    system: str | None = None
    type: ExperimentType | Literal[""] | None = None
    conditions: dict[str, str] = {}
    checked: bool = False
    """A person vouches for these numbers, so their confidence is 1."""


class TableLabels(_Strict):
    table: str
    page: int
    labels: tuple[Label, ...] = ()
    confidence: tuple[tuple[float, float, int, float], ...] = ()
    """For each number a point in its cell, its place among the cell's numbers, and its confidence."""


class PaperLabels(_Strict):
    paper: str
    sha256: str
    labeller: str = ""
    own: tuple[str, ...] = ()
    """The names of the authors' own systems, the main one first."""
    tables: tuple[TableLabels, ...] = ()

    def overlaid(self, other: "PaperLabels") -> "PaperLabels":
        """These labels, with the tables that `other` has replaced by its own."""
        tables = {(each.page, each.table): each for each in (*self.tables, *other.tables)}
        return self.model_copy(update={"tables": tuple(tables.values()), "own": other.own or self.own})
