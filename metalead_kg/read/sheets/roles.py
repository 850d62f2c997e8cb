"""Decides which of a table's columns hold which field: by their headers, and else by their cells."""

import re

from metalead_kg.errors import InputError
from metalead_kg.names.conditions import only_conditions
from metalead_kg.names.datasets import take_split
from metalead_kg.names.folding import listed_metric
from metalead_kg.names.headings import is_not_a_score, read_heading
from metalead_kg.read.experiment_types import type_spelt
from metalead_kg.read.fields import squash
from metalead_kg.read.sheets.columns import SheetColumn
from metalead_kg.read.sheets.header_names import (
    BOARD_FIELDS,
    FIELDS,
    IGNORE,
    HeaderNames,
    has_metric,
    names_scores,
)

_RANK = {name: rank for rank, name in enumerate(FIELDS)}
_PART_OF_DATA = re.compile(r"class|categor|label|topic|subject|level|difficult|game|env|scene|entit", re.I)
_TRACKER = {"state", "status", "created", "runtime", "runid", "starttime", "duration", "sweep", "user"}
_DOWNLOAD = re.compile(
    r"(?:\W*(?:model|download|link|url|weights?|ckpt|checkpoint|config|log|github|baidu|google|drive|hf|"
    r"hugging ?face|here)s?)*\W*",
    re.IGNORECASE,
)
_VENUE = re.compile(r"[A-Z]\w*[A-Z]{2}\w*[ '’]{1,2}(?:20)?\d\d")


class ColumnRoles:
    def __init__(self, columns: list[SheetColumn], names: HeaderNames) -> None:
        self.columns, self.names = columns, names
        self.is_tracker = len(_TRACKER.intersection(squash(column.header) for column in columns)) > 1
        self.fields: dict[str, SheetColumn] = {}
        self.conditions: dict[str, SheetColumn] = {}
        self.subsets: list[SheetColumn] = []
        self.numeric: list[SheetColumn] = []  # those that may hold scores
        self.others: list[SheetColumn] = []
        for column in sorted(columns, key=self._preference):
            self._assign(column)
        self.numeric.sort(key=lambda column: column.index)
        self.others.sort(key=lambda column: column.index)
        self._name_by_values()
        if not self.numeric and "printed" in self.fields:
            self.numeric = [self.fields["printed"]]

    def _preference(self, column: SheetColumn) -> tuple[bool, int]:
        return not self.names.is_chosen(column.header), _RANK.get(squash(column.header), len(_RANK))

    def _assign(self, column: SheetColumn) -> None:
        field = self._field_of(column)
        rival, is_row_number = self.fields.get(field or ""), column.index == 0 and column.is_numeric
        if field in ("score", "uncertainty") or (field is None and self._may_hold_scores(column)):
            self.numeric.append(column)
        elif field == "subset":
            self.subsets.append(column)
        elif field == "condition":
            self.conditions[self.names.condition(column.header) or column.header] = column
        elif field and field != IGNORE and not rival:
            self.fields[field] = column
        elif rival and field in BOARD_FIELDS and squash(rival.header) == squash(column.header):
            raise InputError(
                f"two columns are headed '{column.header}'. Put tables under each other, not side by side"
            )
        elif field != IGNORE and (column.header or (column.values and not is_row_number)):
            self.others.append(column)

    def _field_of(self, column: SheetColumn) -> str | None:
        """The field that its header names, unless its cells belie that."""
        field, name = self.names.field(column.header), squash(column.header)
        if self.names.is_chosen(column.header) or not column.values:
            return field
        if (
            field in ("test", "train")
            and take_split(column.header)[1]
            and (column.is_numeric or column.groups)
        ):
            return None  # the scores on that split
        if field in ("test", "train") and not any(take_split(value)[0] for value in column.values):
            return "split" if field == "test" else None  # its cells say "dev" or "train", and name no dataset
        if name == "source":
            return "url" if column.holds_links else None
        is_belied = (
            (
                name in ("type", "role", "kind", "methodtype")
                and not column.mostly(lambda v: type_spelt(squash(v)))
            )
            or (field in ("code_links", "subset", "task") and column.is_numeric and not column.is_whole)
            or (field == "condition" and column.groups and not column.is_whole)
            or (field == "score" and not column.numbers and name not in ("score", "result"))
            or (field == "method" and column.holds_links and column.mostly(_DOWNLOAD.fullmatch))
            or (name == "config" and column.holds_links)
            or (field == "key" and column.mostly(_VENUE.fullmatch))
            or (
                self.is_tracker
                and (name == "config" or column.mostly(lambda v: v.lower() in ("true", "false")))
            )
        )
        return None if is_belied else field

    def _may_hold_scores(self, column: SheetColumn) -> bool:
        if self.names.is_chosen(column.header) or self.names.is_kept(column.header):
            return True
        if not column.header or squash(column.header) == "scale" or any(map(is_not_a_score, column.groups)):
            return False
        is_named = names_scores(column.header) and bool(column.numbers or not column.values)
        return bool(column.is_numeric or is_named) and not is_not_a_score(column.header)

    def _name_by_values(self) -> None:
        """A "Task" may list datasets, and the column that names the rows is often headed oddly or not at all."""
        end = next((column.index for column in self.columns[1:] if column.is_numeric), len(self.columns))
        loose = [
            column
            for column in self.others
            if column.values and not column.is_numeric and column.index <= end
        ]
        is_measured = any(has_metric(c.header) or self.names.field(c.header) for c in self.numeric)
        by_dataset = [
            any(read_heading(label).dataset for label in (c.header, *c.groups)) for c in self.numeric
        ]
        for field, column in [
            *self.fields.items(),
            *(("", c) for c in loose if not c.header or c.index == 0),
        ]:
            if field not in ("", "task", "test", "metric", "method") or self.names.is_chosen(column.header):
                continue
            # In the corner, "Metric" or "Dataset" may be the label of the header's own row.
            is_corner = field == "metric" and column.index == 0 and not column.mostly(has_metric)
            if column.mostly(lambda cell: read_heading(cell).dataset and not listed_metric(cell)):
                self._move(column, "test")
            elif is_corner and any(listed_metric(other.header) for other in self.numeric):
                self._move(column, "test" if "method" in self.fields or self.numeric[0].groups else "method")
            elif field == "test" and by_dataset and all(by_dataset):
                self._move(column, "method")
        has_methods_across = self.fields.keys() & {"test", "metric"} and not is_measured
        for column in loose:
            is_label = not (
                column in self.fields.values() or column.mostly(only_conditions) or column.holds_marks
            )
            if is_label and not (
                self.is_tracker or _PART_OF_DATA.match(column.header) or self.names.field(column.header)
            ):
                self._move(
                    column,
                    "metric" if column.mostly(listed_metric) else "" if has_methods_across else "method",
                )

    def _move(self, column: SheetColumn, field: str) -> None:
        if field and field not in self.fields and (field == "test" or field not in self.names.defaults):
            self.fields = {name: other for name, other in self.fields.items() if other is not column} | {
                field: column
            }
            self.others = [other for other in self.others if other is not column]
