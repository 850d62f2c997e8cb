"""The record model. What is unknown is None; nothing here is folded or converted."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer

from metalead_kg.model.text import plain

ExperimentType = Literal["baseline", "proposed", "variation"]
Scale = Literal["fraction", "percent"]
_Number = Annotated[Decimal, PlainSerializer(plain, when_used="json")]
# Sorted, since a result's IRI comes from its JSON and must not depend on the order of a file's keys.
_Conditions = Annotated[dict[str, str], AfterValidator(lambda stated: dict(sorted(stated.items())))]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Evidence(_Frozen):
    """Where a score is printed. Pages count from 1; a box is (left, top, right, bottom) in points."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    page: int | None = None
    table: str | None = None
    row: int | str | None = None
    column: int | str | None = None
    box: tuple[float, float, float, float] | None = None


class Record(_Frozen):
    """One result. Several training sets are one name, joined by " + "."""

    task: str | None = None
    train: str | None = None
    test: str
    metric: str
    score: _Number
    printed: str
    experiment_type: ExperimentType | None = None
    method: str | None = None
    uncertainty: _Number | None = None
    notes: str | None = None
    confidence: float | None = None
    evidence: Evidence | None = None
    code_links: tuple[str, ...] = ()
    other_fields: dict[str, Any] | None = None
    conditions: _Conditions = Field(default_factory=dict)  # what changes the test, as written: {"shots": "5"}
    doubt: str | None = None  # why the result is kept and evaluated, but never ranked or analysed
    scale: Scale | None = None  # only where the file's format states it

    def __hash__(self) -> int:
        return hash((self.task, self.train, self.test, self.metric, self.score, self.method))


class PaperRef(_Frozen):
    """A paper as one file mentions it. `key` is the name it has there, usually a PDF's file name."""

    key: str
    url: str | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None  # 2016, 2016-03 or 2016-03-04
    arxiv: str | None = None
    anthology: str | None = None
    doi: str | None = None
    pdf_sha256: str | None = None
    run: dict[str, Any] | None = None  # engine, model, settings, licence, credit, and what else a run notes
    other_fields: dict[str, Any] | None = None


NO_PAPER = "(no paper)"
