"""Headers and labels are whole: with what belongs to their names, and nothing else."""

import pytest

from metalead_kg.read.pdf.page.glyphs import symbols_of
from tests.read.pdf.typeset import Paper, scores


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("CNN (Brook, 2017)^{1)}", "CNN (Brook, 2017)"),
        ("CNN (Brook, 2017)^{2}", "CNN (Brook, 2017)"),
        ("Tagger^{1,4}", "Tagger"),
        ("Tagger^{b}", "Tagger"),
        ("Tagger^{12}", "Tagger"),
        ("M^{3}P", "M³P"),
        ("R^{2}", "R²"),
        ("AP^{50}", "AP50"),
        ("AP^{M}", "APM"),
        ("AP_{S}", "APS"),
        ("MBPP^{+}", "MBPP+"),
    ],
)
def test_a_footnote_mark_goes_and_other_scripts_stay(read_table, printed, name):
    table = read_table(f"Model & {printed} & EM\n---\n{printed} & 41.2 & 63.0\nOurs & 42.5^{{2)}} & 64.1")
    assert scores(table) == {
        "41.2": (name, name),
        "63.0": (name, "EM"),
        "42.5": ("Ours", name),
        "64.1": ("Ours", "EM"),
    }


def test_a_raised_two_is_a_mark_where_the_page_has_that_footnote(read):
    paper = Paper("neurips").table("Model & F1\n---\nBERT^{2} & 41.2\nOurs & 42.5").prose()
    paper.put("^{2}Our own run.", 108, 700, 8)
    assert scores(read(paper).tables[0])["41.2"] == ("BERT", "F1")


def test_a_mark_in_full_size_is_no_digit_of_its_score(read):
    paper = Paper("neurips").table("Model & F1\n---\nAlpha & 41.2\nOurs & 42.5").prose()
    paper.flush()
    box = paper.page.search_for("42.5")[0]
    paper.page.insert_text((box.x1, box.y1 - 5.5), "1", fontname="tiro", fontsize=9)
    assert scores(read(paper).tables[0]) == {"41.2": ("Alpha", "F1"), "42.5": ("Ours", "F1")}


def test_the_codes_of_dingbats_are_ticks():
    assert "\x13\x1737".translate(symbols_of("ABCDEF+Dingbats")) == "✓✗✓✗"
    assert symbols_of("NimbusRomNo9L-Regu") is None


@pytest.mark.parametrize("padding", [0.25, 0.5, 1.0])
def test_headers_that_nearly_touch_stay_apart(read_table, padding):
    source = "Method & Ar-Rw & Cl-Ar & Pr Cl & Avg.\n---\nAlpha & 1.1 & 1.2 & 1.3 & 1.4\nOurs & 2.1 & 2.2 & 2.3 & 2.4"
    found = scores(read_table(source, padding=padding))
    assert [found[f"2.{n}"] for n in (1, 2, 3, 4)] == [
        ("Ours", h) for h in ("Ar-Rw", "Cl-Ar", "Pr Cl", "Avg.")
    ]


def test_spanning_headers_that_nearly_touch_stay_apart(read_table):
    source = """
        & Vina Score & < & Vina Dock & <
        Model & Avg. & Med. & Avg. & Med.
        ---
        Alpha & 1.1 & 1.2 & 1.3 & 1.4
        Ours & 2.1 & 2.2 & 2.3 & 2.4
    """
    found = scores(read_table(source, padding=1.2))
    assert (found["2.2"], found["2.3"]) == (("Ours", "Vina Score", "Med."), ("Ours", "Vina Dock", "Avg."))


def test_a_header_of_one_line_is_beside_those_of_two(read_table):
    source = "Model & Long//Term & Tools & Multi//Modal\n---\nAlpha & 1.1 & 1.2 & 1.3\nOurs & 2.1 & 2.2 & 2.3"
    found = scores(read_table(source))
    assert [found[f"2.{n}"][1:] for n in (1, 2, 3)] == [("Long", "Term"), ("Tools",), ("Multi", "Modal")]


def test_sizes_can_be_headers(read_table):
    source = """
        Method@2 & OPT & < & LLaMA & <
        & 125M & 1.3B & 7B & 13B
        ---
        Dense & 27.66 & 14.62 & 5.68 & 5.09
        Ours & 34.23 & 17.07 & 7.22 & 6.16
    """
    found = scores(read_table(source))
    assert len(found) == 8
    assert (found["17.07"], found["7.22"]) == (("Ours", "OPT", "1.3B"), ("Ours", "LLaMA", "7B"))


def test_horizons_are_labels_and_an_average_is_its_groups(read_table):
    source = """
        Data & Length & MSE
        ---
        ETTh1@2 & 96 & 0.11
        & 192 & 0.12
        ---
        & Avg & 0.13
        ---
        Weather@2 & 96 & 0.21
        & 192 & 0.22
        ---
        & Avg & 0.23
    """
    assert [label for label, _ in scores(read_table(source)).values()] == [
        f"{data} {length}" for data in ("ETTh1", "Weather") for length in (96, 192, "Avg")
    ]


def test_a_size_for_several_rows_is_on_each(read_table):
    source = """
        Model & Params & Method & EM
        ---
        Codex@2 & 175B@2 & Direct & 27.6
        & & Ours & 44.0
        ---
        Alpaca@2 & 7B@2 & Direct & 16.4
        & & Ours & 25.8
    """
    found = scores(read_table(source))
    assert (found["27.6"][0], found["25.8"][0]) == ("Codex 175B Direct", "Alpaca 7B Ours")


def test_whole_numbers_can_be_results(read_table):
    source = "Model & Return & Rate\n---\nBase & 3120 & 0.51\nOurs & 4077 & 0.62\n"
    source += "---\nBase & 2950 & 0.48\nOurs & 3861 & 0.60"
    assert scores(read_table(source))["3861"] == ("Ours", "Return")


def test_groups_without_rules_part_where_the_next_column_starts_over(read_table):
    rows = [f"{data} & {method} & {n}0.{n}" for n, (data, method) in enumerate(
        zip(["", "Cora", "", "", "", "Pubmed", "", ""], ["A1", "B1", "C1", "D1"] * 2, strict=True), 1
    )]  # fmt: skip
    found = scores(read_table("Data & Method & Acc\n---\n" + "\n".join(rows)))
    assert (found["40.4"][0], found["50.5"][0]) == ("Cora D1", "Pubmed A1")


def test_a_change_stays_with_its_score(read_table):
    table = read_table("Model & Box & Mask\n---\nR50 & 39.0 & 35.0\nOurs & 39.4 (+ 0.4) & 35.3 (+ 0.3)")
    ours = table.rows[1].cells
    assert [(cell.header, [n.delta for n in cell.numbers]) for cell in ours] == [
        (("Box",), [False, True]),
        (("Mask",), [False, True]),
    ]


def test_a_table_captioned_as_a_figure_is_read(read):
    paper = Paper("acl")
    paper.y += 14
    paper.tabular("Model & EM & F1\n---\nAlpha & 81.2 & 88.5\nOurs & 84.1 & 90.9").y += 4
    paper.line("Figure 2: Results on SQuAD.").y += 14
    (table,) = read(paper.prose()).tables
    assert (table.label, table.caption) == ("Figure 2", "Results on SQuAD.")
    assert scores(table)["90.9"] == ("Ours", "F1")


def test_a_bar_chart_is_no_table(read):
    paper = Paper("acl")
    top = paper.y + 20
    for at, (name, score) in enumerate([("Alpha", 41.2), ("Beta", 63.0), ("Ours", 84.1)]):
        y = top + 14 * at
        paper.put(name, 70, y + 9, 9)
        paper.page.draw_rect((100, y, 100 + 2 * score, y + 11), color=None, fill=(0.2, 0.4, 0.8))
        paper.put(str(score), 104 + 2 * score, y + 9, 9)
    paper.page.draw_line((70, top + 44), (290, top + 44))
    paper.y = top + 48
    paper.line("Figure 2: Results on SQuAD.").y += 14
    document = read(paper.prose())
    assert (document.tables, document.unread) == ((), ())


def test_a_caption_with_a_hanging_indent_is_whole(read):
    paper = Paper("neurips")
    paper.y += 14
    paper.line("Table 1: Results on the test set of the benchmark, as means over five runs of each of")
    paper.left += 36
    paper.line("the models that we have trained, with the settings that are given in the text,")
    paper.line("and with the best in bold.").y += 6
    paper.left -= 36
    paper.tabular("Model & EM & F1\n---\nAlpha & 81.2 & 88.5\nOurs & 84.1 & 90.9").y += 14
    (table,) = read(paper.prose()).tables
    assert table.caption.endswith("in the text, and with the best in bold.")
    assert scores(table)["90.9"] == ("Ours", "F1")


def test_a_sentence_that_names_a_table_is_not_its_second_caption(read):
    paper = Paper("neurips").table("Model & F1\n---\nAlpha & 81.2\nOurs & 84.1").prose()
    paper.new_page().line("Table 1. The gain holds for each of the models that we have tried.").prose()
    document = read(paper)
    assert ([table.label for table in document.tables], document.unread) == (["Table 1"], ())


def test_a_table_goes_on_in_the_next_column(read):
    paper = Paper("icml")
    for _ in range(2):
        paper.prose(6)
    paper.column(1, 150).prose(8).new_page().prose(40)
    paper.table("Model & EM & F1\n---\nAlpha & 81.2 & 88.5\nGamma & 82.3 & 89.1")
    paper.column(1).tabular("Delta & 83.4 & 90.2\nSigma & 84.1 & 90.9").y += 14
    tables = read(paper.prose(8)).tables
    assert [scores(table).get("90.9") for table in tables] == [None, ("Sigma", "F1")]
