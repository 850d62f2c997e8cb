import pytest

from metalead_kg.names.headings import Heading, board_names, is_not_a_score, read_heading


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("MMLU (5-shot) acc.", Heading("acc.", "MMLU", conditions=(("shots", "5"),))),
        ("5-shot", Heading(conditions=(("shots", "5"),))),
        ("dev F1", Heading("F1", split="dev")),
        ("top1", Heading("top1")),
        ("acc_norm", Heading("acc_norm")),
        ("ImageNet top1_err", Heading("top1_err", "ImageNet")),
        ("XSum R-1", Heading("R-1", "XSum")),
        ("Wino acc", Heading("acc", "Wino")),
        ("Flickr image retr. R@1", Heading("R@1", "Flickr image retr.")),
        ("mAP val 50-95", Heading("mAP 50-95", split="dev")),
        ("A→W", Heading(transfer=("A", "W"))),
        ("P→R", Heading(transfer=("P", "R"))),
        ("En->De BLEU", Heading("BLEU", transfer=("En", "De"))),
        ("Office-31 (A→W)", Heading(dataset="Office-31 (A→W)", transfer=("A", "W"))),
        ("Weather", Heading(dataset="Weather")),
        ("Quality", Heading("Quality")),
    ],
)
def test_headings(text, said):
    assert read_heading(text) == said


def test_a_transfer_is_a_part_of_its_tables_benchmark():
    assert board_names("Office-31", "A→W") == ("Office-31 (A→W)", "Accuracy")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "img_size",
            "size (pixels)",
            "crop_pct",
            "num_layers",
            "#Experts",
            "param_count",
            "Activated Params",
        ),
        *(
            "model_mb",
            "Mem (GB)",
            "Inf time (fps)",
            "Speed V100 (ms)",
            "GPU-h",
            "context length",
            "weight_bits",
        ),
        *(
            "Lr schd",
            "Sec/epo",
            "eval/samples_per_second",
            "Year",
            "top1_diff",
            "Δ",
            "ΔBLEU",
            "rel. impr. (%)",
            "Gain",
            "p-value",
        ),
    ],
)
def test_what_is_no_score(text):
    assert is_not_a_score(text)


@pytest.mark.parametrize(
    "text", ["δ1", "δ<1.25", "Delta2", "N@10", "N-gram F1", "Need for Speed", "Mean Rank", "bits/dim", "Zork"]
)
def test_what_may_be_one(text):
    assert not is_not_a_score(text)
