import os
import sys
import unicodedata
from decimal import Decimal

import pytest

from metalead_kg.show.latex import latex_text
from metalead_kg.show.table import Table
from tests.show.pdflatex import compiled


def test_a_terminal_table_lines_up_wide_characters_and_leaves_text_as_it_is():
    rows = [{"name": "文心", "n": Decimal("1.50")}, {"name": "1e3 [b]\x1b[2J", "n": 10}, {"name": "007"}]
    assert Table(["name", "n"], rows).to_text().splitlines() == [
        "name            n",
        "───────────  ────",
        "文心         1.50",
        "1e3 [b] [2J    10",
        "007",
    ]
    assert Table(["name", "n"]).to_text() == "name  n\n────  ─\n"


def test_on_a_terminal_text_wraps_and_numbers_do_not(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: os.terminal_size((30, 24)))
    rows = [{"a heading of some length": "True", "n": Decimal("1234567890123.5")}, {"n": 1}]
    assert Table(list(rows[0]), rows).to_text().splitlines() == [
        "a heading of                n",
        "some length",
        "────────────  ───────────────",
        "True          1234567890123.5",
        "                            1",
    ]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("Sarsa-ε ≥ ♦", r"Sarsa-$\varepsilon$ $\geq$ $\diamondsuit$"),
        ("T⁰ F₁ µP", r"T\textsuperscript{0} F\textsubscript{1} $\mu$P"),
        ("Şahinüç Łukasz", r"\c{S}ahin\"{u}\c{c} \L{}ukasz"),
        ("a--b \\input{x}", r"a-{}-b \textbackslash{}input\{x\}"),
        ("文", "{[}U+6587]"),
    ],
)
def test_text_as_latex(text, latex):
    assert latex_text(text) == latex


def test_every_character_compiles_with_no_package(tmp_path):
    blocks = (range(0x20, 0x530), range(0x1D00, 0x2800), range(0xFB00, 0xFB07), range(0x1D400, 0x1D440))
    characters = [chr(code) for block in blocks for code in block if unicodedata.category(chr(code)) != "Cn"]
    rows = [{"text": " ".join(characters[at : at + 8]), "n": at} for at in range(0, len(characters), 8)]
    rows += [{"text": name} for name in ("[a]", "*", "\\\\", "文心 🙂", "end")]
    assert "end" in compiled(tmp_path, Table(["text", "n"], rows).to_text("latex"))


def test_a_long_table_of_long_text_stays_on_its_pages(tmp_path):
    rows = [{"n": n, "text": f"row{n} " + "word " * 30} for n in range(100)]
    text = compiled(tmp_path, Table(["n", "text"], rows).to_text("latex"))
    assert (text.count("row"), text.count("word")) == (100, 3000)
