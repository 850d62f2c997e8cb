"""The ways in which people lay a table out."""

import pytest

from metalead_kg.errors import InputError, UsageError
from tests.read.own_data.reading import read


@pytest.fixture
def table(write):
    def read_table(text, columns=None, **defaults):
        return read(write("t.csv", text), columns, **defaults)

    return read_table


def test_a_column_for_each_metric(table):
    found = table(
        "Rank,Model,Dataset,P,Recall (%),F1,Params (M),lr,Year\n1,A,Toy,90.1,,89.7,110,0.01,2019\n"
        "2,B,Toy,-,80,81.5 ± 0.2,340,0.1,2020\n",
        task="NER",
    )
    assert found.values("method", "metric", "score", "uncertainty") == [
        ("A", "P", 90.1, None),
        ("A", "F1", 89.7, None),
        ("B", "Recall (%)", 80, None),
        ("B", "F1", 81.5, 0.2),
    ]
    assert found.set_aside == [("line 3, P", "the score is missing ('-')")]
    assert found.entries[0].record.other_fields["Params (M)"] == "110"
    assert found.said("not used to tell boards apart: 'Rank', 'Params (M)', 'lr'")


@pytest.mark.parametrize(
    "header",
    [
        "Model,CoNLL-2000 P,CoNLL-2000 F1,Toy Set P,Toy Set F1",
        "Model,P (CoNLL-2000),F1 (CoNLL-2000),P on Toy Set,F1 on Toy Set",
        "Model,CoNLL-2000/P,CoNLL-2000/F1,Toy Set/P,Toy Set/F1",
        "Model,CoNLL-2000,,Toy Set,\n,P,F1,P,F1",
        "Results\n,CoNLL-2000,,Toy Set,\nModel,P,F1,P,F1",
        "dataset,CoNLL-2000,CoNLL-2000,Toy Set,Toy Set\nmetric,P,F1,P,F1\nmodel,,,,",
        ",CoNLL-2000,,Toy Set,\n,P,F1,P,F1",
    ],
)
def test_datasets_and_metrics_across(table, header):
    found = table(f"{header}\nA,1,2,3,4\n", task="Chunking")
    assert found.values("method", "test", "metric", "score") == [
        ("A", "CoNLL-2000", "P", 1),
        ("A", "CoNLL-2000", "F1", 2),
        ("A", "Toy Set", "P", 3),
        ("A", "Toy Set", "F1", 4),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Model,Dataset,Dev F1,Test F1\nA,Toy,1,2",
        "Model,Dataset,val_F1,test_F1\nA,Toy,1,2",
        "Model,Dataset,F1 (dev),F1 (test)\nA,Toy,1,2",
        "Model,Dataset,Metric,Dev,Test\nA,Toy,F1,1,2",
        "Model,Dataset,Metric,Dev score,Score\nA,Toy,F1,1,2",
        "Model,Dataset,F1,\n,,Dev,Test\nA,Toy,1,2",
        ",,Dev,Test\nModel,Dataset,F1,F1\nA,Toy,1,2",
        "Model,Dataset,Split,F1\nA,Toy,validation,1\nA,Toy,test,2",
    ],
)
def test_splits_stay_apart(table, text):
    assert table(text, task="NER").values("test", "metric", "score") == [
        ("Toy Dev", "F1", 1),
        ("Toy", "F1", 2),
    ]


def test_subsets_stay_apart(table):
    found = table("Dataset,Language,Acc\nXNLI,de,1\nXNLI,fr,2\n", task="NLI")
    assert found.values("test") == ["XNLI (de)", "XNLI (fr)"]
    found = table(
        "Dataset,Language,Shots,Test set,Acc\nSNLI,English,0,test,1\nSNLI,English,5,dev,2\n", task="NLI"
    )
    assert found.values("test", "conditions") == [("SNLI", {"shots": "0"}), ("SNLI Dev", {"shots": "5"})]
    found = table(",,Zero-shot,Few-shot\nModel,Dataset,Acc,Acc\nA,Toy,1,2\n", task="NLI")
    assert found.values("test", "conditions") == [("Toy", {"shots": "0"}), ("Toy", {"shots": "few"})]


def test_a_column_for_each_dataset(table):
    expected = [("A", "SST-2", "Acc", 1), ("A", "Toy", "Acc", 2)]
    fields = ("method", "test", "metric", "score")
    assert table("Model,Metric,SST-2,Toy\nA,Acc,1,2\n", task="T").values(*fields) == expected
    assert table("Model,SST-2,Toy\nA,1,2\n", task="T", metric="Acc").values(*fields) == expected


def test_an_average_over_datasets_is_no_result(table):
    found = table("Model,SST-2,MNLI-m/mm,Avg.\nA,1,2/3,2\n", task="T")
    assert found.values("test", "metric", "score") == [
        ("SST-2", "Accuracy", 1),
        ("MNLI-m", "Accuracy", 2),
        ("MNLI-mm", "Accuracy", 3),
    ]
    assert found.said("boards apart: 'Avg.'")


def test_a_title_with_commas_labels_no_columns(table):
    found = table("Tagging, chunking, and parsing\nModel,P,R,F1\nA,1,2,3\n", task="T", dataset="Toy")
    assert found.values("test", "metric") == [("Toy", "P"), ("Toy", "Recall"), ("Toy", "F1")]


def test_a_header_that_looks_like_a_number(table):
    assert table("Model,Dataset,1-1\nA,Toy,2\n", task="T").values("metric", "score") == [("1-1", 2)]


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("24/03/2016", "2016-03-24"),
        ("3/24/2016", "2016-03-24"),
        ("04.03.2016", "2016-03-04"),
        ("4 Mar 2016", "2016-03-04"),
        ("March 2016", "2016-03"),
        ("04/03/2016", "2016"),
    ],
)
def test_dates(table, cell, date):
    found = table(f"Paper,Date,F1\np,{cell},1\n", task="T", dataset="Toy")
    assert found.entries[0].paper.date == date
    assert found.said("only its year was taken") == (date == "2016")


def test_a_column_for_each_method(table):
    found = table("Task,Dataset,Metric,BERT,Ours\nNER,Toy,F1,1,2\n")
    assert found.values("method", "score") == [("BERT", 1), ("Ours", 2)]
    assert found.said("read as methods: 'BERT', 'Ours'")


def test_metrics_that_share_a_cell(table):
    found = table("Model,EM/F1,ROUGE-1/2/L\nA,1 / 2,3/4/5\n", task="QA", dataset="Toy")
    assert found.values("metric", "score") == [
        ("EM", 1),
        ("F1", 2),
        ("ROUGE-1", 3),
        ("ROUGE-2", 4),
        ("ROUGE-L", 5),
    ]


@pytest.mark.parametrize(
    "header", ["F1,Std,EM,Std", "F1 mean,F1 std,EM_mean,EM_std", "F1,±,EM,±", "F1,,EM,\n,mean,std,mean,std"]
)
def test_a_spread_belongs_to_its_score(table, header):
    found = table(f"Model,{header}\nA,90,0.1,80,0.2\n", task="QA", dataset="Toy")
    assert found.values("metric", "score", "uncertainty") == [("F1", 90, 0.1), ("EM", 80, 0.2)]


def test_one_score_under_two_metrics_is_set_aside(table):
    found = table("Model,EM/F1\nA,1/2\nB,3\n", task="QA", dataset="Toy")
    assert found.values("score") == [1, 2]
    assert found.set_aside[0] == (
        "line 3, EM",
        "its header names 2 scores, and '3' doesn't say which it gives",
    )


def test_r_is_recall_only_beside_p(table):
    assert table("Model,P,R\nA,1,2\n", task="T", dataset="Toy").values("metric") == ["P", "Recall"]
    assert table("Model,MSE,R\nA,1,2\n", task="T", dataset="Toy").values("metric") == ["MSE", "R"]


def test_a_row_of_units(table):
    found = table("Model,Dataset,Acc,Drift\n,,%,↓\nA,Toy,0.8,3\n", task="T")
    assert found.values("metric", "score") == [("Acc %", 0.8), ("Drift ↓", 3)]


def test_an_unknown_metric_is_read_and_named(table):
    text = "Model,Dataset,F1,Toxicity\nA,Toy,1,2\n"
    found = table(text, task="T")
    assert found.values("metric") == ["F1", "Toxicity"]
    assert found.said("not known as such: 'Toxicity'")
    assert table(text, {"toxicity": "ignore"}, task="T").values("metric") == ["F1"]


def test_headers_in_another_language_are_mapped(table):
    columns = {"Netz": "method", "Daten": "dataset", "Güte": "metric:Accuracy", "Zeit": "ignore"}
    found = table("Netz;Daten;Güte;Zeit\nA;Toy;91,2;3\n", columns, task="T", paper="2001.00001")
    assert found.values("paper", "method", "test", "metric", "score") == [
        ("2001.00001", "A", "Toy", "Accuracy", 91.2)
    ]


def test_groups_that_were_merged_cells(table):
    found = table(
        "Paper,Task,Dataset,Model,F1\np1,NER,Toy,A,1\n,,,B,2\np2,,Other,C,3\n,,,D,4\n,POS,Third,E,5\n"
    )
    assert found.values("paper", "task", "test")[:4] == [
        ("p1", "NER", "Toy"),
        ("p1", "NER", "Toy"),
        ("p2", "NER", "Other"),
        ("p2", "NER", "Other"),
    ]
    assert found.values("paper")[4] is None
    assert found.said("repeat the ones above")


def test_an_unknown_task_or_train_dataset_is_not_that_of_the_row_above(table):
    spelt_out = table("Model,Train,Test,F1\nA,Big,Toy,1\nB,,Toy,2\nC,,Toy,3\n")
    assert spelt_out.values("train") == ["Big", None, None]
    open_at_the_top = table("Task,Dataset,F1\n,Toy,1\nNER,Other,2\n,Third,3\n")
    assert open_at_the_top.values("task") == [None, "NER", None]
    merged = table("Task,Dataset,Model,F1\nNER,Toy,A,1\n,Toy,B,2\n,Other,A,3\n")
    assert merged.values("task") == ["NER"] * 3


def test_a_lone_empty_cell_is_not_filled(table):
    found = table("Paper,Task,Dataset,F1\np1,NER,Toy,1\n,NER,Toy,2\np2,NER,,3\np2,NER,Toy,\n")
    assert found.values("paper", "score") == [("p1", 1), (None, 2)]
    assert found.said("line 3: it names no paper")
    assert found.set_aside == [("line 4", "it has no Test-Dataset"), ("line 5", "the score is missing")]


def test_tables_under_each_other_keep_their_own_headers(table):
    found = table("Task: NER\nModel,Dataset,F1\nA,Toy,1\n\nTask: MT\nModel,Dataset,BLEU\nB,Other,2\n")
    assert found.values("task", "method", "metric", "score") == [
        ("NER", "A", "F1", 1),
        ("MT", "B", "BLEU", 2),
    ]


def test_what_titles_say_of_their_tables(table):
    def stacked(one, other, **defaults):
        return table(f"{one}\nModel,Acc\nA,1\n\n{other}\nModel,Acc\nA,2\n", task="NLI", **defaults)

    assert stacked("SNLI", "RTE").values("test") == ["SNLI", "RTE"]
    assert stacked("Dev results", "Test set", dataset="Toy").values("test") == ["Toy Dev", "Toy"]
    assert stacked("Frozen", "Tuned", dataset="Toy").values("test") == ["Toy (Frozen)", "Toy (Tuned)"]


def test_sections_and_totals_are_no_results(table):
    found = table("Model,F1\nEarlier work\nA,1\nB,3\nAverage,2\n", task="T", dataset="Toy")
    assert found.values("method") == ["A", "B"]
    assert found.set_aside == [("line 5", "it sums up other rows ('Average'), and is no result")]
    assert found.said("'Earlier work' stands alone")


def test_a_first_row_without_a_score_is_not_taken_for_the_header(table):
    found = table(
        "Task,Dataset,Split,Metric,Score\nNLI,MNLI,test,Accuracy,pending\nNLI,MNLI,test,Accuracy,2\n"
    )
    assert found.values("score") == [2]
    assert found.set_aside == [("line 2", "the score 'pending' is not a number")]


def test_a_type_column_may_hold_something_else(table):
    found = table("Model,Type,F1\nA,CNN,1\nB,Transformer,2\n", task="T", dataset="Toy")
    assert found.values("experiment_type", "other_fields")[0] == (None, {"Type (column)": "CNN"})


def test_a_paper_given_as_a_link(table):
    found = table(
        "Paper,Year,F1\n[A Good Title](https://example.org/a.pdf),2019,1\n", task="T", dataset="Toy"
    )
    paper = found.entries[0].paper
    assert (paper.title, paper.url, paper.date) == ("A Good Title", "https://example.org/a.pdf", "2019")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Task,Dataset,Score\nT,Toy,1", "no column gives the metric"),
        ("Task,Dataset,Metric\nT,Toy,F1", "no column holds scores"),
        ("Task,Dataset,F1,F1\nT,Toy,1,2", r"nothing tells the scores .* apart \(columns 3 and 4\)"),
        (
            "Task,Dataset,Metric,Score,Value\nT,Toy,F1,1,2",
            "nothing tells the scores under 'Score', 'Value' apart",
        ),
        ("Task,Dataset,Model,Metric,A,B\nT,Toy,M,F1,1,2", "several columns of numbers"),
        ("Task,Dataset,F1,,Task,Dataset,EM\nT,A,1,,T,B,2", "two columns are headed 'Task'"),
        ("Task,Dataset,F1\n", "no rows under this header"),
        ("a,b\n1,2", "none of its first 100 rows is a header"),
    ],
)
def test_what_cannot_be_told_is_named(table, text, message):
    with pytest.raises(InputError, match=message):
        table(text)


def test_mistyped_options_are_refused(table):
    text = "Task,Dataset,Network,F1\nT,Toy,A,1\n"
    with pytest.raises(InputError, match=r"No header matches 'Netwrk'\. Nearest: Network"):
        table(text, {"Netwrk": "method"})
    with pytest.raises(UsageError, match="'Network=methd' names no field"):
        table(text, {"Network": "methd"})
    with pytest.raises(UsageError, match="'tsk' names no field"):
        table(text, tsk="T")


SPEECH = "Model,test-clean,dev-other\nA,2.1,4.3\n"


def test_columns_for_parts_of_a_split_keep_the_given_metric(table):
    expected = [("Toy Test clean", "WER", 2.1), ("Toy Dev other", "WER", 4.3)]
    for text, metric in (
        (SPEECH, {"metric": "WER"}),
        ("Model,test-clean WER,WER (dev-other)\nA,2.1,4.3\n", {}),
    ):
        assert table(text, task="ASR", dataset="Toy", **metric).values("test", "metric", "score") == expected
    with pytest.raises(InputError, match="no column gives the metric"):
        table(SPEECH, task="ASR", dataset="Toy")


def test_unknown_columns_under_a_given_metric_are_subsets(table):
    found = table("Model,Shop,Webcam,Dev Studio,F1\nA,1,2,3,4\n", task="DA", dataset="Toy", metric="Accuracy")
    assert found.values("test", "metric") == [
        ("Toy (Shop)", "Accuracy"),
        ("Toy (Webcam)", "Accuracy"),
        ("Toy Dev Studio", "Accuracy"),
        ("Toy", "F1"),
    ]
    assert found.said("read as subsets of the dataset: 'Shop', 'Webcam'")


@pytest.mark.parametrize(
    ("header", "one", "other", "field", "expected"),
    [
        ("Scale", "×2", "×4", "conditions", [{"Scale": "×2"}, {"Scale": "×4"}]),
        ("K", "1", "50", "conditions", [{"K": "1"}, {"K": "50"}]),
        ("Region", "north", "south", "test", ["Toy (north)", "Toy (south)"]),
        ("Backbone", "Swin", "ResNet", "method", ["A (Swin)", "A (ResNet)"]),
        ("Seed", "1", "2", "method", ["A", "A"]),
    ],
)
def test_a_column_that_alone_tells_rows_apart(table, header, one, other, field, expected):
    text = f"Dataset,Model,Note2,{header},PSNR\nToy,A,u,{one},38.1\nToy,A,u,{other},32.1\n"
    assert table(text).values(field) == expected


def test_a_column_may_be_declared_a_subset_or_a_condition(table):
    text = "Dataset,Model,K,PSNR\nToy,A,1,38.1\nToy,B,5,32.1\n"
    assert table(text, {"K": "subset"}).values("test") == ["Toy (K 1)", "Toy (K 5)"]
    assert table(text, {"K": "condition"}).values("conditions") == [{"K": "1"}, {"K": "5"}]
    assert table(text, {"K": "shots"}).values("conditions") == [{"shots": "1"}, {"shots": "5"}]


def test_markdown_emphasis_is_no_part_of_a_name(table):
    names = {
        "**Net (ours)**": "Net (ours)",
        "**_Net_** large": "Net large",
        "`net_v2_b`": "net_v2_b",
        "<b>Net</b>": "Net",
        r"**Net\***": "Net*",
        "A* and B*": "A* and B*",
    }
    text = "| **Model** | F1 |\n|---|---|\n" + "".join(f"| {name} | **4.2** |\n" for name in names)
    assert table(text, task="T", dataset="Toy").values("method", "score") == [
        (n, 4.2) for n in names.values()
    ]


@pytest.mark.parametrize("mark", ",.")
def test_millions_show_which_mark_separates_thousands(table, mark):
    text = "Model\tScore\nA\t999,999\nB\t1,000,000\n".replace(",", mark)
    assert table(text, task="T", dataset="Toy", metric="Points").values("score") == [999_999, 1_000_000]


def test_test_std_is_a_split_unless_it_follows_a_test_column(table):
    given = {"task": "VQA", "dataset": "Toy", "metric": "Accuracy"}
    splits = table("Model,test-dev,test-std\nA,70.1,70.5\n", **given)
    assert splits.values("test", "score") == [("Toy Test dev", 70.1), ("Toy Test std", 70.5)]
    spread = table("Model,test,test std\nA,70.1,0.5\n", **given)
    assert spread.values("score", "uncertainty") == [(70.1, 0.5)]
