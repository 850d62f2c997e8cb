"""A score is converted only on evidence, and one whose scale can't be told is not ranked against the others."""

from decimal import Decimal

import pytest

from metalead_kg.graph.scales import verdicts
from metalead_kg.model.records import Record
from metalead_kg.names.folding import Names
from tests.support import columns, row

NAMES = Names()
WEAK, STRONG = "2401.00001", "2401.00002"


def scales(*scores):
    """Each score is its printed text, or that with its metric, test dataset and stated scale."""
    records = []
    for score in scores:
        printed, *more = [score] if isinstance(score, str) else score
        fields = {"metric": "Accuracy", "test": "Zork"} | dict(
            zip(("metric", "test", "scale"), more, strict=False)
        )
        records.append(Record(score=Decimal(printed.rstrip("%")), printed=printed, **fields))
    return verdicts([(record, NAMES.board(None, None, record.test, record.metric)) for record in records])


@pytest.mark.parametrize(
    ("paper", "first"),
    [
        (["0.9"], "unsure"),
        (["0.93"], "unsure"),
        (["0.9", "0.4", "0.2"], "unsure"),
        (["1.0"], "unsure"),
        (["0.931"], "fraction"),
        (["0.900"], "fraction"),
        (["0.93", "0.91", "0.88"], "fraction"),
        (["0.9", ("0.875", "F1")], "fraction"),
        ([("0.0004", "Accuracy", "Zork", "fraction")], "fraction"),
        ([("0.5", "Zorkness", "Zork", "fraction")], "fraction"),
        ([("0.05", "WER", "Zork", "fraction")], "fraction"),
        ([("0.931", "Accuracy", "Zork", "percent")], "as written"),
        (["0.8%"], "as written"),
        (["0.9", "25.2"], "as written"),
        (["0.95", "1.6"], "as written"),
        (["0.45", ("25.21", "Accuracy", "Quux")], "as written"),
        ([("0.9", "ROUGE-2"), ("12.3", "ROUGE-1")], "as written"),
        (["0.931", ("92.4", "Accuracy", "Quux")], "fraction"),
        (["0.93", ("92.4", "Accuracy", "Quux")], "unsure"),
        (["0.025", "92.4"], "unsure"),
        ([("0.856", "Error Rate")], "unsure"),
        ([("0.405", "MSE")], "as written"),
        (["0"], "as written"),
    ],
)
def test_the_evidence_of_a_paper(paper, first):
    assert scales(*paper)[0] == first


def test_a_lone_low_score_is_listed_and_not_ranked_until_it_is_settled(kg, write):
    kg.ingest(write("weak.json", [row(0.9, WEAK, metric="Accuracy", method="Weak")]))
    assert columns(kg.leaderboard(), "score") == [0.9]
    kg.ingest(write("strong.json", [row(25.2, STRONG, metric="Accuracy")]))
    for names in ("canonical", "exact"):
        [ranking] = kg.leaderboard(names=names).rankings
        assert (columns(ranking.rows, "score"), columns(ranking.doubts, "method", "printed")) == (
            [25.2],
            [("Weak", "0.9")],
        )
        assert columns(kg.query("state-of-the-art", names=names), "score", "results") == [(25.2, 1)]
    [doubt] = kg.query("doubts")
    assert ("fraction" in doubt["reason"], "`scale`" in doubt["remedy"]) == (True, True)
    kg.correct(
        write("fix.yaml", f"- id: '{doubt['id']}'\n  set: {{scale: percent}}\n  reason: It is 0.9%.\n")
    )
    assert (columns(kg.leaderboard(), "score"), kg.query("doubts")) == ([25.2, 0.9], [])


def test_the_ingest_that_brings_an_unsure_score_names_it(kg, write):
    [report] = kg.ingest(write("run.json", [row(0.9, WEAK, method="Weak"), row(25.2, STRONG, train=None)]))
    assert [place for place, _ in report.doubts] == ["Weak, ToyNER, F1, 0.9"]


@pytest.mark.parametrize(
    ("metric", "small", "ranked"), [("Blip", 0.05, 1), ("Blip", 0.9, 2), ("WER", 0.052, 1), ("MSE", 0.05, 2)]
)
def test_a_metric_that_may_be_below_one_is_in_doubt_only_across_a_gap(kg, write, metric, small, ranked):
    kg.ingest(write("run.json", [row(small, WEAK, metric=metric), row(3.1, STRONG, metric=metric)]))
    assert len(kg.leaderboard()) == ranked
