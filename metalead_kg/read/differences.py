"""Keeps a change such as +0.4 from being ranked as a score, whichever format it comes from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from metalead_kg.model.records import Record
from metalead_kg.names.headings import is_a_row_of_differences
from metalead_kg.read.model import Entry, Item
from metalead_kg.read.scores import is_difference, written_sign


def doubting_differences(items: Iterable[Item]) -> Iterator[Item]:
    """Signed scores come last, when the other scores of their dataset and metric are known."""
    signs: dict[tuple[str, str], set[str]] = defaultdict(set)
    signed = []
    for item in items:
        if isinstance(item, Entry) and (record := item.record) and not record.doubt:
            if record.method and is_a_row_of_differences(record.method):
                yield Entry(item.paper, _in_doubt(record))
                continue
            sign = written_sign(record.printed)
            signs[record.test, record.metric].add(sign)
            if sign:
                signed.append((item.paper, record, sign))
                continue
        yield item
    for paper, record, sign in signed:
        is_change = is_difference(sign, record.metric, signs[record.test, record.metric])
        yield Entry(paper, _in_doubt(record) if is_change else record)


def _in_doubt(record: Record) -> Record:
    doubt = f"'{record.printed}' is a difference from another score; write the score itself"
    return record.model_copy(update={"doubt": doubt})
