import csv
import io
import json

import pytest

from tests.read.pdf.typeset import Paper


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    paper = Paper().table(
        "Model & NER & <\n& P & R\n---\nCRF & 85.2 & 84.0\nOurs & 88.1 ± 0.2 & -", "Tagging."
    )
    paper.new_page().heading("References").prose().heading("A More").prose()
    return paper.table("Model & F1\n---\nCNN & 71.4\nSVM & 69.3").save(
        tmp_path_factory.mktemp("pdf") / "paper.pdf"
    )


def test_the_terminal_shows_the_layout_and_says_what_is_left_out(cli, pdf):
    result = cli("tables", pdf)
    assert result.stdout.startswith("Table 1 (page 1): Tagging.")
    assert ["CRF", "85.2", "84.0"] in [line.split() for line in result.stdout.splitlines()]
    assert "The appendix's tables (2) are left out" in result.stderr


def test_json_has_a_row_for_each_number(cli, pdf):
    rows = json.loads(cli("tables", pdf, "--format", "json").stdout)
    assert [(row["label"], row["header"], row["value"], row["uncertainty"]) for row in rows] == [
        ("CRF", "NER > P", 85.2, None),
        ("CRF", "NER > R", 84.0, None),
        ("Ours", "NER > P", 88.1, 0.2),
    ]


def test_one_table_by_its_number(cli, pdf):
    rows = csv.DictReader(io.StringIO(cli("tables", pdf, "-t", "2", "--format", "csv").stdout))
    assert [row["value"] for row in rows] == ["71.4", "69.3"]


def test_an_unknown_number_names_the_known_ones(cli, pdf):
    result = cli("tables", pdf, "-t", "7")
    assert result.exit_code != 0
    assert "has no Table 7. Its tables are 1, 2." in result.stderr
