import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.extraction.rules import labels
from metalead_kg.extraction.rules.abbreviations import long_form
from metalead_kg.extraction.rules.clues import read_clues
from metalead_kg.extraction.rules.lexicon import built_in_lexicon

LEXICON = built_in_lexicon()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("CoNLL03 (German)", ["CoNLL-2003 - German"]),
        ("CNN/DM", ["CNN/DailyMail"]),
        ("SQuAD v1.1/2.0", ["SQuAD 1.1", "SQuAD 2.0"]),
        ("WMT14 En→De and En→Fr", ["WMT'14 EN-DE", "WMT'14 EN-FR"]),
        ("WMT English to German on newstest2014", ["WMT'14 EN-DE"]),
        ("a new record in the race", []),
    ],
)
def test_datasets_are_found_however_they_are_written(text, names):
    datasets = read_clues(text, LEXICON, "caption").datasets
    assert [LEXICON.benchmark(dataset).name for dataset in datasets] == names


@pytest.mark.parametrize(
    ("text", "metrics"),
    [
        ("R-1/2/L", ("ROUGE-1", "ROUGE-2", "ROUGE-L")),
        ("ROUGE-1 F1", ("ROUGE-1",)),
        ("R", ("Recall",)),
        ("R-NET", ()),
        ("top-5 err.", ("Top-5 Error",)),
    ],
)
def test_metrics_of_a_header(text, metrics):
    assert read_clues(text, LEXICON, "label").metrics == metrics


@pytest.mark.parametrize(
    ("text", "splits"),
    [
        ("Table 2 has results on the development set.", ("dev",)),
        ("Settings were chosen on the validation set.", ()),
        ("We fine-tune BERT and report dev accuracy.", ("dev",)),
        ("We test whether it helps.", ()),
    ],
)
def test_splits_of_a_sentence(text, splits):
    assert read_clues(text, LEXICON, "prose").splits == splits


PIECES = [
    "WMT",
    "14",
    "'",
    "En",
    "-",
    "De",
    "→",
    " ",
    "\n",
    "CoNLL",
    "v",
    "2.0",
    "Task",
    "R",
    "/",
    "(",
    "ß",
    "İ",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.sampled_from(["label", "caption", "prose"])
)
def test_any_text_gives_only_known_names(pieces, register):
    clues = read_clues("".join(pieces), LEXICON, register)
    assert set(clues.metrics) <= LEXICON.metrics.keys()
    assert all(LEXICON.benchmark(dataset).name for dataset in clues.datasets)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("We report the grid miss rate (GMR) too.", "grid miss rate"),
        ("GMR stands for grid miss rate, and is low.", "grid miss rate"),
        ("It beats the older system (GMR).", None),
    ],
)
def test_abbreviations(text, meaning):
    assert long_form("GMR", text) == meaning


@pytest.mark.parametrize(
    ("label", "name", "owner"),
    [
        ("3) Tagger† (Lee et al., 2019)", "Tagger", "others"),
        ("Lee and Chen (2019)", "Lee and Chen (2019)", "others"),
        ("Tagger [12]", "Tagger", "others"),
        ("Tagger (our impl.)", "Tagger (our impl.)", "others"),
        ("Baseline + ours", "Baseline + ours", "authors"),
        ("LSTM-2048", "LSTM-2048", "unknown"),
    ],
)
def test_what_a_label_says_of_itself(label, name, owner):
    assert (labels.bare_name(label), labels.says(label)) == (name, owner)
