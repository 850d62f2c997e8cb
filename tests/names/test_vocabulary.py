import itertools
import random
import string

import pytest

from metalead_kg.names import vocabulary
from metalead_kg.names.conditions import take_conditions
from metalead_kg.names.folding import KINDS, Names
from metalead_kg.names.indexing import index_text
from metalead_kg.names.mentions import find_mentions
from metalead_kg.names.vocabulary import INDEX, find_term, term_on_hub, terms

NAMES = Names()


def test_the_index_is_current():
    """Run `python -m metalead_kg.names.indexing` if it isn't."""
    assert INDEX.read_text(encoding="utf-8") == index_text()


def test_two_terms_with_one_name_are_refused(monkeypatch):
    monkeypatch.setattr(
        vocabulary, "_text", lambda kind: '"Zork-1" = {}\n"Quux" = { aliases = ["zork 1"] }\n'
    )
    with pytest.raises(ValueError, match="'Zork-1' and 'Quux'"):
        index_text()


def test_its_size():
    assert len(terms("dataset")) >= 1500
    assert len(terms("metric")) >= 300
    assert len(terms("method")) >= 600


@pytest.mark.parametrize("kind", KINDS)
def test_every_spelling_reads_as_its_own_term(kind):
    assert len({term.named.id for term in terms(kind)}) == len(terms(kind))
    for term in terms(kind):
        assert {NAMES.thing(kind, spelling).id for spelling in term.spellings} == {term.named.id}, term.label


def test_no_heading_is_both_a_benchmark_and_a_metric_or_holds_a_condition():
    for term in terms("dataset"):
        for spelling in term.spellings:
            assert not find_term("metric", spelling), spelling
            assert not take_conditions(spelling)[1], spelling


def test_every_part_reads_back_from_each_of_its_spellings():
    for term in terms("dataset"):
        for label, spellings in (term.subsets | term.domains).items():
            for spelling in (label, *spellings):
                part = NAMES.dataset(f"{term.label} ({spelling})")
                assert (part.family, part.subset.label) == (term.named, label)
                assert NAMES.dataset(part.label) == part


def test_every_benchmark_has_a_task_and_every_family_is_listed():
    assert all(term.tasks for term in terms("dataset"))
    assert all(find_term("method", term.family) for term in terms("method") if term.family)


@pytest.mark.parametrize(
    ("kind", "name", "id"),
    [
        ("dataset", "CIFAR10", "cifar-10"),
        ("dataset", "MMLU-Pro", "mmlupro"),
        ("dataset", "PubMed", "pubmed"),
        ("metric", "R@10", "recall-at-10"),
        ("metric", "EM", "exact-match"),
        ("task", "NER", "named-entity-recognition"),
        ("task", "Mathematical Reasoning", "mathematicalreasoning"),
    ],
)
def test_ids_are_those_that_stores_of_format_1_have(kind, name, id):
    assert NAMES.thing(kind, name).id == id


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("top1", "Top-1 Accuracy"),
        ("top3 acc", "Top-3 Accuracy"),
        ("top5_err", "Top-5 Error"),
        ("Top-1 ↓", "Top-1 Error"),
        ("pass_at_1", "pass@1"),
        ("Pass@100", "pass@100"),
        ("HR@20", "Hits@20"),
        ("R@1k", "Recall@1000"),
        ("ndcg_at_10", "nDCG@10"),
        ("mAP@.5", "AP50"),
        ("AP@0.7", "AP@0.7"),
        ("F1@25", "F1@25"),
        ("TAR@FAR=1e-4", "TAR@FAR=1e-4"),
        ("acc_norm", "Normalized Accuracy"),
    ],
)
def test_a_metric_with_a_parameter_is_read_by_rule(name, label):
    metric = NAMES.metric(name)
    assert (metric.label, metric.listed) == (label, True)


def test_near_names_stay_apart():
    names = [
        "MMLU",
        "MMLU-Pro",
        "CMMLU",
        "JMMLU",
        "MMMLU",
        "MMMU",
        "HumanEval",
        "HumanEval+",
        "MATH",
        "MATH-500",
    ]
    assert len({NAMES.dataset(name).id for name in names}) == len(names)
    metrics = [f"{name}@{k}" for name, k in itertools.product(("pass", "Hits", "P", "maj"), (1, 10, 100))]
    assert len({NAMES.metric(name).id for name in metrics}) == len(metrics)


def test_an_attacks_success_has_no_known_direction():
    assert NAMES.metric("Attack Success Rate").direction_assumed


def test_hub_ids():
    assert term_on_hub("allenai/ai2_arc:ARC-Easy").label == "ARC-Easy"
    assert term_on_hub("someone/else") is None


def mentioned(text):
    return [(text[m.start : m.end], m.kind, m.term.label, m.ambiguous) for m in find_mentions(text)]


def test_mentions_in_prose():
    text = (
        "We evaluate RoBERTa on OBQA, MMLU-Pro and WMT 2014 English-to-German. In this set we drop\n"
        "as set out above; HumanEval+ has pass@10, for named entity recognition in Dutch."
    )
    assert mentioned(text) == [
        ("RoBERTa", "method", "RoBERTa", False),
        ("OBQA", "dataset", "OpenBookQA", False),
        ("MMLU-Pro", "dataset", "MMLU-Pro", False),
        ("WMT 2014 English-to-German", "dataset", "WMT'14 EN-DE", False),
        ("HumanEval+", "dataset", "HumanEval+", False),
        ("pass@10", "metric", "pass@10", False),
        ("named entity recognition", "task", "Named Entity Recognition (NER)", False),
        ("Dutch", "language", "Dutch", False),
    ]


def test_short_forms_and_everyday_words_are_marked():
    assert mentioned("Wino, Weather") == [
        ("Wino", "dataset", "WinoGrande", True),
        ("Weather", "dataset", "Weather", True),
    ]


def test_every_benchmark_is_found_by_its_label():
    missed = [
        term.label
        for term in terms("dataset")
        if term.label not in [found.term.label for found in find_mentions(f"Results on {term.label}, below")]
    ]
    assert missed == []


def test_mentions_of_any_text_are_ordered_spans():
    generator = random.Random(0)
    pieces = ["MMLU", "top", "1", "F1", "en", "to", "de", "ß", "İ", *string.punctuation, " ", " ", " ", "\n"]
    for _ in range(300):
        text = "".join(generator.choices(pieces, k=20))
        spans = list(dict.fromkeys((found.start, found.end) for found in find_mentions(text)))
        edges = [0, *itertools.chain(*spans), len(text)]
        assert edges == sorted(edges)
