"""Keeps a change such as +0.4 from being ranked as a score, whichever format it comes from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from metalead_kg.model.records import Record
from metalead_kg.names.headings import is_a_row_of_differences
from metalead_kg.read.model import Entry, Item
from metalead_kg.read.scores import is_difference, written_sign


def doubting_differences(items: Iterable[Item]) -> Iterator[Item]:
    """Suspect scores come last, when the other scores of their dataset and metric are known."""
    signs: dict[tuple[str, str], set[str]] = defaultdict(set)
    least: dict[tuple[str, str], Decimal] = {}
    suspects = []
    for item in items:
        if isinstance(item, Entry) and (record := item.record) and not record.doubt:
            key, sign = (record.test, record.metric), written_sign(record.printed)
            is_named = is_a_row_of_differences(record.method or "")
            if not is_named:
                signs[key].add(sign)
            if sign or is_named:
                suspects.append((item.paper, record, sign, is_named))
                continue
            least[key] = min(record.score, least.get(key, record.score))
        yield item
    for paper, record, sign, is_named in suspects:
        key = record.test, record.metric
        # A system may be called Delta too, and then scores as the others do.
        is_system = record.method == "Delta" and 2 * record.score >= least.get(key, 0)
        is_change = (is_named and not is_system) or is_difference(sign, record.metric, signs[key])
        yield Entry(paper, _in_doubt(record) if is_change else record)


def _in_doubt(record: Record) -> Record:
    doubt = f"'{record.printed}' is a difference from another score; write the score itself"
    return record.model_copy(update={"doubt": doubt})
