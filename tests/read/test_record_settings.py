"""A record's conditions, doubt and scale, however a file writes them."""

import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.names.conditions import fold_conditions
from metalead_kg.read import read_file
from metalead_kg.read.model import ReadOptions
from tests.read.own_data.reading import read

ROW = {"dataset": "MMLU", "metric": "Accuracy", "score": 62.0}


@pytest.mark.parametrize(
    "said",
    [
        {"Conditions": {"shots": "5"}},
        {"conditions": {"num_fewshot": 5, "horizon": None}},
        {"Conditions": '{"shots": 5}'},
        {"Conditions": "shots=5"},
        {"Conditions": ["5-shot"]},
        {"shots": 5},
        {"num_fewshot": 5.0, "Conditions": {"shots": "five"}},
        {"setting": "5-shot"},
    ],
)
def test_five_shots_however_written(write, said):
    [(conditions, other, task)] = read(write("a.json", [ROW | said])).values(
        "conditions", "other_fields", "task"
    )
    assert (fold_conditions(conditions), other, task) == ((("shots", "5"),), None, None)


def test_a_default_condition_fills_only_what_a_row_leaves_out(write):
    found = read(write("a.json", [ROW, ROW | {"n_shot": 0}, ROW | {"shots": None}]), shots="5")
    assert found.values("conditions") == [{"shots": "5"}, {"n_shot": "0"}, {"shots": "5"}]


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ({"shots": 0, "Conditions": {"shots": 5}}, "two different values for shots"),
        ({"Conditions": {"shots": [0, 5]}}, "not one name with one value"),
        ({"Conditions": True}, "not an object"),
        ({"Conditions": {f"c{n}": n for n in range(21)}}, "more than 20 conditions"),
    ],
)
def test_conditions_that_cannot_be_read_set_the_record_aside(write, said, reason):
    [(_, given)] = read(write("a.json", [ROW | said])).set_aside
    assert reason in given


def test_the_key_scale_has_three_meanings(write):
    rows = [ROW | {"Scale": scale} for scale in ("Percent", "x4", 4, "7B")]
    assert read(write("a.json", rows)).values("scale", "conditions", "other_fields") == [
        ("percent", {}, None),
        (None, {"Scale": "x4"}, None),
        (None, {"Scale": "4"}, None),
        (None, {}, {"Scale": "7B"}),
    ]


def test_doubts_are_reported(write, tmp_path):
    rows = [ROW | {"Doubt": "not in the PDF", "method": "A", "task": "QA"}]
    [report] = KnowledgeGraph(tmp_path / "store").ingest(write("a.json", rows))
    assert report.doubts == [("A, MMLU, Accuracy, 62.0", "not in the PDF")]


@pytest.mark.parametrize(
    "content",
    [
        {"a.pdf": {"TDMs": [ROW], "Unplaced": [ROW | {"score": 1}]}},
        {"a.pdf": {"TDMs": [ROW]}, "b.pdf": {"TDMs": [], "Unplaced": [ROW]}, "c.pdf": {"Unplaced": [ROW]}},
        {"a.pdf": [ROW], "Unplaced": [ROW | {"score": 1}]},
        [{"paper": "a.pdf", "TDMs": [ROW], "Unplaced": [ROW | {"score": 1}]}],
    ],
)
def test_what_a_run_left_unplaced_is_no_result(write, content):
    assert read(write("run.json", content)).values("score") == [62]


def test_json_in_a_stated_encoding(write):
    path = write(
        "a.json", '[{"dataset": "X", "metric": "F1", "score": 1, "model": "Şahin"}]'.encode("cp1254")
    )
    reading = next(read_file(path, ReadOptions(encoding="cp1254")))
    assert next(iter(reading.items)).record.method == "Şahin"


def test_shots_of_a_model_card_are_a_condition(write):
    result = {
        "task": {"type": "unknown"},
        "dataset": {"name": "HellaSwag", "type": "hellaswag", "args": {"num_few_shot": 10}},
        "metrics": [{"type": "accuracy", "value": 80.1}],
    }
    found = read(write("a.json", {"model-index": [{"name": "M", "results": [result]}]}))
    assert found.values("task", "test", "conditions") == [(None, "HellaSwag", {"shots": "10"})]
