import json

import pytest

from metalead_kg.errors import NotFoundError
from tests.support import columns, row


@pytest.mark.parametrize(
    ("words", "best", "paper"),
    [
        ("conll 2003 english ner f1", 94.3, "2020.emnlp-main.523"),
        ("CNN/DailyMail ROUGE-2", 23.55, "2203.16804"),
        ("WMT'14 EN-DE BLEU", 30.1, "2008.07772"),
        ("wikitext-103 perplexity", 23.3, "2002.03184"),
    ],
)
def test_the_golds_best_proposed_results(gold, words, best, paper):
    [ranking] = gold.leaderboard(words).rankings
    assert columns(ranking.best_proposed, "score", "paper") == [(best, paper)]


def test_the_conll_board_has_its_rows_and_folds_its_copied_baselines(gold):
    board = dict.fromkeys(("train", "test"), "CoNLL-2003 English") | {"task": "NER", "metric": "F1"}
    everything = gold.leaderboard(**board, all_rows=True)
    assert (len(everything), len(set(columns(everything, "paper")))) == (244, 14)
    baselines = gold.leaderboard(**board, experiment_type="baseline")
    [line] = [line for line in baselines if str(line["score"]) == "91.2"]
    assert len(line["also_reported_by"]) == 6


def test_exact_names_keep_the_misspelt_rows_apart(gold):
    board = {"test": "CNN/DailyMail", "metric": "ROUGE-2", "all_rows": True}
    assert len(gold.leaderboard(**board)) == 106
    assert len(gold.leaderboard(**board, names="exact")) == 43


def test_ties_share_a_rank_and_top_never_cuts_one(kg, write):
    kg.ingest(write("run.json", [row(score) for score in (80, 90, 90, 70, 95)]))
    assert columns(kg.leaderboard(), "rank", "score") == [(1, 95), (2, 90), (2, 90), (4, 80), (5, 70)]
    assert columns(kg.leaderboard(top=2), "score") == [95, 90, 90]


def test_scores_order_as_numbers_and_by_direction(kg, write):
    kg.ingest(write("run.json", [row(score, metric="Perplexity") for score in (100, 9.5, 20)]))
    assert columns(kg.leaderboard(), "score") == [9.5, 20, 100]


def test_training_data_is_shown_and_can_be_filtered(kg, write):
    rows = [row(91), row(92.4, train=["ToyNER", "ExtraWiki"]), row(93, train=None), row(70, train="Other")]
    kg.ingest(write("run.json", rows))
    assert columns(kg.leaderboard(), "train", "cross_domain") == [
        (None, None),
        ("ExtraWiki + ToyNER", False),
        ("ToyNER", False),
        ("Other", True),
    ]
    assert columns(kg.leaderboard(train="ToyNER"), "score") == [91]
    assert columns(kg.leaderboard(train="unknown"), "score") == [93]
    assert columns(kg.leaderboard(domain="in"), "score") == [92.4, 91]
    assert columns(kg.leaderboard(domain="cross"), "score") == [70]


def test_a_papers_fractions_are_converted_and_a_small_percentage_is_not(kg, write):
    scores = {"2001.00001": "0.931", "2002.00002": "92.4", "2003.00003": "91.8%"}
    rows = [row(score, paper, metric="Accuracy") for paper, score in scores.items()]
    kg.ingest(write("run.json", [*rows, row("0.8%", metric="Error rate")]))
    board = kg.leaderboard(metric="accuracy")
    assert columns(board, "score", "printed", "converted")[0] == (93.1, "0.931", True)
    assert "converted" in board.notes[0]
    assert columns(kg.leaderboard(metric="error rate"), "score") == [0.8]
    exact = kg.leaderboard(metric="Accuracy", names="exact")
    assert (columns(exact, "score")[-1], "1 fraction not converted" in exact.notes[0]) == (0.931, True)


def test_a_repeated_baseline_folds_into_the_earlier_proposal(kg, write):
    copies = [row(91.2, paper, "baseline") for paper in ("1801.00002", "1901.00003")]
    kg.ingest(write("run.json", [row(91.2, "1701.00001"), *copies, row(91.2, "2001.00004")]))
    assert columns(kg.leaderboard(), "paper", "also_reported_by") == [
        ("1701.00001", ["1801.00002", "1901.00003"]),
        ("2001.00004", []),
    ]
    assert len(kg.leaderboard(all_rows=True)) == 4


def test_sources_that_agree_count_once_and_are_named(kg, write):
    kg.ingest([write("a.json", [row(90), row(90), row(80)]), write("b.json", [row("90.0", metric="F-1")])])
    assert sorted(columns(kg.leaderboard(), "score", "sources")) == [
        (80, ["a"]),
        (90, ["a"]),
        (90, ["a", "b"]),
    ]
    assert columns(kg.leaderboards(), "results", "papers") == [(3, 1)]
    assert columns(kg.leaderboards(sources="b"), "results", "papers") == [(1, 1)]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["BERT", "XLNet"], ["xlnet"], [("BERT", ["a"]), ("XLNet", ["a", "b"])]),
        (["BERT"], ["XLNet"], [("BERT", ["a"]), ("XLNet", ["b"])]),
        (["LUKE"], ["LUKE (2020)"], [("LUKE", ["a", "b"])]),
        (["BERT"], ["RoBERTa"], [("BERT", ["a"]), ("RoBERTa", ["b"])]),
        (["Ours"], ["LUKE"], [("LUKE", ["a", "b"])]),
        ([None, None], ["BERT", "XLNet"], [("BERT", ["a", "b"]), ("XLNet", ["a", "b"])]),
    ],
)
def test_sources_that_share_a_score_lose_no_method(kg, write, first, second, expected):
    sources = {"a.json": first, "b.json": second}
    kg.ingest([write(name, [row(90, method=m) for m in methods]) for name, methods in sources.items()])
    assert sorted(columns(kg.leaderboard(all_rows=True), "method", "sources")) == expected


def test_a_kept_field_that_tells_a_systems_rows_apart_is_shown(kg, write):
    scores = [(38, "A", "old", "red"), (33, "B", "old", "blue"), (32, "A", "new", "red")]
    kg.ingest(
        write("run.json", [row(s, method=m, Branch=branch, Team=team) for s, m, branch, team in scores])
    )
    assert columns(kg.leaderboard(), "notes") == ["Branch: old", "Branch: old", "Branch: new"]


def test_arrows_that_disagree_leave_the_direction_in_doubt(kg, write):
    kg.ingest(write("a.json", [row(1, metric="Gap ↓")]))
    assert columns(kg.leaderboard(), "direction", "direction_assumed") == [("lower", False)]
    kg.ingest(write("b.json", [row(2, metric="Gap ↑", test="Other")]))
    assert columns(kg.leaderboard(), "direction_assumed") == [True, True]


def test_best_per_paper_keeps_one_of_each_type(kg, write):
    kg.ingest(write("run.json", [row(90), row(91), row(80, type="baseline"), row(85, "2002.00002")]))
    assert columns(kg.leaderboard(best_per_paper=True), "score") == [91, 85, 80]


def test_words_do_not_bring_in_a_dev_split_unless_they_name_it(kg, write):
    kg.ingest(write("run.json", [row(90), row(99, test="ToyNER Dev")]))
    assert columns(kg.leaderboard("toyner"), "score") == [90]
    assert columns(kg.leaderboard("toyner dev"), "score") == [99]
    assert len(kg.leaderboards("toyner")) == 2


def test_a_name_that_matches_nothing_gets_the_nearest(kg, write):
    kg.ingest(write("run.json", [row(60, metric="chrF++")]))
    with pytest.raises(NotFoundError, match=r"Nearest: chrF\+\+"):
        kg.leaderboard(metric="chrF")
    with pytest.raises(NotFoundError, match="ToyNER"):
        kg.leaderboard("toynre")


@pytest.mark.parametrize(
    ("format", "shown"),
    [
        ("latex", r"=a\_b \& \textless{}i\textgreater{} \textbar{} 5\%"),
        ("markdown", r"=a_b \& \<i\> \| 5%"),
        ("csv", "'=a_b & <i> | 5%"),
        ("table", "=a_b & <i> | 5% [31m"),
    ],
)
def test_a_users_text_stays_text(kg, write, format, shown):
    kg.ingest(write("run.json", [row(90, method="=a_b & <i> | 5%\x1b[31m")]))
    assert shown in kg.leaderboard().to_text(format)


def test_json_rows_have_the_promised_keys_with_numbers_as_numbers(cli, write):
    cli("ingest", write("run.json", [row("92.50", method="M")]))
    [line] = json.loads(cli("leaderboard", "--format", "json").stdout)
    promised = {"rank": 1, "score": 92.5, "printed": "92.50", "paper": "2001.00001", "method": "M"}
    promised |= {"experiment_type": "proposed", "train": "ToyNER", "test": "ToyNER", "metric": "F1"}
    assert line.items() >= promised.items()
    assert (line["sources"], line["task"].startswith("Named Entity")) == (["run"], True)


def test_a_plot_names_its_board(example, tmp_path):
    example.leaderboard("conll 2003 f1").plot(tmp_path / "plot.svg")
    assert "CoNLL-2003" in (tmp_path / "plot.svg").read_text()
