import json
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from metalead_kg.names.folding import Names

NAMES = Names()


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("metric", "ROGUE-1", "Rouge 1"),
        ("metric", "F1 score (%)", "F1"),
        ("metric", "Exact Match (EM)", "EM"),
        ("metric", "Zork@.5", "Zork@0.5"),
        ("metric", "Accuracy ↑", "Accuracy"),
        ("dataset", "Zork 2007+2012", "Zork 2012 + Zork 2007"),
        ("dataset", "WMT’14 EN-DE", "WMT 2014 English-to-German"),
        ("dataset", "the ToyNER corpus", "toy_ner"),
        ("dataset", "ToyNER (dev)", "ToyNER validation set"),
        ("dataset", "ToyNER + ExtraWiki", "ExtraWiki + ToyNER"),
        ("task", "NER", "Named Entity Recognition (NER)"),
    ],
)
def test_spellings_fold(kind, one, other):
    assert getattr(NAMES, kind)(one).id == getattr(NAMES, kind)(other).id


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("metric", "chrF", "chrF++"),
        ("metric", "R@1", "R-1"),
        ("metric", "AP@.5", "AP@5"),
        ("metric", "-log p", "log p"),
        ("metric", "Accuracy ↓", "Accuracy"),
        ("metric", "BLEU", "BLEU-1"),
        ("dataset", "CoNLL-2002", "CoNLL-2003"),
        ("dataset", "SQuAD 1.1", "SQuAD 2.0"),
        ("dataset", "WMT'14 EN-DE", "WMT'14 DE-EN"),
        ("dataset", "CIFAR-10", "CIFAR-100"),
        ("dataset", "ToyNER", "ToyNER Dev"),
        ("dataset", "数据", "語料"),
    ],
)
def test_different_things_stay_apart(kind, one, other):
    assert getattr(NAMES, kind)(one).id != getattr(NAMES, kind)(other).id


@pytest.mark.parametrize(
    ("train", "test", "relation"),
    [
        ("Zork", "Zork", "same"),
        ("Zork Train", "Zork test set", "same"),
        ("Zork", "Zork Dev", "dev"),
        ("Zork", "Zork - Dev OOTV", "subset"),
        ("Zork 10K examples", "Zork", "train variant"),
        ("Zork + Quux", "Zork", "train variant"),
        ("Zork 960h", "Zork test-clean", "train variant"),
        ("VOC 07+12 trainval", "VOC 2007 test", "train variant"),
        *(("Zork", f"Zork {part}", "subset") for part in ("testA", "eval92", "minival", "held-out")),
        ("Zork", "Zork-Eval", "other family"),
        ("Zork", "Zork Train", "train split"),
        ("Quux", "Zork Dev", "other family"),
        ("Zork (German)", "Zork (Dutch)", "other family"),
        (None, "Zork", None),
    ],
)
def test_rules_work_on_names_that_nobody_listed(train, test, relation):
    assert NAMES.board("NER", train, test, "F1").relation == relation


@pytest.mark.parametrize(
    ("name", "direction", "assumed"),
    [
        ("Perplexity", "lower", False),
        ("TER", "lower", False),
        ("BLEU", "higher", False),
        ("Zork error", "lower", True),
        ("Zork error reduction", "higher", True),
        ("Zork ↓", "lower", False),
        ("Zork", "higher", True),
        ("Accuracy ↓", "lower", False),
        ("-RMSE", "higher", True),
    ],
)
def test_a_direction_is_known_or_said_to_be_assumed(name, direction, assumed):
    metric = NAMES.metric(name)
    assert (metric.direction, metric.direction_assumed) == (direction, assumed)


def test_the_golds_families_agree_with_the_corpus_name_table(corpus):
    table = json.loads((corpus / "metalead" / "names.json").read_text())["datasets"]
    expected, found = defaultdict(set), defaultdict(set)
    for name, entry in table.items():
        expected[entry["family"]].add(name)
        found[NAMES.dataset(name).family.id].add(name)
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, expected.values()))


WORDS = [
    "dev",
    "train",
    "test",
    "+",
    "and",
    "(",
    ")",
    "-",
    " ",
    "/",
    "|",
    "CoNLL",
    "03",
    "EN",
    "v2",
    "%",
    "é",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join) | st.text(min_size=1))
def test_any_name_folds_to_things_with_legal_iris(name):
    board = NAMES.board(name, name, name, name)
    for thing in board[:4]:
        assert NamedNode(f"https://example.org/{thing.id}").value.count("/") == 3
