"""A result's corrections as the one rule that the graph applies.

A rule has a `reason`, and one of `set`, `exclude` and `add`. Where a column's correction crosses a row's, it also
keeps them as `parts`, so that each can be given again without undoing the other.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from metalead_kg.model.records import Evidence, Record
from metalead_kg.model.text import tidy
from metalead_kg.names.citations import strip_citation
from metalead_kg.names.conditions import fold_conditions, take_conditions

Rule = dict[str, Any]


class TablePlace(NamedTuple):
    """Some cells of a paper's tables. What is None may be anything."""

    page: str | None = None
    table: str | None = None
    row: str | None = None
    column: str | None = None

    def holds(self, evidence: Evidence | None) -> bool:
        """A row may go without its citation, and a column by any levels of its header."""
        if evidence is None:
            return not any(self)
        row = _label(evidence.row)
        return (
            (not self.page or self.page == str(evidence.page))
            and (not self.table or _table_number(self.table) == _table_number(evidence.table))
            and (not self.row or _label(self.row) in (row, _label(strip_citation(str(evidence.row)))))
            and (not self.column or _levels(self.column) <= _levels(evidence.column))
        )


def parts_of(rule: Mapping[str, Any] | None) -> list[Rule]:
    if rule is None:
        return []
    return list(
        rule.get("parts") or [{key: rule[key] for key in ("reason", "set", "exclude") if key in rule}]
    )


def with_part(rule: Mapping[str, Any] | None, part: Rule, record: Record) -> Rule:
    """The new part comes last, in the place of any that chose the result in the same way."""
    others = [other for other in parts_of(rule) if other.get("chosen_by") != part.get("chosen_by")]
    return rule_of([*others, part], record)


def rule_of(parts: Sequence[Rule], record: Record) -> Rule:
    """Later parts have the say on a field, and any part can exclude the result."""
    excluding = [part for part in parts if part.get("exclude")]
    rule: Rule = {"reason": " ".join(dict.fromkeys(part["reason"] for part in excluding or parts))}
    rule |= {"exclude": True} if excluding else {"set": _changes(parts, record)}
    return rule if parts == [rule] else rule | {"parts": list(parts)}


def _changes(parts: Sequence[Rule], record: Record) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    conditions = record.conditions
    for part in parts:
        changes |= part["set"]
        if renamed := _conditions_in_names(part["set"], conditions):
            changes["conditions"] = conditions = dict(fold_conditions(conditions)) | renamed
        if "conditions" in part["set"]:
            given = part["set"]["conditions"]
            merged = {**dict(fold_conditions(conditions)), **given} if given else {}
            changes["conditions"] = conditions = {name: value for name, value in merged.items() if value}
    if (
        record.scale
        and "score" in changes
        and (abs(Decimal(changes["score"])) > 1 or "%" in changes["printed"])
    ):
        changes.setdefault("scale", None)  # its file's word for the scale is not about this number
    return changes


def _conditions_in_names(changes: Mapping[str, Any], stated: Mapping[str, str]) -> dict[str, str]:
    """Those that a new name, such as "BoolQ 1-shot", gives otherwise than the record, which would outrank it."""
    names = filter(None, (changes.get(field) for field in ("task", "train", "test", "metric")))
    inside = {key: value for name in names for key, value in take_conditions(name)[1].items()}
    own = dict(fold_conditions(stated))
    return {key: value for key, value in fold_conditions(inside) if own.get(key, value) != value}


def _label(text: object) -> str:
    return "" if text is None else tidy(str(text)).casefold()


def _table_number(text: str | None) -> str:
    return _label(text).removeprefix("table").strip(" .:")


def _levels(column: object) -> set[str]:
    return set(_label(column).split(" / "))
