"""The examples and tables of docs/own-data.md are true, and the counts of real archives hold."""

import re
import shlex

import pytest

from metalead_kg.read.fields import squash
from metalead_kg.read.sheets.header_names import FIELDS
from tests.read.own_data.reading import read
from tests.support import ROOT, columns

PAGE = (ROOT / "docs" / "own-data.md").read_text(encoding="utf-8")


def test_the_two_tables(write, cli, kg):
    long, wide = re.findall(r"```csv\n(.*?)```", PAGE, re.DOTALL)
    options = shlex.split(re.search(r"metalead-kg ingest wide\.csv(.*)", PAGE)[1])
    assert cli("ingest", write("long.csv", long), "--strict").exit_code == 0
    assert cli("ingest", write("wide.csv", wide), *options, "--strict").exit_code == 0
    board = kg.leaderboard(test="CoNLL-2003 English", metric="F1")
    assert columns(board, "method", "score") == [
        ("large", 91.8),
        ("BLSTM-CNN-CRF", 91.21),
        ("LSTM-CRF", 90.94),
        ("small", 90.2),
    ]


def test_the_usual_headers():
    table = PAGE.partition("## Headers")[2].partition("## Layouts")[0]
    rows = re.findall(r"^\| `(\w+)` \| ([^(|]+)", table, re.MULTILINE)
    assert len(rows) == 11
    for field, headers in rows:
        assert {FIELDS[name] for name in map(squash, headers.split(",")) if name} == {FIELDS[field]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nlp-progress", (1036, 94, 65, 23)),
        ("eff", (1714, 0, 0, 0)),
        ("ogb", (475, 244, 0, 13)),
        ("snli", (127, 64, 1, 0)),
    ],
)
def test_every_value_of_papers_with_code_is_a_result_or_set_aside(corpus, name, expected):
    found = read(corpus / "pwc" / f"{name}.json")
    sizes, missing = (sum(word in reason for _, reason in found.set_aside) for word in ("a size", "missing"))
    assert (len(found.entries), sizes, missing, len(found.set_aside) - sizes - missing) == expected
