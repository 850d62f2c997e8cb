"""The exports that other tools read are also read back."""

import pytest

from metalead_kg import KnowledgeGraph
from tests.read.own_data.reading import read
from tests.support import EXAMPLE, row

AWKWARD = [
    row(
        "−0.12",
        metric="Pearson",
        method="=SUM(A1)",
        notes='a "quoted", note; more',
        code=["https://a.example/x", "https://b.example"],
    ),
    row("91.62 (± 0.33)", method="+ CRF", type="variation", test="ToyNER dev", train="ToyNER + Wiki"),
    row(
        "1.234",
        method="'-x",
        metric="Test perplexity",
        type=None,
        train=None,
        evidence={"page": 3, "table": "2"},
    ),
    row("91,5", method="Total", paper="A paper with a title", authors=["Kim, A.", "Li, B."], year="2019"),
    row(88, method="2", paper=None, confidence=0.5),
    row(88, method="2", paper=None, confidence=0.5),
    row(93, method="-", metric="P/R", test="2014", task="no"),
]


def contents(path):
    """Every record with its paper. A CSV has no column for the run that made them."""
    entries = read(path).entries
    return sorted(
        (paper.model_dump_json(exclude={"run"}) if paper else "", record.to_json())
        for paper, record in entries
    )


@pytest.mark.parametrize("name", ["back.csv", "back.yaml"])
def test_awkward_records(write, kg, tmp_path, name):
    kg.ingest(original := write("a.json", AWKWARD))
    kg.export(tmp_path / name)
    assert len(contents(original)) == len(AWKWARD)
    assert contents(tmp_path / name) == contents(original)


@pytest.mark.parametrize("name", ["back.csv", "back.yaml"])
def test_the_example(example, tmp_path, name):
    example.export(tmp_path / name)
    assert contents(tmp_path / name) == contents(EXAMPLE)


def test_the_gold(gold, corpus, tmp_path):
    gold.export(tmp_path / "back.csv")
    assert contents(tmp_path / "back.csv") == contents(corpus / "metalead" / "gold.json")


def test_a_csv_of_several_sources_restores_them(write, kg, tmp_path):
    kg.ingest([write("a.json", [row(90), row(91)]), write("b.json", [row(90)])])
    kg.export(tmp_path / "back.csv")
    other = KnowledgeGraph(tmp_path / "other")
    assert [(report.source, report.results) for report in other.ingest(tmp_path / "back.csv")] == [
        ("a", 2),
        ("b", 1),
    ]
    assert len(other.leaderboard(all_rows=True)) == 2


def test_the_same_rows_in_another_order_add_nothing(write, cli):
    lines = ["p1,A,88.0", "p1,B,88.0", ",C,87"]
    options = ("--default", "task=NER", "--default", "dataset=Toy", "--column", "Net=method")
    first = cli("ingest", write("t.csv", "\n".join(["Paper,Net,F1", *lines])), *options)
    assert "3 results from 1 paper" in first.stderr and "line 4: it names no paper" in first.stderr
    again = cli("ingest", write("t.csv", "\n".join(["Paper,Net,F1", *lines[::-1]])), *options)
    assert "Nothing added" in again.stderr
