"""Turns the values of one run of an evaluation tool into results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from metalead_kg.errors import InputError
from metalead_kg.model.records import Record
from metalead_kg.model.text import shorten, tidy
from metalead_kg.names.conditions import fold_conditions
from metalead_kg.read.fields import paper_from, plain_json, record_from
from metalead_kg.read.model import Entry, Item, Notice, ReadOptions, SetAside

MAX_VALUES = 500_000  # of one run; MTEB's largest files have about 200,000
_ALIKE = "the run gives another score for the same test, and nothing that tells them apart"


class RunValue(NamedTuple):
    """A number at a place in the file: the fields of its record, or the reason why it is none."""

    place: str
    number: Any
    meaning: Mapping[str, Any] | str


def run_items(model: str, values: Iterable[RunValue], options: ReadOptions) -> Iterator[Item]:
    """A run belongs to no paper, unless a default gives it one."""
    warnings: list[str] = []
    paper = paper_from({}, warnings.append, options.defaults)
    yield from (Notice("--default", warning) for warning in warnings)
    alike: dict[Any, list[Record]] = defaultdict(list)
    for count, (place, number, meaning) in enumerate(values, 1):
        if count > MAX_VALUES:
            raise InputError(f"the run has more than the limit of {MAX_VALUES:,} values. Split it.")
        try:
            if isinstance(meaning, str):
                raise InputError(meaning)
            given = {key: value for key, value in meaning.items() if value is not None}
            record = record_from({"Method": model, **given, "Result": number}, options.defaults)
            alike[record.test, record.metric, fold_conditions(record.conditions)].append(record)
        except InputError as error:
            place = shorten(tidy(place), 200)
            # Under these keys it can't be taken for a result when an export is read back.
            yield SetAside(
                paper, place, str(error), {"Of": model, "Place": place, "Cell": plain_json(number)}
            )
    for records in alike.values():
        if len({record.score for record in records}) > 1:
            yield from (Entry(paper, each.model_copy(update={"doubt": _ALIKE})) for each in records)
        else:
            yield from (Entry(paper, record) for record in records)
    if alike and not next(iter(alike.values()))[0].method:
        yield Notice("the run", "it doesn't name its model; --default method=NAME does")
