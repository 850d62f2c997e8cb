"""How many output tokens `hybrid` needs beside `llm`, for the same results.

Both engines get the ideal reply: the one that gives what the `tables` engine finds in the corpus's papers. Each
reply is read back by its engine, and must give exactly those results.

    python -m benchmarks.hybrid_tokens [--tokenizer HuggingFaceTB/SmolLM2-135M-Instruct]
"""

import argparse
import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.extraction.llm.grid import AddressedTable, Spot, sheets_of
from metalead_kg.extraction.llm.hybrid import FIELDS, HybridReader
from metalead_kg.extraction.llm.listing import WholeTextReader
from metalead_kg.extraction.outcome import Outcome
from metalead_kg.extraction.rules.labels import bare_name
from metalead_kg.extraction.rules.tables_engine import TablesEngine
from metalead_kg.extraction.runs.pdfs import find_pdfs
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.document import Document
from metalead_kg.model.metalead_json import TYPE_NAMES
from metalead_kg.model.records import Record
from metalead_kg.read.pdf.document import read_document

TARGET = 0.2
Names = dict[tuple[int, int], str]
"""One field's name for each row and column."""


def ideal_listing(outcome: Outcome) -> str:
    keys = ("Task", "Train-Dataset", "Test-Dataset", "Metric", "Result", "Experiment-Type")
    results = [dict(zip(keys, _six_fields(record), strict=True)) for record in outcome.records]
    return json.dumps({"results": results}, ensure_ascii=False)


def ideal_labels(document: Document, outcome: Outcome) -> str:
    """With the systems' names and the reasons for skipping, which the reply to `llm` doesn't have."""
    sheets = sheets_of(document.tables)
    names = _names_by_field([spot for sheet in sheets for spot in sheet.spots], outcome)
    reply: dict[str, object] = {"contribution": f"The authors propose {outcome.findings['Own systems']}."}
    for field in FIELDS:
        addresses = defaultdict(list)
        for sheet in sheets:
            for name, address in _addresses(sheet, names[field]):
                addresses[name].append(address)
        reply[field] = [{"name": name, "at": " ".join(at)} for name, at in addresses.items()]
    return json.dumps(reply, ensure_ascii=False)


def _six_fields(record: Record) -> tuple[str | None, ...]:
    kind = TYPE_NAMES.get(record.experiment_type or "")
    return record.task, record.train, record.test, record.metric, str(record.score), kind


def _names_by_field(spots: list[Spot], outcome: Outcome) -> dict[str, Names]:
    """An empty name says that a number must have no label; a number that is left out may have any."""
    records = defaultdict(list)
    for record in (*outcome.records, *outcome.repeats):
        records[record.evidence, record.score].append(record)
    reasons = {(each.evidence, each.printed): each.reason for each in (*outcome.ignored, *outcome.unplaced)}
    names: dict[str, Names] = defaultdict(dict)
    for spot in spots:
        place = spot.place
        labels = {"skip": reasons.get((place.evidence, place.printed), "no result")}
        if found := records[place.evidence, place.number.value]:
            record = found.pop(0)
            task, train, test, metric, _, kind = _six_fields(record)
            system = None if record.method == bare_name(place.row.label) else record.method
            values = (None, task, train, test, metric, kind, system)
            labels = {field: value or "" for field, value in zip(FIELDS, values, strict=True)}
        for field, name in labels.items():
            names[field][spot.row, spot.column] = name
    return names


def _addresses(sheet: AddressedTable, names: Names) -> Iterator[tuple[str, str]]:
    """The whole table if it can be, else rows or columns, whichever leaves fewer single cells."""
    cells = {(s.row, s.column): names[s.row, s.column] for s in sheet.spots if (s.row, s.column) in names}
    if len(set(cells.values())) == 1:
        yield from ((name, sheet.name) for name in set(cells.values()) if name)
    elif cells:
        yield from min((list(_along(axis, cells)) for axis in (0, 1)), key=len)


def _along(axis: int, cells: Names) -> Iterator[tuple[str, str]]:
    lines: dict[int, set[str]] = defaultdict(set)
    for cell, name in cells.items():
        lines[cell[axis]].add(name)
    whole = {line: min(names) for line, names in lines.items() if len(names) == 1}
    for (name, _), run in groupby(enumerate(sorted(whole)), lambda pair: (whole[pair[1]], pair[1] - pair[0])):
        numbers = [f"{'rc'[axis]}{line}" for _, line in run]
        if name:
            yield name, "-".join(dict.fromkeys((numbers[0], numbers[-1])))
    yield from ((name, f"r{c[0]}:c{c[1]}") for c, name in cells.items() if name and c[axis] not in whole)


def measure(paths: Iterable[Path], vocabulary: Vocabulary, count: Callable[[str], int]) -> Counter[str]:
    tables = TablesEngine(vocabulary)
    llm, hybrid = WholeTextReader(vocabulary, None, None), HybridReader(vocabulary, None, None)
    totals: Counter[str] = Counter()
    for path in paths:
        document = read_document(path)
        wanted = tables.read(document)
        totals.update(papers=1, results=len(wanted.records))
        for reader, reply in ((llm, ideal_listing(wanted)), (hybrid, ideal_labels(document, wanted))):
            questions = reader.questions(document, path)
            got = reader.outcome(document, path, [question.read(reply) for question in questions])  # type: ignore[misc]
            if set(map(_six_fields, got.records)) != set(map(_six_fields, wanted.records)):
                raise SystemExit(f"{path.name}: the ideal reply to {reader.name} gives other results.")
            requests = [question.request() for question in questions]
            totals[f"{reader.name} output"] += count(reply)
            totals[f"{reader.name} input"] += sum(count(request.prompt) for request in requests)
            totals[f"{reader.name} expected output"] += sum(request.expected_tokens for request in requests)
            totals[f"{reader.name} expected input"] += sum(estimate_tokens(r.prompt) for r in requests)
    return totals


def _counter(tokenizer: str | None) -> Callable[[str], int]:
    if not tokenizer:
        return estimate_tokens
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_pretrained(tokenizer).compile()
    return lambda text: len(loaded.encode(text).ids)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--tokenizer", help="a Hugging Face model whose tokens to count, instead of estimating"
    )
    options = parser.parse_args()
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    if not (corpus / "papers").is_dir():
        print("Skipped: the corpus is absent. Set METALEAD_KG_CORPUS to its folder.")
        return
    vocabulary = Vocabulary.from_file(corpus / "metalead" / "gold.json")
    totals = measure(find_pdfs([corpus / "papers"]), vocabulary, _counter(options.tokenizer))
    print(
        f"{totals['results']:,} results of {totals['papers']} papers; tokens by {options.tokenizer or 'estimate'}"
    )
    for engine in ("llm", "hybrid"):
        for side in ("input", "output"):
            counted, expected = totals[f"{engine} {side}"], totals[f"{engine} expected {side}"]
            print(f"{engine:<7}{side:<7}{counted:>9,}   (a dry run expects {expected:,})")
    ratio = totals["hybrid output"] / totals["llm output"]
    print(f"hybrid needs {ratio:.3f} of the output tokens of llm; the target is {TARGET} or less.")
    raise SystemExit(ratio > TARGET)


if __name__ == "__main__":
    main()
