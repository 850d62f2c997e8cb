"""Decides which of a table's columns hold which field, and checks that every result gets what it needs."""

import re
from collections import Counter

from metalead_kg.errors import InputError
from metalead_kg.model.text import digest, shorten
from metalead_kg.names.conditions import condition_name, only_conditions
from metalead_kg.names.datasets import take_split
from metalead_kg.names.folding import listed_metric
from metalead_kg.names.headings import (
    is_listed_dataset,
    is_not_a_score,
    only_metric,
    read_heading,
    with_subset,
)
from metalead_kg.read.experiment_types import type_spelt
from metalead_kg.read.fields import is_web_link, squash
from metalead_kg.read.grids.model import Sheet, SheetRow, TableTitle, rich
from metalead_kg.read.sheets.blocks import Header
from metalead_kg.read.sheets.columns import SheetColumn, columns_of, listing
from metalead_kg.read.sheets.header_names import FIELDS, IGNORE, HeaderNames, names_scores
from metalead_kg.read.sheets.numbers import DecimalMarks
from metalead_kg.read.sheets.score_columns import ScoreColumns, has_metric
from metalead_kg.read.sheets.titles import read_titles

_RANK = {name: rank for rank, name in enumerate(FIELDS)}
_BOARD_FIELDS = ("task", "test", "train", "metric")
_VAGUE_TYPE_HEADERS = ("type", "role", "kind", "methodtype")
_WORDY = ("code_links", "subset", "task")
_PARTS_OF_DATA = re.compile(
    r"class|categor|label|topic|subject|level|difficult|game|env|scene|entit|feature", re.I
)
_NO_RESULTS = re.compile(r"statistic|hyper-?param|\b(?:training|inference|running) (?:time|cost|speed)", re.I)
_TRACKER = frozenset(
    {"state", "status", "created", "runtime", "runid", "starttime", "duration", "sweep", "user"}
)


class SheetLayout:
    """InputError says why a table can't be read, and which option would help."""

    def __init__(self, sheet: Sheet, header: Header, sample: list[SheetRow], names: HeaderNames) -> None:
        self._names = names
        self.columns = columns_of(header, sample, names)
        self.fields: dict[str, SheetColumn] = {}
        self.conditions: dict[str, SheetColumn] = {}
        self.subsets: list[SheetColumn] = []
        self.others: list[SheetColumn] = []
        self.remarks: list[str] = []
        self.variant = ""  # what keeps its boards from another table's
        self.defaults = {key: value.replace("{sheet}", sheet.name) for key, value in names.defaults.items()}
        self.is_tracker = len(_TRACKER.intersection(squash(column.header) for column in self.columns)) > 1
        numeric = self._assign_fields()
        if not numeric and "printed" in self.fields:
            numeric = [self.fields["printed"]]
        hints = self._take_titles(sheet, header, numeric)
        found = ScoreColumns(
            numeric, names, set(self.fields), self.defaults, hints, is_tracker=self.is_tracker
        )
        self.scores, self.metric = found.scores, found.metric
        self.others = sorted(self.others + found.others, key=lambda column: column.index)
        self.remarks += found.remarks
        for column in self.others if "condition" in hints else ():
            if not column.header and column.is_numeric and column.is_whole:
                self.conditions[hints["condition"]] = column
        self._check(sheet, sample)
        self.marks = DecimalMarks()
        for cell in {cell for score in self.scores for cell in score.column.numbers}:
            self.marks.note(cell)

    def _assign_fields(self) -> list[SheetColumn]:
        """Gives back the columns that may hold scores."""
        numeric = []
        for column in sorted(self.columns, key=self._preference):
            field = self._field_of(column)
            rival = self.fields.get(field or "")
            if field in ("score", "uncertainty") or (field is None and self._may_hold_scores(column)):
                numeric.append(column)
            elif field == "subset":
                self.subsets.append(column)
            elif field == "condition":
                self.conditions[self._names.condition(column.header) or column.header] = column
            elif field and field != IGNORE and not rival:
                self.fields[field] = column
            elif rival and field in _BOARD_FIELDS and squash(rival.header) == squash(column.header):
                raise InputError(
                    f"two columns are headed '{column.header}'. Put tables under each other, not side by side"
                )
            elif field != IGNORE and (
                column.header or (column.values and (column.index or not column.is_numeric))
            ):
                self.others.append(column)
        self._name_by_values()
        return sorted(numeric, key=lambda column: column.index)

    def _preference(self, column: SheetColumn) -> tuple[bool, int]:
        return not self._names.is_chosen(column.header), _RANK.get(squash(column.header), len(_RANK))

    def _field_of(self, column: SheetColumn) -> str | None:
        field, name = self._names.field(column.header), squash(column.header)
        if self._names.is_chosen(column.header):
            return field
        if field in ("test", "train") and names_scores(column.header) and column.is_numeric:
            return None  # the scores on that split
        if field in ("test", "train") and column.values and not any(take_split(v)[0] for v in column.values):
            return "split" if field == "test" else None  # its cells say "dev" or "train", and name no dataset
        if field == "experiment_type" and name in _VAGUE_TYPE_HEADERS:  # it may as well hold "CNN"
            return field if column.mostly(lambda value: type_spelt(squash(value))) else None
        if field in _WORDY and column.is_numeric and not column.is_whole:
            return None  # scores, as under "Code"
        if self.is_tracker and (
            name == "config" or column.mostly(lambda cell: cell.lower() in ("true", "false"))
        ):
            return None
        if (
            field == "metric"
            and not column.mostly(has_metric)
            and any(listed_metric(c.header) for c in self.columns)
        ):
            return "test" if column.index == 0 else None  # it is the label of the header's own row
        if field == "score" and column.values and not column.numbers and name not in ("score", "result"):
            return None
        if field == "condition" and (column.groups or only_conditions(column.header)) and not column.is_whole:
            return None  # the scores under that condition, as under "CoT"
        is_link = name == "source" and column.mostly(lambda cell: is_web_link(cell) or rich(cell).links)
        return "url" if is_link else field

    def _may_hold_scores(self, column: SheetColumn) -> bool:
        if self._names.is_chosen(column.header) or self._names.is_kept(column.header):
            return True
        if not column.header or squash(column.header) == "scale" or any(map(is_not_a_score, column.groups)):
            return False
        is_named = names_scores(column.header) and bool(column.numbers or not column.values)
        return (column.is_numeric or is_named) and not is_not_a_score(column.header)

    def _name_by_values(self) -> None:
        """A "Task" may list datasets, and the column that names the rows is often headed oddly or not at all."""
        loose = sorted((c for c in self.others if c.values and not c.is_numeric), key=lambda c: c.index)
        loose = [column for column in loose if not any(c.numbers for c in self.columns[1 : column.index])]
        if "test" not in self.fields:
            named = (self.fields[field] for field in ("task", "metric", "method") if field in self.fields)
            for column in (*named, *(c for c in loose if not c.header or c.index == 0)):
                if not self._names.is_chosen(column.header) and column.mostly(_names_a_dataset):
                    self.fields = {f: c for f, c in self.fields.items() if c is not column} | {"test": column}
                    break
        headers = [column.header for column in self.columns if column.is_numeric]
        if self.fields.keys() & {"test", "metric"} and not any(
            has_metric(h) or self._names.field(h) for h in headers
        ):
            loose = [
                column for column in loose if column.mostly(listed_metric)
            ]  # the methods are the columns
        for column in loose:
            if column in self.fields.values() or column.mostly(only_conditions):
                continue
            field = "metric" if column.mostly(listed_metric) else "method"
            is_part = _PARTS_OF_DATA.match(column.header) or self._names.field(column.header)
            if (
                field not in self.fields
                and field not in self.defaults
                and not is_part
                and not self.is_tracker
            ):
                self.fields[field] = column
        self.others = [column for column in self.others if column not in self.fields.values()]

    def _take_titles(self, sheet: Sheet, header: Header, numeric: list[SheetColumn]) -> dict[str, str]:
        """What stands once for a whole table. Gives back what holds only if its headers say nothing."""
        self.titles = [*sheet.titles, *([TableTitle(sheet.name, "label")] if sheet.name else [])]
        for row in header.above:
            name, _, value = ":".join(cell.strip("#: ") for cell in row.filled[:3]).partition(":")
            field = FIELDS.get(squash(name)) if value and len(row.filled) <= 2 else None
            if field in (*_BOARD_FIELDS, "split") or (value and condition_name(name)):
                self.defaults.setdefault(field or name, value.strip())
            elif len(row.filled) == 1:
                self.titles.append(TableTitle(row.filled[0], "heading" if sheet.line else "label"))
        self.headings = tuple(title for title in self.titles if title.kind != "sentence")
        self.is_on_page = bool(sheet.line)
        labels = [label for column in numeric for label in (column.header, *column.groups)]
        has_own = "test" in self.fields or any(read_heading(label).dataset for label in labels)
        methods = self.fields["method"].values if "method" in self.fields else labels
        lacks_method = "method" not in (*self.fields, *self.defaults) and len(set(labels)) < 12
        needs = {"test"} - ({"test"} if has_own else set()) | ({"method"} if lacks_method else set())
        self.said = said = read_titles(self.titles, set(methods), needs=needs)
        if said.fields.get("split") == "test":
            del said.fields[
                "split"
            ]  # a bare name is the test split already, and a row that says "dev" stays so
        if not has_own and "test" not in self.defaults and "test" in said.hints:
            said.fields.setdefault("test", said.hints["test"])
        for field, value in said.fields.items():
            # A page's own headings outrank what is given for the rows that have none.
            if field not in self.fields and (field not in self.defaults or (sheet.line and field != "task")):
                self.defaults[field] = value
                if not sheet.line:
                    self.remarks.append(
                        f"its {'dataset' if field == 'test' else field} is '{shorten(value)}', by its title"
                    )
        if "test" in self.defaults and not has_own:
            for variant in said.variants:
                joined = f"{self.defaults['test']} {variant}"  # as "COCO 2017" is
                self.defaults["test"] = (
                    joined if is_listed_dataset(joined) else with_subset(self.defaults["test"], variant)
                )
        self.has_own_datasets = has_own
        said.conditions |= {
            name: self.defaults.pop(name) for name in list(self.defaults) if condition_name(name)
        }
        return said.hints

    def _check(self, sheet: Sheet, sample: list[SheetRow]) -> None:
        headers = listing([column for column in self.columns if column.header])
        if not self.scores:
            raise InputError(f"no column holds scores, among {headers}. Name one with --column HEADER=score")
        same = Counter(score.meaning for score in self.scores)
        if twin := next((score for score in self.scores if same[score.meaning] > 1), None):
            one, other, *_ = (score.column for score in self.scores if score.meaning == twin.meaning)
            raise InputError(
                f"nothing tells the scores under {listing([one, other])} apart (columns {one.index + 1} and"
                f" {other.index + 1}). Put each one's dataset or split in its header, or give --column HEADER=ignore"
            )
        given = {*self.fields, *self.defaults}
        metrics = [score.says.metric for score in self.scores]
        is_measured = "metric" in given or any(map(has_metric, filter(None, metrics)))
        datasets = [score.says.dataset or self.defaults.get("test") for score in self.scores]
        named = [*filter(None, datasets), *(self.fields["test"].values[:50] if "test" in self.fields else ())]
        is_known = any(map(is_listed_dataset if sheet.line else only_metric, named)) or any(
            map(has_metric, named)
        )
        if not is_measured and not self._names.keeps:
            around = " ".join((self.columns[0].header, *(title.text for title in self.titles[-1:])))
            counts = (
                sheet.line
                and all(score.column.is_whole for score in self.scores)
                and self._names.field(self.columns[0].header) != "method"
            )
            if counts or _NO_RESULTS.search(around) or self.columns[0].mostly(is_not_a_score):
                raise InputError("the numbers are counts or settings, as no header names a metric")
            stated = "test" in self._names.defaults or "key" in given
            if not (
                is_known
                or ((stated or "test" in self.fields) and all(metrics))
                or (self.metric and all(datasets))
            ):
                raise InputError(
                    f"no column gives the metric, among {headers}."
                    " Give --default metric=NAME, or name its column with --column HEADER=metric"
                )
        if "test" not in self.fields and not all(datasets):
            first = [cell for row in sample[:1] for cell in row.filled]
            self.defaults["test"] = (
                f"Unnamed dataset {digest(squash(''.join(sorted(map(squash, first)))), 6)}"
            )
            self.remarks.append(
                f"nothing names its dataset, so its results are ranked only with each other, on"
                f" '{self.defaults['test']}'; --default dataset=NAME names it"
            )


def _names_a_dataset(cell: str) -> bool:
    dataset = read_heading(cell).dataset
    return bool(dataset and not listed_metric(cell))
