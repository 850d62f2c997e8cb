"""`extract` on typeset PDFs, as a user runs it."""

import json
import re

import pymupdf
import pytest

import metalead_kg
from metalead_kg.errors import InputError
from tests.read.pdf.typeset import Paper

NER = """
Model & P & R & F1
---
Lample et al. (2016) & 90.1 & 91.3 & 90.7
<b>Tagger</b> (ours) & 92.4 & & 92.1
"""
VOCABULARY = {"tasks": ["NER"], "datasets": ["conll03 English"], "metrics": ["F-measure"]}


def ner_paper(path, table=NER, title="A Study of Things", **options):
    paper = Paper("neurips", title=title).line("We evaluate named entity recognition on CoNLL-2003 English.")
    return paper.table(table, "Results on the CoNLL-2003 test set.").prose().save(path, **options)


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    return ner_paper(tmp_path_factory.mktemp("papers") / "ner.pdf")


def results(text, name="ner.pdf"):
    return {record["Result"]: record for record in json.loads(text)[name]["TDMs"]}


def test_a_blank_cell_does_not_shift_its_row(cli, pdf):
    result = cli("extract", pdf)
    assert (result.exit_code, result.stderr) == (0, "5 results from 1 paper.\n")
    assert {score: (r["Metric"], r["Experiment-Type"]) for score, r in results(result.stdout).items()} == {
        90.1: ("P", "baseline"),
        91.3: ("R", "baseline"),
        90.7: ("F1", "baseline"),
        92.4: ("P", "proposed method"),
        92.1: ("F1", "proposed method"),
    }


def test_every_result_has_a_method_a_confidence_and_the_box_that_prints_it(cli, pdf):
    page = pymupdf.open(pdf)[0]
    for score, record in results(cli("extract", pdf).stdout).items():
        evidence = record["Evidence"]
        assert (evidence["page"], evidence["table"]) == (1, "Table 1")
        assert str(score) in page.get_textbox(evidence["box"])
        assert record["Method"].split()[0] == evidence["row"].split()[0]
        assert 0.5 <= record["Confidence"] <= 1


def test_from_a_pdf_to_a_leaderboard(cli, pdf, tmp_path):
    cli("extract", pdf, "-o", tmp_path / "run.json")
    cli("ingest", tmp_path / "run.json")
    rows = json.loads(cli("leaderboard", "--metric", "F1", "--format", "json").stdout)
    assert [(row["score"], row["experiment_type"]) for row in rows] == [
        (92.1, "proposed"),
        (90.7, "baseline"),
    ]
    exported = results(cli("export", "--format", "metalead").stdout)
    assert exported[92.1]["Evidence"]["column"] == "F1"


def test_tables_side_by_side_keep_their_own_rows(cli, tmp_path):
    paper = Paper("acl").line("We evaluate on SST-2 and SNLI.")
    top = paper.y
    paper.table("Model & Acc.\n---\nBiLSTM & 88.1\nOurs & 89.0", "Results on SST-2.")
    paper.column(1, top).table("Model & Acc.\n---\nCNN & 71.4\nOurs & 75.2", "Results on SNLI.")
    found = results(cli("extract", paper.save(tmp_path / "two.pdf")).stdout, "two.pdf")
    assert [(found[score]["Method"], found[score]["Test-Dataset"]) for score in (88.1, 71.4)] == [
        ("BiLSTM", "SST-2"),
        ("CNN", "SNLI"),
    ]


def test_a_vocabulary_gives_its_own_spellings_and_the_rest_is_reported(cli, pdf, write):
    result = cli("extract", pdf, "--vocabulary", write("names.json", VOCABULARY))
    paper = json.loads(result.stdout)["ner.pdf"]
    assert {(r["Task"], r["Test-Dataset"], r["Metric"]) for r in paper["TDMs"]} == {
        ("NER", "conll03 English", "F-measure")
    }
    assert {(each["Printed"], each["Reason"]) for each in paper["Unplaced"]} == {
        ("90.1", "the metric 'P' is not in the vocabulary"),
        ("92.4", "the metric 'P' is not in the vocabulary"),
        ("91.3", "the metric 'R' is not in the vocabulary"),
    }
    assert "2 results from 1 paper; 3 numbers not placed" in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({**VOCABULARY, "metrics": []}, "has no metrics"),
        ({**VOCABULARY, "tasks": "NER"}, "'tasks' must be a list"),
        ('{"tasks": ["NER"],\n}', "names.json, line [12]: not valid JSON"),
    ],
)
def test_a_bad_vocabulary_is_refused_with_its_cause(pdf, write, content, cause):
    with pytest.raises(InputError, match=cause):
        metalead_kg.extract(pdf, vocabulary=write("names.json", content))


def test_bad_pdfs_are_named_and_the_others_go_on(cli, tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    ner_paper(folder / "ner.pdf")
    ner_paper(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")
    (folder / "page.pdf").write_text("<html>Not found</html>")
    scan = pymupdf.open()
    page = scan.new_page()
    page.insert_image(page.rect, pixmap=pymupdf.open(folder / "ner.pdf")[0].get_pixmap(dpi=30))
    scan.save(folder / "scan.pdf")

    result = cli("extract", folder)

    assert result.exit_code == 3
    for name, cause in {"locked": "password", "page": "web page", "scan": "OCR"}.items():
        assert re.search(rf"{name}\.pdf.*{cause}", result.stderr)
        assert cause in json.loads(result.stdout)[f"{name}.pdf"]["Run"]["failure"]
    assert len(results(result.stdout)) == 5


def test_a_run_is_not_overwritten_when_no_paper_is_finished(cli, write):
    run = write("run.json", "kept")
    result = cli("extract", write("empty.pdf", b""), "-o", run)
    assert (result.exit_code, run.read_text()) == (3, "kept")


def test_a_paper_with_no_table_says_so(cli, tmp_path):
    result = cli("extract", Paper().save(tmp_path / "essay.pdf"))
    assert result.exit_code == 0
    assert "essay.pdf: no results; no table of scores was found." in result.stderr


def test_several_processes_give_what_one_gives(tmp_path):
    for number in range(8):
        ner_paper(tmp_path / f"{number}.pdf", NER.replace("92.1", f"92.{number}1"), f"Tagger {number}")
    steps = []
    run = metalead_kg.extract(tmp_path, jobs=2, cache=False, progress=lambda *step: steps.append(step))
    assert run.to_json() == metalead_kg.extract(tmp_path).to_json()
    assert [paper.records[-1].printed for paper in run.papers] == [f"92.{number}1" for number in range(8)]
    assert steps == [(done, 8) for done in range(1, 9)]


def test_two_papers_with_one_file_name_stay_two(tmp_path):
    for folder, score in (("a", "92.1"), ("b", "93.5")):
        (tmp_path / folder).mkdir()
        ner_paper(tmp_path / folder / "paper.pdf", NER.replace("92.1", score), f"Tagger {folder}")
    papers = json.loads(metalead_kg.extract(tmp_path).to_json()).values()
    assert [paper["TDMs"][-1]["Result"] for paper in papers] == [92.1, 93.5]


@pytest.mark.parametrize("name", ["D18-1105.pdf", "2020.emnlp-main.523.pdf"])
def test_real_papers_give_the_gold(kg, corpus, tmp_path, name):
    gold, run = corpus / "metalead" / "gold.json", tmp_path / "run.json"
    metalead_kg.extract(corpus / "papers" / name, vocabulary=gold).write(run)
    (scores,) = kg.evaluate(run, gold, names="canonical", papers=run, resamples=100)
    assert scores["tuples"]["f1"] >= 80
