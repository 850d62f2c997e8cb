"""Exports of experiment trackers and model zoos: settings, counts and differences are no scores."""

import json

import pytest

from metalead_kg.errors import InputError
from tests.read.own_data.reading import read
from tests.support import columns


def test_a_trackers_settings_are_no_scores(write):
    text = (
        "Name,State,Created,gamma,num_workers,model_mb,test_acc\n"
        "a,finished,2026-03-01,0.9,4,1.05,88.12\nb,crashed,2026-03-01,0.8,4,2.10,92.40\n"
    )
    found = read(write("runs.csv", text), dataset="Toy")
    assert found.values("method", "metric", "score", "doubt") == [
        ("a", "acc", 88.12, None),
        ("b", "acc", 92.4, "its run didn't finish (crashed)"),
    ]


def test_mlflows_prefixes_say_what_a_column_is(write):
    text = "run_id,status,metrics.zork,metrics.f1,params.loss,params.dataset,tags.mlflow.runName\n"
    text += "1,FINISHED,0.4,0.5,0.1,Toy,a\n"
    found = read(write("runs.csv", text))
    assert found.values("method", "test", "metric") == [("a", "Toy", "zork"), ("a", "Toy", "f1")]


@pytest.mark.parametrize(
    ("columns", "dataset", "tests"),
    [
        ("eval/f1,test/f1", "Toy", ["Toy Dev", "Toy"]),
        ("metrics.eval_f1,val_acc", "Toy", ["Toy", "Toy Dev"]),
        ("eval_f1,eval_acc", "Toy test", ["Toy test", "Toy test"]),
        ("eval/f1,val/f1,test/f1", "Toy", ["Toy (eval)", "Toy Dev", "Toy"]),
    ],
)
def test_a_trainers_eval_is_its_validation(write, columns, dataset, tests):
    text = f"Model,Dataset,{columns}\na,{dataset}{',0.815' * len(tests)}\n"
    assert read(write("runs.csv", text)).values("test") == tests


def test_a_drop_is_a_difference_unless_it_is_the_dataset(write):
    found = read(write("t.csv", "Model,Dataset,Acc,Acc. drop (%)\nA,Toy,92.8,0.3\n"))
    assert found.values("score") == [92.8]
    assert read(write("t.csv", "Model,F1 DROP\nA,61.2\n")).values("test", "score") == [("DROP", 61.2)]


def test_a_column_of_downloads_names_no_method(write):
    rows = [
        f"| Net-{size} | 8{n}.1 | [model](https://example.org/{size}.pth) |" for n, size in enumerate("TB")
    ]
    page = "\n".join(["## ImageNet", "| name | acc@1 | model |", "|---|---|---|", *rows])
    assert read(write("README.md", page)).values("method") == ["Net-T", "Net-B"]


def test_a_link_to_a_config_names_no_subset(write):
    page = "## COCO\n| Backbone | Lr schd | Time (μs) | box AP | Config |\n|---|---|---|---|---|\n"
    page += "| R-50 | 1x | 9.5 | 37.4 | [config](a.py) |\n| R-50 | 2x | 9.5 | 38.4 | [config](b.py) |\n"
    found = read(write("README.md", page)).values("test", "method", "score")
    assert found == [("COCO", "R-50 (1x)", 37.4), ("COCO", "R-50 (2x)", 38.4)]


def test_a_row_of_differences_is_not_ranked(write):
    methods = ["GAIN", "Delta-LoRA", "Information gain", "Δ", "Rel. gain (%)", "Improvement over BERT"]
    found = read(write("t.csv", "Method,Dataset,WER\n" + "".join(f"{name},Toy,2.5\n" for name in methods)))
    assert [method for method, doubt in found.values("method", "doubt") if doubt] == methods[3:]
    found = read(write("t.csv", "Method,Dataset,F1,EM\nAlpha,Toy,88.5,80.1\nDelta,Toy,90.7,2.2\n"))
    assert [score for score, doubt in found.values("score", "doubt") if doubt] == [2.2]


@pytest.mark.parametrize("title", ["## GLUE dev", "**GLUE**\n_(dev set, single model)_\n"])
def test_a_suites_split_holds_for_its_tasks(write, title):
    page = f"{title}\n| Task | Metric | Result |\n|---|---|---|\n| RTE | Accuracy | 65.7 |\n"
    assert read(write("README.md", page)).values("test") == ["RTE Dev"]


def test_a_dataset_may_be_named_over_two_header_rows(write):
    found = read(write("t.csv", ",ARC,,PIQA\nModel,Easy,Challenge,Acc\nA,72.8,47.6,79.8\n"))
    assert found.values("test") == ["ARC Easy", "ARC Challenge", "PIQA"]


def test_a_zoos_table_meets_the_literature(write, kg):
    zoo = "model,top1,img_size,crop_pct,top1_diff\nheron,81.25,448,0.875,-12.4\n"
    other = "Task,Dataset,Method,Metric,Score\nImage Classification,ImageNet-A,owl,Top-1 Accuracy,60.0\n"
    kg.ingest(write("results-imagenet-a.csv", zoo))
    kg.ingest(write("other.csv", other))
    assert len(kg.leaderboards()) == 1
    assert columns(kg.leaderboard(test="ImageNet-A"), "method", "score") == [("heron", 81.25), ("owl", 60)]


def test_an_average_does_not_hide_the_datasets_beside_it(write):
    found = read(write("t.csv", "name,Average score,North R@1,South R@1\nA,0.7,0.8,0.6\n"))
    assert found.values("test", "score") == [("North", 0.8), ("South", 0.6)]


def test_only_the_kept_columns_are_scores(write):
    path = write("t.csv", "Model,Dataset,F1,EM,Params\nA,Toy,1.5,2.5,110\n")
    assert read(path, keep=("em", "Params")).values("metric") == ["EM", "Params"]
    with pytest.raises(InputError, match="--keep: No header matches 'F2'"):
        read(path, keep=("F2",))


def test_each_horizon_has_its_own_ranking(write, kg):
    kg.ingest(
        write("t.csv", "dataset,metric,method,horizon,score\nETTh1,MSE,A,720,0.45\nETTh1,MSE,B,96,0.40\n")
    )
    assert sorted(columns(kg.leaderboard(test="ETTh1"), "method", "rank")) == [("A", 1), ("B", 1)]


@pytest.mark.parametrize(
    ("metric", "printed", "ranked"),
    [
        ("WER", ["2.1", "+0.4", "−0.2"], ["2.1"]),
        ("F1", ["91.2", "-0.4"], ["91.2"]),
        ("Zork", ["7.0", "+0.4", "-0.2"], ["7.0"]),
        ("Reward", ["+21", "-3"], ["+21", "-3"]),
        ("Pearson correlation", ["0.5", "-0.1"], ["0.5", "-0.1"]),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_difference_is_not_ranked(write, suffix, metric, printed, ranked):
    rows = [{"Dataset": "Toy", "Metric": metric, "Score": score} for score in printed]
    text = "\n".join(map(",".join, [rows[0], *(row.values() for row in rows)]))
    found = read(write(f"t.{suffix}", text if suffix == "csv" else json.dumps(rows)))
    assert [score for score, doubt in found.values("printed", "doubt") if not doubt] == ranked
    assert len(found.entries) == len(printed)
