"""Each file of papers/ is an invented paper, then `=====` and what some of its numbers are.

A line of those is `number | task | test dataset | metric | type`, with `train -> test` where they differ, `*` for
what isn't checked and `"` for the line above's; or `number | ignored`, or `number | unplaced`.
"""

from pathlib import Path

import pytest

from metalead_kg.extraction.review.verdicts import verdicts_by_table
from metalead_kg.extraction.rules.tables_engine import TablesEngine

PAPERS = sorted((Path(__file__).parent / "papers").glob("*.txt"))


@pytest.fixture(scope="module")
def engine():
    return TablesEngine()


def fields(verdict):
    if not (record := verdict.record):
        return [verdict.kind]
    data = record.test if record.test.startswith(record.train or "") else f"{record.train} -> {record.test}"
    return [record.task, data, record.metric, record.experiment_type]


@pytest.mark.parametrize("path", PAPERS, ids=lambda path: path.stem)
def test_numbers_are_what_the_paper_says(path, engine, document):
    text, answers = path.read_text(encoding="utf-8").split("=====")
    tables = verdicts_by_table(engine.read(document(text))).values()
    verdicts = {verdict.printed.split()[0]: verdict for table in tables for verdict in table}
    wrong, above = [], []
    for line in answers.strip().splitlines():
        number, *wanted = (part.strip() for part in line.split("|"))
        if len(wanted) > 1:
            wanted = above = [above[at] if part == '"' else part for at, part in enumerate(wanted)]
        found = fields(verdicts[number])
        if len(found) != len(wanted) or any(w not in ("*", f) for w, f in zip(wanted, found, strict=True)):
            wrong.append(f"{number}: wanted {wanted}, got {found} ({verdicts[number].reason})")
    assert not wrong, "\n".join(wrong)
