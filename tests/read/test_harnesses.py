"""Files of evaluation tools. The expected values are read off the inputs."""

import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fuzz_samples import EVERY_EVAL_EVER, HELM_SPEC, HELM_STATS, INSPECT, LM_EVAL, MTEB
from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError
from metalead_kg.names.folding import Names
from metalead_kg.read.harness.lm_eval_names import lm_eval_fields
from tests.read.own_data.reading import read

NAMES = Names()


def rows(path, **defaults):
    found = read(path, **defaults).values("test", "metric", "score", "conditions")
    return [(NAMES.dataset(test).id, NAMES.metric(metric).id, *rest) for test, metric, *rest in found]


def expected(*lines):
    return [(NAMES.dataset(test).id, NAMES.metric(metric).id, *rest) for test, metric, *rest in lines]


def test_lm_eval_keeps_filters_apart_and_gives_a_group_its_parts_shots(write):
    path = write("results.json", LM_EVAL)
    thinking = {"prompting": "chain of thought", "shots": "8"}
    assert [(test, *rest) for test, _, *rest in rows(path) if "gsm" in test] == [
        (NAMES.dataset("GSM8K").id, 0.25, thinking | {"filter": "strict-match"}),
        (NAMES.dataset("GSM8K").id, 0.5, thinking | {"filter": "flexible-extract"}),
    ]
    assert [row for row in rows(path) if "gsm" not in row[0]] == expected(
        ("MMLU", "Accuracy", 0.3, {"shots": "5"}),
        ("HellaSwag", "Accuracy", 0.4412, {"shots": "0"}),
        ("HellaSwag", "Normalised accuracy", 0.5873, {"shots": "0"}),
        ("MMLU (anatomy)", "Accuracy", 0.4, {"shots": "5"}),
    )
    assert read(path).values("method", "uncertainty", "scale")[:2] == [
        ("toy/zork-1b", None, "fraction"),
        ("toy/zork-1b", 0.005, "fraction"),
    ]


def test_a_harness_result_is_ranked_with_the_papers(write, tmp_path):
    paper = {"paper": "2401.00001", "task": "Commonsense reasoning", "dataset": "HellaSwag", "metric": "Acc."}
    papers = [
        paper | {"method": m, "score": s, "shots": k}
        for m, s, k in (("A", 50.1, 0), ("B", 40.2, 0), ("C", 45, 5))
    ]
    graph = KnowledgeGraph(tmp_path / "store")
    graph.ingest([write("papers.json", papers), write("results.json", LM_EVAL)])
    board = graph.leaderboard(test="HellaSwag 0-shot", metric="Accuracy")
    assert [(row["rank"], float(row["score"])) for row in board] == [(1, 50.1), (2, 44.12), (3, 40.2)]


@pytest.mark.parametrize(
    ("limit", "effective", "condition"),
    [(100.0, 100, "100"), (0.1, 1005, "10%"), (20000, 10042, None), (None, 7, "7")],
)
def test_lm_eval_says_when_a_run_is_on_a_sample(write, limit, effective, condition):
    run = LM_EVAL | {
        "results": {"hellaswag": {"acc,none": 0.5}},
        "groups": {},
        "n-samples": {"hellaswag": {"original": 10042, "effective": effective}},
        "config": {"limit": limit},
    }
    assert read(write("a.json", run)).values("conditions")[0].get("limit") == condition


def test_lm_eval_before_filters(write):
    run = {
        "results": {"hendrycksTest-anatomy": {"acc": 0.5, "acc_stderr": 0.04}, "sciq": {"acc": float("nan")}},
        "versions": {},
        "config": {"model": "gpt2", "model_args": "pretrained=toy/zork,revision=step10", "num_fewshot": 5},
    }
    found = read(write("a.json", run))
    assert found.values("method", "test", "uncertainty", "conditions") == [
        ("toy/zork (step10)", "MMLU (anatomy)", 0.04, {"shots": "5"})
    ]
    assert found.set_aside == [("sciq, acc", "the score is missing ('NaN')")]


def test_lighteval_and_the_open_llm_leaderboard(write):
    results = {
        "harness|arc:challenge|25": {"acc": 0.5},
        "mmlu:_average|5": {"acc": 0.4},
        "all": {"acc": 0.45},
    }
    path = write("a.json", {"config_general": {"model_name": "toy/zork"}, "results": results})
    assert rows(path) == expected(
        ("ARC-Challenge", "Accuracy", 0.5, {"shots": "25"}), ("MMLU", "Accuracy", 0.4, {"shots": "5"})
    )
    assert read(path).set_aside == [("all", "it averages over whichever tasks were run")]


@pytest.mark.parametrize(
    ("task", "more", "test", "conditions"),
    [
        (" - anatomy", {"group": "mmlu"}, "MMLU (anatomy)", {}),
        ("mmlu_pro_law", {}, "MMLU-Pro (law)", {}),
        ("mmlu_anatomy_generative", {}, "MMLU (anatomy)", {"scoring": "generation"}),
        ("leaderboard_math_algebra_hard", {"shots": "4"}, "MATH (Level 5, algebra)", {"shots": "4"}),
        (
            "bbh_cot_fewshot_snarks",
            {"shots": "0"},
            "BBH (snarks)",
            {"prompting": "chain of thought", "shots": "few"},
        ),
        ("minerva_math", {}, "MATH", {}),
        ("hendrycks_math", {}, "MATH", {"prompting": "direct"}),
        ("math_perturbed_full", {}, "math_perturbed_full", {}),
        ("zork_cot", {"filter": "none"}, "zork_cot", {}),
    ],
)
def test_no_part_of_a_tasks_id_is_lost(task, more, test, conditions):
    fields = lm_eval_fields(task, "acc", "0.5", **more)
    assert (fields["Test-Dataset"], fields["Conditions"]) == (test, conditions)


@pytest.mark.parametrize(
    ("task", "metric", "value", "higher", "scale", "direction"),
    [
        ("wmt14-en-fr", "bleu", "0.8", True, "percent", "higher"),
        ("wmt14-en-fr", "ter", "60.1", True, "percent", "lower"),
        ("squadv2", "f1", "0.9", True, "percent", "higher"),
        ("drop", "f1", "0.009", True, "fraction", "higher"),
        ("crows", "pct_stereotype", "0.6", False, None, "lower"),
    ],
)
def test_scales_and_directions(task, metric, value, higher, scale, direction):
    fields = lm_eval_fields(task, metric, value, higher_is_better=higher)
    assert (fields["Scale"], NAMES.metric(fields["Metric"]).direction) == (scale, direction)


def test_two_scores_that_nothing_tells_apart_are_in_doubt(write):
    results = {"ifeval": {"acc,none": 0.1}, "leaderboard_ifeval": {"acc,none": 0.3}}
    assert all(read(write("a.json", {"results": results})).values("doubt"))


def test_mteb_takes_its_model_from_its_folder(tmp_path):
    (folder := tmp_path / "toy__zork" / "abc123").mkdir(parents=True)
    (folder / "ToySTS.json").write_text(json.dumps(MTEB))
    found = read(folder.parent)
    assert found.values("method", "test", "metric", "score", "uncertainty") == [
        ("toy/zork", "ToySTS", "Spearman", 0.72, None),
        ("toy/zork", "ToySTS", "spearman (own similarity)", 0.71, None),
        ("toy/zork", "ToySTS (de)", "v_measure", 0.5, 0.01),
    ]
    (folder / "model_meta.json").write_text(
        '{"name": "toy/Z", "revision": "a", "release_date": null, "languages": []}'
    )
    found = read(folder.parent)
    assert (set(found.values("method")), len(found.set_aside)) == ({"toy/Z"}, 1)


def test_mteb_before_version_1_11(write):
    scores = {"en-de": {"cos_sim": {"spearman": 0.5}}, "evaluation_time": 3}
    old = {"mteb_dataset_name": "Toy", "test": scores, "validation": {"accuracy": 0.4, "main_score": 0.4}}
    found = read(write("Toy.json", old), method="Z")
    assert found.values("method", "test", "metric", "score") == [
        ("Z", "Toy (en-de)", "Spearman", 0.5),
        ("Z", "Toy Dev", "accuracy", 0.4),
    ]


def test_mtebs_retrieval_of_a_benchmark_is_not_its_accuracy(write):
    scores = {"test": [{"ndcg_at_10": 0.2, "accuracy": 0.1, "nauc_map_at_1_std": 0.3, "main_score": 0.2}]}
    found = read(write("a.json", {"task_name": "HellaSwag", "scores": scores}))
    assert (found.values("metric"), len(found.set_aside)) == (["ndcg_at_10"], 2)
    assert found.said("--default method=NAME")


def test_inspect_as_json_and_as_an_archive(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", json.dumps(INSPECT))
    for path in (write("a.json", INSPECT), tmp_path / "a.eval"):
        assert read(path).values("method", "test", "score", "uncertainty", "conditions", "doubt") == [
            ("mockllm/zork", "toyqa", 0.75, 0.02, {"shots": "5"}, None)
        ]


def test_inspect_keeps_scorers_reducers_and_arguments_apart(write):
    scores = [
        {"name": name, "scorer": name, "reducer": reducer, "metrics": {"accuracy": {"value": value}}}
        for name, reducer, value in (("a", "mean", 0.1), ("b", "max", 0.2), ("b", "pass_at_2", 0.3))
    ]
    spec = INSPECT["eval"] | {"task_args": {}, "task_args_passed": {"levels": [5], "fewshot_seed": 1}}
    log = INSPECT | {"eval": spec, "results": {"completed_samples": 20, "scores": scores}}
    shared = {"levels": "[5]", "limit": "10"}
    assert read(write("a.json", log)).values("metric", "conditions") == [
        ("accuracy", shared | {"scorer": "a"}),
        ("accuracy", shared | {"scorer": "b", "reducer": "max"}),
        ("pass_at_2", shared | {"scorer": "b"}),
    ]


def test_an_inspect_run_that_failed(write):
    assert "ended as 'error'" in read(write("a.json", INSPECT | {"status": "error"})).values("doubt")[0]
    with pytest.raises(InputError, match=r"no scores .*'cancelled'.*inspect eval-retry"):
        read(write("a.json", INSPECT | {"status": "cancelled", "results": None}))


def helm_run(folder, spec=HELM_SPEC, stats=HELM_STATS):
    folder.mkdir(exist_ok=True)
    (folder / "run_spec.json").write_text(json.dumps(spec))
    (folder / "stats.json").write_text(json.dumps(stats))
    return folder


@pytest.mark.parametrize("name", ["", "stats.json", "run_spec.json"])
def test_helm_by_its_folder_or_either_file(tmp_path, name):
    found = read(helm_run(tmp_path / "run") / name)
    assert found.values("method", "test", "score", "conditions") == [
        ("toy/zork", "toy_qa (law)", 0.5, {"shots": "5"}),
        ("toy/zork", "toy_qa (law)", 0.25, {"shots": "5", "perturbation": "typos, worst"}),
    ]
    assert [reason for _, reason in found.set_aside] == ["it describes the run, and is no score"]


def test_helms_literal_match_of_a_worked_answer_is_not_its_accuracy(tmp_path):
    spec = {"name": "gsm:model=a", "adapter_spec": {"method": "generation", "max_eval_instances": 100}}
    means = {"exact_match": 0, "final_number_exact_match": 0.6, "num_instances": 100}
    stats = [HELM_STATS[0] | {"name": {"name": key, "split": "valid"}, "mean": means[key]} for key in means]
    [literal, final] = read(helm_run(tmp_path, spec, stats)).values("test", "metric", "score", "conditions")
    assert literal == ("GSM8K", "verbatim match", 0, {"limit": "100"})
    assert final == ("GSM8K", "Accuracy", 0.6, {"limit": "100"})


def test_helm_names_some_datasets_only_in_the_runs_name(tmp_path):
    spec = HELM_SPEC | {"name": "commonsense:dataset=hellaswag,model=a", "scenario_spec": {"args": {}}}
    assert rows(helm_run(tmp_path, spec))[0][0] == NAMES.dataset("HellaSwag").id


def test_half_a_helm_run(write):
    with pytest.raises(InputError, match=r"its run_spec\.json is not beside it"):
        read(write("stats.json", HELM_STATS))


def test_every_eval_ever(write):
    assert read(write("a.json", EVERY_EVAL_EVER)).values(
        "method", "score", "uncertainty", "scale", "conditions"
    ) == [("toy/zork", 0.5, 0.1, "fraction", {"limit": "2", "shots": "5"})]


@pytest.mark.parametrize(
    ("name", "dataset", "config", "test", "metric"),
    [
        ("Math", "Toybench", {"metric_name": "F1"}, "Toybench (Math)", "F1"),
        ("Math", None, {}, "Toy board (Math)", "Score"),
        ("XSum", None, {"evaluation_description": "ROUGE-2 on XSum"}, "XSum", "ROUGE-2"),
        ("Toybench - F1", "Toybench", {}, "Toybench", "F1"),
        (
            "Overall",
            "Toybench",
            {"metric_id": "pass_at_k", "metric_parameters": {"k": 5}},
            "Toybench",
            "pass@5",
        ),
        ("inspect_evals/toyqa", "toy_data", {"metric_name": "F1"}, "toyqa", "F1"),
    ],
)
def test_what_an_evaluations_name_may_be(write, name, dataset, config, test, metric):
    result = {
        "evaluation_name": name,
        "source_data": {"dataset_name": dataset},
        "metric_config": config | {"min_score": 0},
    }
    results = [result | {"score_details": {"score": score}} for score in (0.5, -1)]
    log = EVERY_EVAL_EVER | {"source_metadata": {"source_name": "Toy board"}, "evaluation_results": results}
    found = read(write("a.json", log))
    assert (found.values("test", "metric"), len(found.set_aside)) == ([(test, metric)], 1)


@given(st.dictionaries(st.from_regex(r"zork[0-9]{1,3}", fullmatch=True), st.integers(0, 10**4), min_size=1))
def test_every_value_of_a_run_comes_back(tmp_path_factory, scores):
    path = tmp_path_factory.mktemp("run") / "a.json"
    path.write_text(json.dumps({"results": {task: {"acc,none": n / 10**4} for task, n in scores.items()}}))
    assert dict(read(path).values("test", "score")) == {task: n / 10**4 for task, n in scores.items()}


@pytest.mark.parametrize(
    ("name", "results", "set_aside", "score"),
    [
        ("lm-eval.json", 2, 0, 0.0004),
        ("mteb-STS12.json", 4, 0, 0.72369),
        ("inspect.json", 1, 0, 1),
        ("helm", 48, 162 - 48, 1 / 9),
        ("every-eval-ever.json", 6, 0, 0.1946),
    ],
)
def test_the_real_files(corpus, name, results, set_aside, score):
    found = read(corpus / "formats" / name)
    assert (len(found.entries), len(found.set_aside)) == (results, set_aside)
    assert score in found.values("score")


def test_json_loads_no_library_of_another_format(write):
    code = (
        "import pathlib, sys; from metalead_kg.read import read_file;"
        "[list(each.items) for each in read_file(pathlib.Path(sys.argv[1]))];"
        "print({'pyarrow', 'numpy', 'openpyxl', 'pymupdf', 'yaml'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, write("a.json", LM_EVAL)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
