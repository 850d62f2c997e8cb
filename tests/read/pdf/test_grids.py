"""Each number of a table gets its own label and header."""

import pytest

from tests.read.pdf.typeset import STYLES, Paper, scores

SPANNING = """
    Model@2 & CoNLL-2003 & < & OntoNotes 5.0 & <
    --- 1-2 3-4
    & Dev & Test & Dev & Test
    ---
    Lee (2016) & 94.1 & 90.1 & - & 86.1
    LSTM 512 & & 90.2 & 84.2 &
    Ours & 94.3 & **90.3** & 84.3 & 86.3
"""
SPANNING_SCORES = {
    "94.1": ("Lee (2016)", "CoNLL-2003", "Dev"),
    "90.1": ("Lee (2016)", "CoNLL-2003", "Test"),
    "86.1": ("Lee (2016)", "OntoNotes 5.0", "Test"),
    "90.2": ("LSTM 512", "CoNLL-2003", "Test"),
    "84.2": ("LSTM 512", "OntoNotes 5.0", "Dev"),
    "94.3": ("Ours", "CoNLL-2003", "Dev"),
    "90.3": ("Ours", "CoNLL-2003", "Test"),
    "84.3": ("Ours", "OntoNotes 5.0", "Dev"),
    "86.3": ("Ours", "OntoNotes 5.0", "Test"),
}
ALL_RULES = pytest.mark.parametrize("rules", ["booktabs", "grid", "none"])


@ALL_RULES
@pytest.mark.parametrize("style", STYLES)
def test_spanning_headers_and_blanks_in_each_style(read_table, style, rules):
    table = read_table(SPANNING, style, rules=rules)
    assert scores(table) == SPANNING_SCORES
    assert table.caption.lower() == "results on the test set."


@ALL_RULES
def test_a_blank_does_not_shift_the_next_score(read_table, rules):
    table = read_table("Model & P & R & F1\n---\nOurs & 90.1 & & 89.7", rules=rules)
    assert scores(table) == {"90.1": ("Ours", "P"), "89.7": ("Ours", "F1")}


def test_three_levels_with_numbers_for_headers(read_table):
    table = read_table("""
        & SQuAD & < & < & <
        & 1.1 & < & 2.0 & <
        & EM & F1 & EM & F1
        ---
        Alpha & 84.1 & 90.9 & 79.0 & 81.8
        Beta & 85.1 & 91.9 & 80.0 & 82.8""")
    assert [cell.header for cell in table.rows[0].cells] == [
        ("SQuAD", version, metric) for version in ("1.1", "2.0") for metric in ("EM", "F1")
    ]


def test_a_lone_header_over_an_airy_table_without_rules(read_table):
    source = "& Spanish & <\nModel & P & R\nAlpha & 81.1 & 82.1\nBeta & 83.1 & 84.1"
    assert scores(read_table(source, "acl", rules="none", stretch=1.5))["84.1"] == ("Beta", "Spanish", "R")


@ALL_RULES
@pytest.mark.parametrize("align", ["llc", "clc"])
def test_section_rows(read_table, rules, align):
    source = """
        Model & Encoder & EM & F1
        ---
        Single & < & < & <
        Alpha network & CNN & 71.1 & 81.1
        Beta & LSTM & 72.1 & 82.1
        Ensembles & < & < & <
        Gamma & CNN & 73.1 & 83.1"""
    assert [(row.section, row.label) for row in read_table(source, rules=rules, align=align).rows] == [
        ("Single", "Alpha network CNN"),
        ("Single", "Beta LSTM"),
        ("Ensembles", "Gamma CNN"),
    ]


def test_a_centred_section_under_a_header_of_one_word(read_table):
    source = (
        "& BLEU\n---\nUnsupervised methods & <\nAlpha & 21.1\nBeta & 22.1\n---\nOurs alone & <\nGamma & 23.1"
    )
    rows = read_table(source, align="c").rows
    assert [(row.section, row.cells[0].header) for row in rows] == [
        ("Unsupervised methods", ("BLEU",)),
        ("Unsupervised methods", ("BLEU",)),
        ("Ours alone", ("BLEU",)),
    ]


@pytest.mark.parametrize("rules", ["booktabs", "none"])
@pytest.mark.parametrize(("base", "large"), [("Base@2", "Large@3"), ("Base", "Large")])
def test_multirow_labels(read_table, rules, base, large):
    source = f"""
        Size & Model & F1
        ---
        {base} & Alpha & 81.1
        & Beta & 82.1
        ---
        {large} & Alpha & 83.1
        & Beta & 84.1
        & Gamma & 85.1"""
    labels = [row.label for row in read_table(source, rules=rules, align="llc").rows]
    assert labels == ["Base Alpha", "Base Beta", "Large Alpha", "Large Beta", "Large Gamma"]


@ALL_RULES
def test_labels_of_several_lines_around_their_scores(read_table, rules):
    source = """
        Model & Slot//F1 & Intent//accuracy
        ---
        Attention BiRNN//with a long name//(Liu, 2016) & 94.2 & 91.1
        Slot-Gated//Full Attention & 94.8 & 93.6
        Capsule//NLU & 95.2 & 95.0"""
    found = scores(read_table(source, rules=rules))
    assert found["91.1"] == ("Attention BiRNN with a long name (Liu, 2016)", "Intent", "accuracy")
    assert found["94.8"] == ("Slot-Gated Full Attention", "Slot", "F1")
    assert found["95.2"][0] == "Capsule NLU"


def test_a_label_justified_in_a_narrow_column(read):
    paper = Paper("neurips").caption("Results.", 1)
    lines = [
        [(220, "Model"), (330, "P"), (370, "R")],
        [(220, "Lample"), (265, "et"), (290, "al."), (325, "81.1"), (365, "82.1")],
        [(220, "(2016)")],
        [(220, "Ours"), (325, "83.1"), (365, "84.1")],
    ]
    for number, line in enumerate(lines):
        for x, text in line:
            paper.put(text, x, paper.y + 20 + 11 * number, 9)
    assert [row.label for row in read(paper).tables[0].rows] == ["Lample et al. (2016)", "Ours"]


def test_a_long_label_close_to_its_group(read_table):
    source = """
        Type & Model & F1
        ---
        Baselines & Joint Seq with a long name & 81.1
        & Beta & 82.1
        ---
        Ours & Gamma & 83.1
        & Delta & 84.1"""
    rows = read_table(source, padding=2, align="lcc").rows
    assert [cell.text for cell in rows[1].labels] == ["Baselines", "Beta"]


def test_repeated_column_groups(read_table):
    table = read_table("""
        NER & < & Chunking & <
        Model & F1 & Model & F1
        ---
        Alpha & 89.5 & Delta & 94.3
        Beta & 90.1 & Eta & 95.7
        Gamma & 91.2 & &""", align="c")  # fmt: skip
    assert scores(table)["91.2"] == ("Gamma", "NER", "F1")
    assert scores(table)["95.7"] == ("Eta", "Chunking", "F1")


def test_a_header_met_again(read_table):
    source = "CNN/DM & R1 & R2\n---\nAlpha & 41.2 & 19.6\n---\nGigaword & RL & BLEU\n---\nAlpha & 31.2 & 17.6"
    assert [scores(read_table(source))[score] for score in ("19.6", "17.6")] == [
        ("Alpha", "R2"),
        ("Alpha", "BLEU"),
    ]


def test_scores_before_their_labels(read_table):
    found = scores(read_table("Dev & Test & System\n---\n88.1 & 87.2 & Alpha\n89.1 & 88.2 & Beta"))
    assert (found["88.1"], found["88.2"]) == (("Alpha", "Dev"), ("Beta", "Test"))


def test_words_in_place_of_the_first_scores_are_no_header(read_table):
    source = "Model & P & R & F1\n---\nAlpha & did not converge & < & <\nBeta & 90.1 & 90.3 & 90.2"
    assert scores(read_table(source))["90.3"] == ("Beta", "R")


def test_compound_cells_marks_and_scripts(read_table):
    table = read_table("""
        Model & R-1/2/L & F1 & BLEU
        ---
        Aﬃne^{†} & 44.1/21.3/40.9 & 91.2 ± 0.1 & 28.4 (+1.2)
        BERT_{base} & 43.1/–/39.9 & 90.2_{0.3} & −0.4
        Ours & **45.1**/22.3/41.9 & 92.2^{2} & 29.4*""")
    assert [row.label for row in table.rows] == ["Affine†", "BERTbase", "Ours"]
    first, second, third = (row.cells for row in table.rows)
    assert [(n.text, n.position) for n in second[0].numbers] == [("43.1", 0), ("39.9", 2)]
    assert [n.bold for n in third[0].numbers] == [True, False, False]
    assert [(c[1].numbers[0].text, c[1].numbers[0].uncertainty) for c in (first, second, third)] == [
        ("91.2", "0.1"),
        ("90.2", "0.3"),
        ("92.2", None),
    ]
    assert [(n.text, n.delta) for c in (first, second) for n in c[2].numbers] == [
        ("28.4", False),
        ("1.2", True),
        ("-0.4", False),
    ]
    assert [cell.marks for cell in third] == ["", "2", "*"]


def test_labels_as_long_as_lines_of_prose(read):
    labels = [f"the model with {kind} attention and also a crf layer" for kind in ("no", "soft", "hard")]
    source = "Model & F1\n---\n" + "\n".join(f"{label} & 8{n}.1" for n, label in enumerate(labels))
    (table,) = read(Paper("acl").table(source, rules="written", size=11, padding=3).prose()).tables
    assert [row.label for row in table.rows] == labels


def test_blank_rows_in_a_table_without_rules(read_table):
    source = "Model & R1 & R2\nAlpha & 41.2 & 19.6\nBeta & 42.2 & 20.6\n&\n&\nGamma & 43.2 & 21.6"
    assert [row.label for row in read_table(source, "acl", rules="none").rows] == ["Alpha", "Beta", "Gamma"]


def test_labels_that_hang_under_their_scores(read_table):
    source = """
        Model & Remark & F1
        ---
        Alpha & Trained on the news and & 81.1
        & on the web &
        Beta & Trained on the books and & 82.1
        & on the news &"""
    assert [row.labels[1].text for row in read_table(source, align="llc").rows] == [
        "Trained on the news and on the web",
        "Trained on the books and on the news",
    ]
