"""What each column of numbers measures. Long form is the case of one such column that says nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten
from metalead_kg.names.folding import listed_metric
from metalead_kg.names.headings import Heading, heading_parts, is_listed_dataset, read_heading
from metalead_kg.read.fields import squash
from metalead_kg.read.sheets.columns import Column, listing
from metalead_kg.read.sheets.header_names import SUMMARY, HeaderNames, names_scores

_SPREAD = re.compile(
    r"[ _(/-]{0,3}(?<![a-z])(?:std(?:[ _]?(?:dev|err))?|stdev|sd|sem|±)\.?\)?$|^(?:std|sd)[ _]", re.IGNORECASE
)
_MEAN = re.compile(r"[ _(/-]{1,3}mean\)?$", re.IGNORECASE)


@dataclass
class ScoreColumn:
    column: Column
    says: Heading
    subset: str | None = None
    method: str | None = None
    spread: int | None = None  # the column of its uncertainty

    @property
    def meaning(self) -> tuple[Heading, str | None, str | None]:
        return self.says, self.subset, self.method


class ScoreColumns:
    def __init__(
        self, numeric: list[Column], names: HeaderNames, fields: set[str], defaults: Mapping[str, str]
    ) -> None:
        """`fields` have a column of their own, and `defaults` one value for the whole table."""
        self._names, self._fields, self._given = names, fields, fields | set(defaults)
        self._metric = None if "metric" in fields else defaults.get("metric")
        self._subsets: list[Column] = []
        self.remarks: list[str] = []
        self._headers = {squash(_MEAN.sub("", column.header)) for column in numeric}
        spreads = [column for column in numeric if self._is_spread(column)]
        candidates = [column for column in numeric if not self._is_spread(column)]
        columns = self._scores_among(candidates)
        taken = {column.index for column in columns}
        self.others = [column for column in candidates if column.index not in taken]
        self._alone = len(columns) == 1
        self.scores = [self._read(part) for column in columns for part in self._parts(column)]
        self._take_r_for_recall()
        self._drop_idle_groups()
        for column in spreads:
            if owner := self._owner_of(column):
                owner.spread = column.index
            else:
                self.others.append(column)
        self._own_up_to_guesses()

    def _is_plain(self, column: Column) -> bool:
        return self._names.field(column.header) in ("score", "printed")

    def _is_spread(self, column: Column) -> bool:
        if self._names.field(column.header) == "uncertainty":
            return True
        if squash(column.header) == "teststd" and "test" not in self._headers:
            return False  # the standard test split, as in VQA
        return not self._names.is_chosen(column.header) and bool(_SPREAD.search(column.header))

    def _scores_among(self, columns: list[Column]) -> list[Column]:
        """In long form, other numbers beside the score are settings, unless their header says otherwise."""
        measured = [column for column in columns if not SUMMARY.fullmatch(column.header) or column.groups]
        if measured and "test" not in self._given:
            columns = measured  # an average over datasets is no dataset's result
        if "metric" not in self._fields or not any(map(self._is_plain, columns)):
            return columns
        chosen = [column for column in columns if self._names.is_chosen(column.header)]
        if any(map(self._is_plain, chosen)):
            return chosen
        return [c for c in columns if self._is_plain(c) or c in chosen or names_scores(c.header)]

    def _parts(self, column: Column) -> list[Column]:
        headers = heading_parts(self._names.heading(column.header))
        if len(headers) == 1 or not column.profile.slashed:
            return [column]
        return [
            replace(column, header=name, part=part, parts=len(headers)) for part, name in enumerate(headers)
        ]

    def _take_r_for_recall(self) -> None:
        """Alone, R may be a correlation. Next to P it is recall."""
        for left, score in pairwise(self.scores):
            if (left.says.metric, score.says.metric) == ("P", "R"):
                score.says = score.says._replace(metric="Recall")

    def _read(self, column: Column) -> ScoreColumn:
        header = _MEAN.sub("", self._names.heading(column.header))
        if self._is_plain(column):
            is_metric = self._names.is_chosen(header) and "metric" not in self._given
            header = header if is_metric or names_scores(header) else ""
        score = ScoreColumn(column, Heading())
        unknown = []
        for label in filter(None, (header, *reversed(column.groups))):
            said = read_heading(label, any_dataset="test" not in self._given)
            if said.metric and not listed_metric(said.metric):
                unknown.append(said.metric)
                said = said._replace(metric=None)
            elif any(old and new and old != new for old, new in zip(score.says, said, strict=True)):
                unknown.append(label)
                continue
            score.says = Heading._make(old or new for old, new in zip(score.says, said, strict=True))
        for label in unknown:
            self._place(label, score)
        if self._is_plain(column) and not (score.says.metric or "metric" in self._given or self._alone):
            score.says = score.says._replace(metric=column.header)
        return score

    def _place(self, label: str, score: ScoreColumn) -> None:
        """A label that the vocabulary doesn't know names what the table still lacks."""
        says, header = score.says, score.column.header
        is_renamed = self._names.is_chosen(header) and not self._is_plain(score.column)
        is_default = self._metric is not None and squash(label) == squash(self._metric)
        if not says.metric and ("metric" not in self._given or is_renamed or is_default):
            score.says = says._replace(metric=label)
        elif not says.dataset and "test" not in self._given:
            score.says = says._replace(dataset=label)
        elif (says.metric and "method" in self._given) or score.method:
            score.subset = f"{label} {score.subset or ''}".strip()
        elif self._alone and not says.metric:
            self.remarks.append(f"'{shorten(label)}' was read as the score")
        elif "method" not in self._given:
            score.method = label
        elif self._metric and names_scores(label):
            score.says = says._replace(metric=label)
        elif self._metric:
            self._subsets.append(score.column)
            if says.split and not says.part:
                score.says = says._replace(part=label)
            else:
                score.subset = f"{label} {score.subset or ''}".strip()
        else:
            raise InputError(
                f"'{shorten(label)}' is one of several columns of numbers, and none is headed Score."
                " Say which holds it with --column HEADER=score"
            )

    def _drop_idle_groups(self) -> None:
        """A label such as "Quality" over some metrics tells nothing apart, so it names no subset."""
        grouped = [score for score in self.scores if score.column not in self._subsets]
        labels = [score.subset for score in grouped if score.subset]
        if labels and len({(score.says, score.method) for score in self.scores}) == len(self.scores):
            self.remarks.append(f"the labels above the metrics were not used: {_quoted(labels)}")
            for score in grouped:
                score.subset = None

    def _owner_of(self, spread: Column) -> ScoreColumn | None:
        """The scores that "F1 std" names, or else the ones to the left of a bare "Std"."""
        name = "" if self._names.field(spread.header) else squash(_SPREAD.sub("", spread.header))
        named = [s for s in self.scores if not name or squash(_MEAN.sub("", s.column.header)) == name]
        left = [score for score in named if score.column.index < spread.index]
        owner = left[-1] if left else named[0] if len(named) == 1 else None
        return owner if owner and owner.spread is None else None

    def _own_up_to_guesses(self) -> None:
        guessed = [score for score in self.scores if not self._names.is_chosen(score.column.header)]
        if unlisted := [s.column for s in guessed if s.says.metric and not names_scores(s.says.metric)]:
            self.remarks.append(
                f"read as metrics, though not known as such: {listing(unlisted)}"
                f" (--column '{unlisted[0].header}=ignore' leaves one out)"
            )
        if self._subsets:
            header = self._subsets[0].header
            self.remarks.append(
                f"read as subsets of the dataset, scored by {self._metric}: {listing(self._subsets)}"
                f" (--column '{header}=metric:{header}' makes one a metric)"
            )
        if methods := [score.method for score in guessed if score.method]:
            self.remarks.append(f"read as methods: {_quoted(methods)}")
        if datasets := [
            s.says.dataset for s in guessed if s.says.dataset and not is_listed_dataset(s.says.dataset)
        ]:
            self.remarks.append(f"read as datasets: {_quoted(datasets)}")
        if "test" in self._fields and any(score.says.dataset for score in guessed):
            self.remarks.append("where a header names a dataset, that is its scores' test dataset")


def _quoted(names: list[str]) -> str:
    return shorten(", ".join(f"'{name}'" for name in dict.fromkeys(names)), 200)
