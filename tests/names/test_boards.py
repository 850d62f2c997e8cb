"""Folding a record's names together: conditions, the benchmark's task, short forms and domains."""

import random

import pytest

from metalead_kg.errors import UsageError
from metalead_kg.names.conditions import (
    condition_name,
    conditions_text,
    fold_conditions,
    read_condition,
    take_conditions,
    written_conditions,
)
from metalead_kg.names.folding import Names
from metalead_kg.names.rules import Rules

NAMES = Names()


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        *(({"shots": value}, "shots=5") for value in ("5", 5.0, "5-shot", "Five-shot", "k=5")),
        ({"num_fewshot": 5}, "shots=5"),
        ({"# Shots": "zero"}, "shots=0"),
        ({"pred_len": "96", "Look_back": "336.0"}, "horizon=96, look back=336"),
        ({"Setting": "8-shot CoT"}, "prompting=chain of thought, shots=8"),
        ({"CoT": False}, "prompting=direct"),
        ({"scale": "×4"}, "scale factor=4"),
        ({"σ": "25"}, "noise=25"),
        *(({"label fraction": value}, "labels=12.5%") for value in (0.125, "1/8", "12.5 % labels")),
        ({"labels": "4,000"}, "labels=4000"),
        ({"labels": "4k examples"}, "labels=4000"),
        ({"limit": 100.0}, "limit=100"),
        ({"limit": None, "shots": "-"}, ""),
    ],
)
def test_conditions_fold(written, folded):
    assert conditions_text(fold_conditions(written)) == folded


def test_folding_conditions_twice_changes_nothing():
    generator = random.Random(0)
    keys = ["shots", "num_fewshot", "Setting", "cot", "labels", "scale", "sigma", "Foo_bar", "limit", "h"]
    values = [
        "5",
        "five-shot",
        "0.10",
        "1/3",
        "x4",
        "true",
        "CoT",
        "5-way 1-shot",
        "A b",
        "20 %",
        "none",
        "1,000",
    ]
    for _ in range(500):
        once = fold_conditions({generator.choice(keys): generator.choice(values)})
        assert fold_conditions(dict(once)) == once


@pytest.mark.parametrize(
    ("name", "rest", "found"),
    [
        ("MMLU (5-shot)", "MMLU", {"shots": "5"}),
        ("Zork Dev (hard, zero-shot)", "Zork Dev (hard)", {"shots": "0"}),
        ("Zork 5-way 1-shot", "Zork", {"ways": "5", "shots": "1"}),
        ("Zork num_fewshot=5", "Zork", {"shots": "5"}),
        ("Set5 - 4x upscaling", "Set5", {"scale factor": "4"}),
        ("Zork (horizon=96)", "Zork", {"horizon": "96"}),
        *((name, name, {}) for name in ("ImageNet 64x64", "ScreenSpot", "Zork 4x4", "M3CoT", "5-shot")),
    ],
)
def test_conditions_inside_a_name(name, rest, found):
    assert take_conditions(name) == (rest, found)


def test_only_an_unmistakable_key_names_a_condition():
    assert [condition_name(key) for key in ("n_shots", "Forecast Horizon")] == ["shots", "horizon"]
    assert not any(map(condition_name, ("Scale", "Label", "Samples", "Sigma", "Prompt", "Score")))


def test_a_typed_condition():
    assert read_condition("num_fewshot=five") == read_condition("5-shot") == (("shots", "5"),)
    with pytest.raises(UsageError, match="NAME=VALUE"):
        read_condition("shots")


def test_one_board_wherever_the_condition_is_written():
    boards = {
        NAMES.board("QA", None, "BoolQ", "Acc", written_conditions({"num_fewshot": "5"})),
        NAMES.board("QA", None, "BoolQ", "Acc", written_conditions({}, "GPT-3 (5-shot)")),
        NAMES.board("QA", None, "BoolQ", "Acc", written_conditions({"Shots": "5"}, "GPT-3 (few-shot)")),
        NAMES.board("Few-shot learning", None, "BoolQ five-shot", "Acc"),
        NAMES.board(None, None, "BoolQ", "5-shot accuracy"),
    }
    assert [board.conditions for board in boards] == [(("shots", "5"),)]
    assert NAMES.board("QA", None, "BoolQ", "Acc") not in boards


@pytest.mark.parametrize(
    ("task", "test", "metric", "folded"),
    [
        *(
            (task, "MMLU", "EM", "Multi-task Language Understanding")
            for task in (None, "QA", "Knowledge", "NLI")
        ),
        ("Text Generation", "HellaSwag Dev", "acc_norm", "Common Sense Reasoning"),
        ("Reasoning", "MATH", "maj@64", "Mathematical Reasoning"),
        ("Text Classification", "GLUE (CoLA)", "MCC", "Linguistic Acceptability"),
        ("Relation Extraction", "TACRED", "F1", "Relation Classification"),
        ("Reading Comprehension", "SQuAD 1.1", "F1", "Question Answering"),
        ("Word Level Models", "PTB", "PPL", "Language Modeling"),
        (None, "WMT'22 EN-DE", "BLEU", "Machine Translation"),
        (None, "Weather", "MSE", "Time Series Forecasting"),
        (None, "CIFAR-10", "FID", "Image Generation"),
        # Another problem on the same data keeps its own board.
        ("Question Generation", "HotpotQA", "F1", "Question Generation"),
        (
            "Semi-Supervised Image Classification",
            "Food-101",
            "Accuracy",
            "Semi-Supervised Image Classification",
        ),
        ("Time Series Imputation", "ETTh1", "MSE", "Time Series Imputation"),
        ("Text Chunking", "CoNLL-2003 English", "F1", "Text Chunking"),
        ("Link Prediction", "Texas", "Accuracy", "Link Prediction"),
        ("Language Modeling", "XSum", "Perplexity", "Language Modeling"),
        ("Zero-Shot Learning", "Oxford Flowers", "Accuracy", "Zero-Shot Learning"),
        ("Supertagging", "PTB", "Accuracy", "Supertagging"),
        ("Summarization", "LongBench", "Score", "Summarization"),
        ("Trigger identification", "MAVEN", "F1", "Trigger identification"),
        ("English-German translation", "FLORES-200", "BLEU", "English-German translation"),
        ("English-German translation", "WMT14 En-De", "BLEU", "Machine Translation"),
        ("Grammatical Error Detection", "CoNLL-2014", "F0.5", "Grammatical Error Detection"),
        ("Acoustic modelling", "LibriSpeech", "ABX", "Acoustic modelling"),
        ("Slot Filling", "ATIS", "F1", "Intent Detection and Slot Filling"),
        ("Intent Detection", "ATIS", "F1", "Intent Detection"),
        ("STEM", "MMLU", "Accuracy", "STEM"),
        ("Intent parsing", "Weather", "Accuracy", "Intent parsing"),
        (None, "COCO", "AP", None),
        (None, "Zork", "Accuracy", None),
    ],
)
def test_a_benchmarks_task(task, test, metric, folded):
    board = NAMES.board(task, None, test, metric)
    assert (board.task and board.task.label) == folded


def test_a_task_that_the_user_names_is_kept():
    names = Names(Rules(aliases={"task": {"Knowledge": "Knowledge"}}))
    assert names.board("Knowledge", None, "MMLU", "Accuracy").task.label == "Knowledge"


@pytest.mark.parametrize(
    ("task", "test", "metric", "folded"),
    [
        ("Commonsense reasoning", "HS Dev", "Acc.", ("HellaSwag Dev", "Accuracy")),
        (None, "HS (10-shot)", "Acc.", ("HellaSwag", "Accuracy")),
        (None, "Wino", "Acc.", ("WinoGrande", "Accuracy")),
        (None, "Beauty", "R@10", ("Amazon Beauty", "Recall@10")),
        ("NER", "CoNLL03", "F-score", ("CoNLL-2003 - English", "F1")),
        ("Node Classification", "PubMed", "Accuracy", ("PubMed Diabetes", "Accuracy")),
        (None, "Pubmed", "Accuracy", ("PubMed Diabetes", "Accuracy")),
        ("Summarization", "PubMed", "R-1", ("PubMed", "ROUGE-1")),
        (None, "Market", "R-1", ("Market", "R-1")),
        ("Person Re-ID", "Market", "R-1", ("Market-1501", "Rank-1")),
        ("Chunking", "Penn Treebank", "F1", ("CoNLL-2000", "F1")),
        (None, "HS", "Accuracy", ("HS", "Accuracy")),
        ("Hate speech detection", "HS", "Accuracy", ("HS", "Accuracy")),
        (None, "Physics", "Accuracy", ("Physics", "Accuracy")),
        ("QA", "TQA", "Accuracy", ("TQA", "Accuracy")),
        (None, "MS-COCO [12]", "PSNR (dB)", ("COCO", "PSNR")),
        (None, "AIME (2024)", "Acc", ("AIME 2024", "Accuracy")),
        ("Regression", "Zork", "R-2", ("Zork", "R-2")),
    ],
)
def test_a_short_form_folds_only_where_the_record_bears_it_out(task, test, metric, folded):
    board = NAMES.board(task, None, test, metric)
    assert (board.test.label, board.metric.label) == folded


def test_a_short_form_is_read_alike_as_training_data():
    assert NAMES.board("NER", "CoNLL03", "CoNLL03 Dev", "F1").relation == "dev"
    assert NAMES.board("Chunking", "PTB", "PTB", "F1").relation == "same"
    assert NAMES.board("Chunking", "PTB", "CoNLL-2000", "F1").relation == "other family"


@pytest.mark.parametrize(
    ("train", "test"),
    [
        *((source, "Office-31 (W)") for source in ("Office-31 (A)", "Office-31 (Amazon)", "Office31 Amazon")),
        *((None, f"Office-31 {pair}") for pair in ("(A→W)", "A -> W", "(Amazon to Webcam)", "(A2W)")),
        ("Office-31", "Office-31 (A→W)"),
        ("Office-31 (A→W)", "Office-31 (A→W)"),
    ],
)
def test_domains_of_one_benchmark(train, test):
    board = NAMES.board(None, train, test, "Accuracy")
    assert (board.train.label, board.test.label) == ("Office-31 Amazon", "Office-31 Webcam")
    assert board.relation == "other domain"


@pytest.mark.parametrize(
    ("train", "test", "relation"),
    [
        ("Office-31 (A)", "Office-31 (A)", "same"),
        ("PACS (P) + PACS (A) + PACS (C)", "PACS (Sketch)", "other domain"),
        ("OntoNotes v5 - English", "OntoNotes v5 - English (BC)", "subset"),
        (None, "GTA5 → Cityscapes", "other family"),
        (None, "WMT14 En→De", None),
    ],
)
def test_what_is_cross_domain(train, test, relation):
    assert NAMES.board(None, train, test, "Accuracy").relation == relation
