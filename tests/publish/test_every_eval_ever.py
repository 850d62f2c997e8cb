"""The export to Every Eval Ever, checked by that project's own validator."""

import json
import os
import zipfile

import pytest

from benchmarks.fuzz_samples import LM_EVAL
from metalead_kg import KnowledgeGraph
from tests.read.own_data.reading import read
from tests.support import EXAMPLE


@pytest.fixture(scope="module")
def validate():
    if not os.environ.get("CI"):
        pytest.importorskip("every_eval_ever")
    from every_eval_ever.validator.validation_core import validate_aggregate

    return validate_aggregate


@pytest.fixture
def graph(tmp_path, write):
    result = {"dataset": "Toy", "metric": "WER", "score": "12.50", "paper": "a.pdf"}
    odd = [result | {"method": method} for method in ("ViT-B/16", "../data", "con", None)]
    graph = KnowledgeGraph(tmp_path / "store")
    graph.ingest([write("run.json", LM_EVAL), write("odd.json", odd)])
    return graph


def test_the_datastores_own_checks_pass(graph, validate, tmp_path):
    graph.ingest(EXAMPLE)
    graph.export(tmp_path / "out.zip", format="every-eval-ever-zip", notify=print)
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        archive.extractall(tmp_path / "out")
        names = archive.namelist()
    assert len(set(names)) == len(names) > 5
    for name in names:
        assert validate(tmp_path / "out" / name, repo_path=name, run_semantic_checks=True).errors == []


def test_one_models_export_is_a_json_file(graph, validate, tmp_path):
    graph.export(path := tmp_path / "out.json", format="every-eval-ever", sources="run")
    assert validate(path).valid
    record = json.loads(path.read_text())
    assert record["model_info"]["id"] == "toy/zork-1b"
    [result] = [each for each in record["evaluation_results"] if each["score_details"]["score"] == 0.4412]
    assert result["evaluation_name"].casefold() == "hellaswag"
    assert result["metric_config"]["metric_unit"] == "proportion"
    assert result["generation_config"]["additional_details"] == {"num_fewshot": "0"}


def test_the_export_reads_back_with_the_same_records(graph, tmp_path):
    graph.export(tmp_path / "out.jsonl", format="every-eval-ever")
    assert read(tmp_path / "out.jsonl").entries == [
        *read(tmp_path / "odd.json").entries,
        *read(tmp_path / "run.json").entries,
    ]


def test_an_edited_score_counts_and_not_the_copy_beside_it(graph, write):
    text = graph.export(format="every-eval-ever", sources="odd").replace('"score": 12.5', '"score": 9.5')
    assert read(write("edited.jsonl", text)).values("score") == [9.5] * 4


def test_results_in_doubt_stay_back(tmp_path, write):
    rows = [{"dataset": "Toy", "metric": "F1", "score": 90, "doubt": doubt} for doubt in (None, "unsure")]
    (graph := KnowledgeGraph(tmp_path / "store")).ingest(write("a.json", rows))
    notes = []
    assert (
        len(json.loads(graph.export(format="every-eval-ever", notify=notes.append))["evaluation_results"])
        == 1
    )
    assert "in doubt: 1 result" in notes[0]
