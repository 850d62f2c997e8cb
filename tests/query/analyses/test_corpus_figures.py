"""The catalogue on the METALEAD gold. The figures were worked out from the file by a separate script."""

import json
from collections import Counter
from functools import cache

import pytest

from tests.support import columns

CONLL = "CoNLL-2003 - English"


@pytest.fixture(scope="module")
def ask(gold):
    return cache(lambda name, **parameters: gold.query(name, parameters))


def among(rows, **values):
    return [row for row in rows if all(row[column] == value for column, value in values.items())]


def cells_and_papers(rows):
    return len(rows), len({row["paper"] for row in rows})


@pytest.mark.parametrize(
    ("test", "metric", "expected"),
    [
        (CONLL, "F1", (244, 14, 94.3, "2020.emnlp-main.523", None, 96.4)),
        ("CNN/DailyMail", "ROUGE-2", (106, 9, 23.55, "2203.16804", 24.09, 31.24)),
        ("WMT'14 EN-DE", "BLEU", (57, 6, 30.1, "2008.07772", None, None)),
        ("ATIS", "F1", (60, 5, 96.89, "1812.10235", None, None)),
        ("ATIS", "Accuracy", (57, 5, 98.99, "1812.10235", None, None)),
        ("ATIS", "Overall-Accuracy", (40, 4, 86.96, "2020.emnlp-main.152", 88.64, 88.6)),
        ("WikiText-103", "Perplexity", (15, 2, 23.3, "2002.03184", None, 20.5)),
    ],
)
def test_state_of_the_art(ask, test, metric, expected):
    rows = among(ask("state-of-the-art"), test=test, metric=metric)
    shown = ("results", "papers", "score", "paper", "better_variation", "better_baseline")
    assert columns(rows, *shown) == [expected]


def test_main_boards_and_cells(ask):
    assert len(ask("state-of-the-art")) == 146
    assert sum(columns(ask("coverage"), "boards")) == 251
    assert sum(columns(ask("coverage"), "results")) == 3568
    assert len(ask("gains", boards="all")) == 439


@pytest.mark.parametrize(
    ("test", "metric", "records", "undated"),
    [
        (CONLL, "F1", [91.62, 91.85, 93.09, 93.5, 94.3], [("128538", 93.76)]),
        ("CNN/DailyMail", "ROUGE-2", [16.25, 20.21, 20.34, 21.28, 21.47, 23.55], []),
        ("WMT'14 EN-DE", "BLEU", [28.49, 29.7, 29.9, 30.1], [("wang19f", 29.52)]),
        ("WikiText-103", "Perplexity", [23.3], [("wang19f", 28.0)]),
    ],
)
def test_progress(ask, test, metric, records, undated):
    rows = among(ask("progress"), test=test, metric=metric)
    assert columns([row for row in rows if row["date"]], "score") == records
    assert columns(among(rows, date=None), "paper", "score") == undated


def test_progress_is_dated(ask):
    dates = columns(among(ask("progress"), test=CONLL, metric="F1"), "date")
    assert [date[:4] for date in dates if date] == ["2015", "2017", "2018", "2019", "2020"]
    for metric in ("F1", "Accuracy"):
        assert columns(among(ask("progress"), test="ATIS", metric=metric), "date")[-1] == "2018-12"


def test_kinds_of_train_test_difference(ask):
    assert columns(ask("train-test-differences"), "kind", "results", "names_differ") == [
        ("same", 2943, 0),
        ("dev", 349 + 14, 349),
        ("subset", 214, 214),
        ("other family", 29, 29),
        ("train variant", 15, 15),
        ("train split", 4, 4),
    ]


def test_transfer_pairs(ask):
    pairs = Counter()
    for row in among(ask("transfer-matrix"), domain="cross"):
        pairs[row["train"], row["test"]] += row["results"]
    assert pairs == Counter(columns(ask("cross-domain"), "train", "test"))
    assert (len(pairs), pairs.total()) == (12, 29)
    assert pairs.most_common(3) == [
        ((CONLL, "CBS SciTech News"), 9),
        (("Gigaword", "Newsroom"), 8),
        (("Penn Treebank (PTB)", "Genia"), 3),
    ]
    assert set(columns(ask("cross-domain"), "paper")) == {"1911.10390", "2105.03654", "1703.06345"}


def test_generalisation_gaps(ask):
    def gaps(**values):
        return dict(columns(among(ask("generalisation-gap"), **values), "metric", "gap"))

    assert gaps(test="Newsroom", sense="same test set") == {
        "ROUGE-1": 5.04,
        "ROUGE-2": 5.03,
        "ROUGE-L": 4.91,
        "BERTScore": 3.46,
    }
    assert gaps(test="Newsroom", sense="same training set").items() >= {("ROUGE-1", -1.7), ("ROUGE-2", 1.36)}
    assert gaps(test="CBS SciTech News", sense="same training set") == {"F1": 17.18}
    assert gaps(test="CBS SciTech News", sense="same test set") == {}
    assert gaps(train="Penn Treebank (PTB)", test=CONLL) == {"F1": 16.34}


@pytest.mark.parametrize(
    ("lag", "judged", "flagged", "also_worse"),
    [(1, (139, 33), (48, 22), (34, 18)), (6, (111, 29), (23, 13), (17, 11)), (12, (61, 24), (8, 7), (5, 4))],
)
def test_weak_baselines(ask, lag, judged, flagged, also_worse):
    rows = ask("weak-baselines", lag=lag)
    weak = among(rows, verdict="did not compare")
    assert len(rows) == 292
    assert cells_and_papers([row for row in rows if row["verdict"] != "cannot tell"]) == judged
    assert cells_and_papers(weak) == flagged
    assert cells_and_papers([row for row in weak if row["proposed"] < row["prior"]]) == also_worse


def test_weak_baselines_name_the_missed_result(ask):
    weak = among(ask("weak-baselines", lag=6), verdict="did not compare")
    shown = ("baseline", "proposed", "prior", "prior_paper", "months", "beats_prior")
    assert columns(among(weak, paper="1702.02098"), *shown) == [(90.6, 90.65, 91.62, "1511.08308", 15, "no")]
    assert columns(among(weak, paper="2002.03184", metric="ROUGE-2"), "baseline", "proposed") == [
        (16.25, 18.97)
    ]
    assert columns(among(weak, test="ATIS", metric="F1", prior_paper="1812.10235"), "paper") == [
        "1907.00390",
        "1909.02188",
        "2020.emnlp-main.152",
    ]
    assert columns(among(ask("weak-baselines", lag=1), paper="1905.03197", test="QQP"), "prior") == [87.2]


def test_variations_that_win(ask):
    rows = ask("variations-that-win")
    assert cells_and_papers(rows) == (56, 12)
    assert len(ask("variations-that-win", ties="include")) == 56 + 4
    assert cells_and_papers(ask("variations-that-win", boards="all")) == (64, 13)
    assert len(among(rows, paper="1912.08777")) == 26
    snips = among(rows, paper="1909.02188", test="SNIPS", metric="Overall-Accuracy")
    assert columns(snips, "proposed", "variation") == [(86.9, 92.9)]
    for boards, comparable in (("main", 148), ("all", 175)):
        spreads = ask("ablation-spread", boards=boards)
        assert len(spreads) - len(among(spreads, proposed=None)) == comparable


def test_negative_results(ask):
    rows = ask("negative-results")
    assert cells_and_papers(rows) == (64, 22)
    assert cells_and_papers(ask("negative-results", boards="all")) == (80, 24)
    assert columns(among(rows, test="WikiText-103"), "proposed", "baseline", "by") == [(23.3, 20.5, 2.8)]
    assert (91.1, 91.7) in columns(among(rows, paper="N19-1373"), "proposed", "baseline")
    assert len(among(rows, paper="1908.08345")) == 6


def test_gains(ask):
    main, every = (Counter(columns(ask("gains", boards=boards), "verdict")) for boards in ("main", "all"))
    assert (main["better"], main["tie"], main["worse"]) == (292 - 8 - 64, 8, 64)
    assert (every["better"] + every["tie"] + every["worse"], every["no proposed result"]) == (388, 25)


def test_results_without_methods_are_never_paired(ask):
    fits = ask("accuracy-on-the-line")
    assert set(columns(fits, "n", "r", "verdict")) == {(0, None, "too few pairs")}
    assert {"CBS SciTech News", "Newsroom", f"{CONLL} Dev"} <= set(columns(fits, "other_test"))


def test_copied_baselines(ask):
    shared = [row for row in ask("copied-baselines") if row["papers"] > 1]
    assert (len(shared), sum(columns(shared, "results"))) == (257, 677)
    assert columns(among(shared, test=CONLL, metric="F1"), "score", "papers")[:2] == [(91.2, 7), (90.94, 6)]
    assert (91.21, 5, "1603.01354") in columns(shared, "score", "papers", "origin")
    assert ("WMT'14 EN-DE", 28.4, 5) in columns(shared, "test", "score", "papers")


def test_use_by_year_counts_every_result(ask, corpus):
    by_year = Counter()
    for name, paper in json.loads((corpus / "metalead" / "gold.json").read_bytes()).items():
        short = name[:2] if name[4:5] == "." else name[1:3] if name[3:4] == "-" else None
        year = 2020 if name.startswith("2020.") else short and 2000 + int(short)
        by_year[year] += len(paper["TDMs"])
    for query in ("datasets-by-year", "metrics-by-year"):
        found = Counter()
        for row in ask(query):
            found[row["year"]] += row["results"]
        assert found == by_year
    assert len(set(columns(ask("datasets-by-year"), "dataset"))) == 75
    assert len(set(columns(ask("metrics-by-year"), "metric"))) == 25


def test_papers_with_code_rows_pair_validation_with_test(kg, corpus):
    kg.ingest([corpus / "pwc" / "ogb.json", corpus / "pwc" / "nlp-progress.json"])
    assert set(columns(kg.query("accuracy-on-the-line"), "test", "n", "r")) >= {
        ("ogbn-arxiv", 44, 0.9985),
        ("ogbn-products", 27, 0.9186),
        ("WikiText-103", 10, 0.9994),
    }
