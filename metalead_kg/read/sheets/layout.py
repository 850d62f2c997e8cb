"""Decides which of a table's columns hold which field, and checks that every result gets what it needs."""

import re
from collections import Counter
from contextlib import suppress

from metalead_kg.errors import InputError
from metalead_kg.model.text import shorten
from metalead_kg.names.datasets import take_split
from metalead_kg.names.headings import is_listed_dataset, is_not_a_score, only_metric, read_heading
from metalead_kg.read.fields import experiment_type_from, squash
from metalead_kg.read.sheets.blocks import Header
from metalead_kg.read.sheets.columns import Column, columns_of, listing
from metalead_kg.read.sheets.header_names import FIELDS, IGNORE, HeaderNames, names_scores
from metalead_kg.read.sheets.numbers import DecimalMarks
from metalead_kg.read.sheets.profile import ColumnProfile, Profile
from metalead_kg.read.sheets.score_columns import ScoreColumns

_RANK = {name: rank for rank, name in enumerate(FIELDS)}
_BOARD_FIELDS = ("task", "test", "train", "metric")
_DERIVED = re.compile(
    r"(?:[Δ∆]|delta|diff(?:erence)?|gain|improvement)(?:\b.*|_.*)?|(?:is|has)_.+|p[ _-]?value", re.IGNORECASE
)
# Numbers under these say what was asked of a method, not how well it did.
_CONDITION = re.compile(
    r"k|topk|(?:up)?scale(?:factor)?|(?:forecast)?horizon|pred(?:iction)?len(?:gth)?|n?ways?"
)
_VAGUE_TYPE_HEADERS = ("type", "role", "kind", "methodtype")


class SheetLayout:
    """InputError says why a table can't be read, and which option would help."""

    def __init__(self, header: Header, profile: Profile, names: HeaderNames, sheet_name: str) -> None:
        self._names = names
        self.columns = columns_of(header, profile, names)
        self.fields: dict[str, Column] = {}
        self.others: list[Column] = []
        self.remarks: list[str] = []
        self.unused_titles: list[str] = []
        self.defaults = {
            field: value.replace("{sheet}", sheet_name) for field, value in names.defaults.items()
        }
        numeric = self._assign_fields()
        self._take_stated_fields(header, sheet_name)
        if not numeric and "printed" in self.fields:
            numeric = [self.fields["printed"]]
        found = ScoreColumns(numeric, names, set(self.fields), self.defaults)
        self.scores = found.scores
        self.others = sorted(self.others + found.others, key=lambda column: column.index)
        self.remarks += found.remarks
        self._check()
        self.marks = DecimalMarks(
            point=any(score.column.profile.marks.point for score in self.scores),
            comma=any(score.column.profile.marks.comma for score in self.scores),
        )

    @property
    def unrecognised(self) -> list[Column]:
        """The kept columns that may decide whether two rows are comparable."""
        return [
            column
            for column in self.others
            if column.header and not is_not_a_score(column.header) and not _DERIVED.fullmatch(column.header)
        ]

    def _has(self, field: str) -> bool:
        return field in self.fields or field in self.defaults

    def _assign_fields(self) -> list[Column]:
        """Gives back the columns that may hold scores."""
        numeric = []
        for column in sorted(self.columns, key=self._preference):
            field = self._field_of(column)
            is_row_number = column.index == 0 and not column.header
            rival = self.fields.get(field or "")
            if field in ("score", "uncertainty") or (field is None and self._may_hold_scores(column)):
                numeric.append(column)
            elif field and field != IGNORE and not rival:
                self.fields[field] = column
            elif rival and field == "subset" and self._names.is_chosen(rival.header):
                self.fields[f"subset {column.index}"] = column
            elif rival and field in _BOARD_FIELDS and squash(rival.header) == squash(column.header):
                raise InputError(
                    f"two columns are headed '{column.header}'. Put tables under each other, not side by side"
                )
            elif field != IGNORE and (column.profile.words or (column.profile.numbers and not is_row_number)):
                self.others.append(column)
        return sorted(numeric, key=lambda column: column.index)

    def _preference(self, column: Column) -> tuple[bool, int]:
        rank = _RANK.get(squash(column.header), len(_RANK) + (not column.header))
        return not self._names.is_chosen(column.header), rank

    def _field_of(self, column: Column) -> str | None:
        field, name, profile = self._names.field(column.header), squash(column.header), column.profile
        if self._names.is_chosen(column.header):
            return field
        if not column.header:  # the corner above the rows' names is often left empty
            is_first = not any(other.profile.words for other in self.columns[: column.index])
            return self._unnamed_field(profile) if is_first and profile.words > profile.numbers else None
        if field in ("test", "train") and names_scores(column.header) and profile.is_numeric:
            return None  # the scores on that split
        if (
            field in ("test", "train")
            and profile.values
            and not any(take_split(v)[0] for v in profile.values)
        ):
            return "split" if field == "test" else None  # its cells say "dev" or "train", and name no dataset
        if field == "experiment_type" and name in _VAGUE_TYPE_HEADERS:
            return field if _holds_types(profile) else None
        if field == "score" and profile.words and not profile.numbers and name not in ("score", "result"):
            return None
        return "url" if name == "source" and profile.holds_links else field

    def _unnamed_field(self, profile: ColumnProfile) -> str:
        are_datasets = 2 * sum(map(is_listed_dataset, profile.values)) > len(profile.values)
        return "test" if are_datasets else "method"

    def _may_hold_scores(self, column: Column) -> bool:
        if self._names.is_chosen(column.header):
            return True
        if not column.header or is_not_a_score(column.header) or _DERIVED.fullmatch(column.header):
            return False
        if _CONDITION.fullmatch(squash(column.header)):
            return False
        profile = column.profile
        return profile.is_numeric or (
            names_scores(column.header) and (profile.numbers > 0 or not profile.words)
        )

    def _take_stated_fields(self, header: Header, sheet_name: str) -> None:
        """What stands once for a whole table, in a title or as its sheet's name."""
        titles = [
            ":".join(cell.strip("#: ") for cell in row.filled) for row in header.above if len(row.filled) <= 2
        ]
        labels = (label for column in self.columns for label in (column.header, *column.groups) if label)
        by_column = {"test"} if any(map(is_listed_dataset, labels)) else set()
        for title in filter(None, (*reversed(titles), sheet_name)):
            field, value = _stated_by(title)
            if (field, value) == ("split", "test"):
                continue  # a bare name is the test split already, and a row that says "dev" must stay so
            if field and not self._has(field) and field not in by_column:
                self.defaults[field] = value
                self.remarks.append(
                    f"every row takes its {'dataset' if field == 'test' else field} from '{shorten(title)}'"
                )
            else:
                self.unused_titles.append(title)

    def _check(self) -> None:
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
        headings = [score.says for score in self.scores]
        given = {
            "task": self._has("task"),
            "dataset": self._has("test") or all(says.dataset for says in headings),
            "metric": self._has("metric")
            or all(says.metric or only_metric(says.dataset or "") for says in headings),
        }
        if lacking := [field for field, is_given in given.items() if not is_given]:
            defaults = " ".join(f"--default {field}=NAME" for field in lacking)
            raise InputError(
                f"no column gives the {' or the '.join(lacking)}, among {headers}."
                f" Give {defaults}, or name its column with --column HEADER={lacking[0]}"
            )


def _holds_types(profile: ColumnProfile) -> bool:
    """A column "Type" may as well hold "CNN" and "Transformer"."""
    known = 0
    for value, count in profile.values.items():
        with suppress(InputError):
            known += count * bool(experiment_type_from(value))
    return 2 * known >= profile.values.total()


def _stated_by(title: str) -> tuple[str | None, str]:
    """The field that "Task: NER", "Dev results" or a listed dataset gives, and its value."""
    name, _, value = map(str.strip, title.partition(":"))
    if value and FIELDS.get(squash(name)) in (*_BOARD_FIELDS, "split"):
        return FIELDS[squash(name)], value
    said = read_heading(title)
    metric, dataset, split = said.metric, said.dataset, said.whole_split
    return (
        (None, "") if metric else ("test", dataset) if dataset else ("split", split) if split else (None, "")
    )
