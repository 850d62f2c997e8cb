"""Which names a closed vocabulary lends, and what methods are called."""

import pytest

from metalead_kg.extraction.rules.tables_engine import TablesEngine
from metalead_kg.extraction.vocabulary import Vocabulary

TRANSLATION = """
# Wide Decoders for Machine Translation
We translate WMT14 English-German.
Table 1: BLEU on WMT14.
| Model || {headers}
| Ours || {scores}
"""


@pytest.fixture
def named(document):
    def name_columns(headers, datasets):
        scores = " | ".join(f"2{at}.5" for at in range(len(headers)))
        engine = TablesEngine(Vocabulary(("Machine Translation",), datasets, ("BLEU",)))
        outcome = engine.read(document(TRANSLATION.format(headers=" | ".join(headers), scores=scores)))
        return [(r.test, r.notes) for r in outcome.records], [each.reason for each in outcome.unplaced]

    return name_columns


def test_a_near_name_is_used_with_a_note(named):
    assert named(["De-En"], ("WMT14 EN-DE",)) == (
        [("WMT14 EN-DE", "the paper's dataset is WMT'14 DE-EN")],
        [],
    )


@pytest.mark.parametrize(
    ("headers", "missing"),
    [(["En-De", "De-En"], "WMT'14 DE-EN"), (["En-De > Test", "En-De > Dev"], "WMT'14 EN-DE Dev")],
)
def test_a_name_is_not_lent_when_the_paper_also_has_its_owner(named, headers, missing):
    assert named(headers, ("WMT14 EN-DE",)) == (
        [("WMT14 EN-DE", None)],
        [f"the dataset '{missing}' is not in the vocabulary"],
    )


def test_a_name_without_a_year_serves_for_the_only_edition(named):
    found, unplaced = named(["En-De"], ("WMT EN-DE",))
    assert ([name for name, _ in found], unplaced) == (["WMT EN-DE"], [])


@pytest.mark.parametrize(
    ("table", "methods"),
    [
        ("Model || F1\n| Tagger (Lee, 2019) || 90.1\n| + CRF || 90.5", ["Tagger", "Tagger + CRF"]),
        ("CRF | Chars || F1\n| ✓ | ✗ || 90.1\n| ✓ | ✓ || 90.5", ["CRF", "CRF + Chars"]),
        ("# | Type | Model || F1\n| 1 | Neural | CNN || 90.1\n| 2 | Neural | RNN || 90.5", ["CNN", "RNN"]),
        ("Model || Layers | F1\n| RNN || 2 | 90.1\n| RNN || 4 | 90.5", ["RNN (Layers 2)", "RNN (Layers 4)"]),
        ("Dataset || CNN | RNN\n| CoNLL-2003 || 90.1 | 90.5", ["CNN", "RNN"]),
    ],
)
def test_methods_are_named_as_a_reader_would(document, table, methods):
    text = f"# Named Entity Recognition\nTable 1: F1 results on CoNLL-2003 English.\n| {table}"
    assert [record.method for record in TablesEngine().read(document(text)).records] == methods


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        (("Word-Level Language Modeling",), [("Word-Level Language Modeling", "Test perplexity")]),
        (("Causal Language Modeling", "Masked Language Modeling"), []),
    ],
)
def test_a_qualified_name_serves_if_it_is_the_only_one(document, tasks, expected):
    text = "# Long Memory\nTable 1: Results on WikiText-103.\n| Model || PPL\n| Ours || 19.5"
    engine = TablesEngine(Vocabulary(tasks, ("WikiText-103",), ("Test perplexity",)))
    assert [(record.task, record.metric) for record in engine.read(document(text)).records] == expected
