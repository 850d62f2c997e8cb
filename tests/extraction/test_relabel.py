"""`relabel`: saved labels change their own tables of their own source, and outlive a new extraction."""

import json
import shutil

import pytest

import metalead_kg
from tests.extraction.reviewing import Labelled, board

BEFORE = ["96.3", "95.2", "94.1", "91.8", "90.7"]
AFTER = ["92.9", "91.8", "90.7"]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return Labelled(tmp_path_factory.mktemp("papers"))


@pytest.fixture
def engine_run(paper, tmp_path):
    """Writes a run as if an engine had given these labels."""

    def write(*tables):
        labels = paper.file(tmp_path / "engine.json", *tables)
        content = json.loads(metalead_kg.extract(paper.pdf, labels=labels).to_json())
        del content["tagger.pdf"]["Run"]["reviewed"]
        (tmp_path / "run.json").write_text(json.dumps(content))
        return tmp_path / "run.json"

    return write


@pytest.fixture
def run(kg, paper, engine_run):
    path = engine_run(paper.entities(), paper.chunks())
    kg.ingest(path)
    return path


@pytest.fixture
def mended(paper, tmp_path):
    edits = paper.label("94.1", "96.3", split="dev"), paper.label("92.9", "92.9", checked=True)
    return paper.file(tmp_path / "labels.json", paper.entities(*edits))


def test_only_the_labelled_table_changes(kg, paper, run, mended):
    (planned,) = kg.relabel(mended, paper.pdf.parent, dry_run=True)
    assert board(kg, "CoNLL-2003") == BEFORE
    assert kg.relabel(mended, paper.pdf.parent) == [planned]
    assert planned == {
        "source": "run",
        "paper": "tagger.pdf",
        "page": 1,
        "table": "Table 1",
        "results": 6,
        "added": 1,
        "changed": 3,
        "removed": 0,
        "not_placed": 0,
    }
    assert board(kg, "CoNLL-2003") == AFTER
    assert board(kg, "CoNLL-2003 Dev") == ["96.3", "95.2", "94.1"]
    assert board(kg, "CoNLL-2000") == ["83.5", "81.5"]


def test_labels_that_the_source_already_has_change_nothing(cli, paper, run, tmp_path):
    same = paper.file(tmp_path / "same.json", paper.entities(), paper.chunks())
    assert cli("relabel", same, paper.pdf).stderr.startswith("Nothing changed")


def test_another_source_of_the_same_pdf_is_left_alone(cli, kg, paper, run, mended):
    kg.ingest(run, name="other")
    refused = cli("relabel", mended, paper.pdf)
    assert (refused.exit_code, "run, other" in refused.stderr) == (2, True)
    assert cli("relabel", mended, paper.pdf, "--source", "other").stderr == "Relabelled 1 table.\n"
    assert board(kg, "CoNLL-2003", sources="run") == BEFORE
    assert board(kg, "CoNLL-2003", sources="other") == AFTER


def test_a_new_extraction_replaces_all_but_the_reviewed_table(kg, paper, run, mended, engine_run):
    kg.relabel(mended, paper.pdf)
    assert kg.ingest(run, replace=True)[0].status == "unchanged"
    worse = paper.entities(paper.label("110", "92.9", test="OntoNotes", skip="", checked=True))
    later = engine_run(worse, paper.chunks(paper.label("81.5", "81.5", skip="a size")))
    (report,) = kg.ingest(later, replace=True)
    assert report.notices == [("tagger.pdf", "the results of its reviewed tables were kept: Table 1")]
    assert (report.results, board(kg, "CoNLL-2003"), board(kg, "CoNLL-2000")) == (7, AFTER, ["83.5"])


def test_a_run_with_newer_labels_replaces_a_reviewed_table(kg, paper, run, mended, tmp_path):
    kg.relabel(mended, paper.pdf)
    entities = paper.entities(paper.label("94.1", "96.3", skip="unsure"))
    newer = paper.file(tmp_path / "newer.json", entities, paper.chunks())
    metalead_kg.extract(paper.pdf, labels=newer).write(run)
    kg.ingest(run, replace=True)
    assert board(kg, "CoNLL-2003") == ["91.8", "90.7"]


def test_a_correction_follows_its_cell(kg, paper, run, mended):
    kg.correct([{"where": {"score": 96.3}, "exclude": True, "reason": "An oracle."}])
    kg.relabel(mended, paper.pdf)
    assert board(kg, "CoNLL-2003 Dev") == ["95.2", "94.1"]


def test_the_pdf_is_known_by_its_content(cli, kg, paper, run, mended, tmp_path):
    (tmp_path / "tagger.pdf").write_bytes(paper.pdf.read_bytes() + b"\n")
    refused = cli("relabel", mended, tmp_path)
    assert (refused.exit_code, "the very file" in refused.stderr) == (1, True)
    shutil.copy(paper.pdf, tmp_path / "renamed.pdf")
    assert cli("relabel", mended, tmp_path).exit_code == 0
    assert board(kg, "CoNLL-2003") == AFTER


def test_labels_that_cover_no_table_are_refused(cli, paper, run, tmp_path):
    astray = paper.file(tmp_path / "astray.json", paper.chunks(), {**paper.entities(), "page": 2})
    refused = cli("relabel", astray, paper.pdf)
    assert (refused.exit_code, "Table 1 on page 2" in refused.stderr) == (1, True)


def test_a_closed_source_stays_closed(cli, kg, paper, mended, write, tmp_path):
    names = write("names.json", {"tasks": ["NER"], "datasets": ["CoNLL-2000"], "metrics": ["F1"]})
    labels = paper.file(tmp_path / "engine.json", paper.entities(), paper.chunks())
    metalead_kg.extract(paper.pdf, labels=labels, vocabulary=names).write(tmp_path / "run.json")
    kg.ingest(tmp_path / "run.json")
    assert "Give the same one with --vocabulary" in cli("relabel", mended, paper.pdf).stderr
    done = cli("relabel", mended, paper.pdf, "--vocabulary", names)
    assert "3 numbers not placed: the dataset 'CoNLL-2003' is not in the vocabulary" in done.stderr


def test_explain_gives_conditions_and_the_best_labels_of_what_is_not_placed(paper, tmp_path):
    labels = paper.file(
        tmp_path / "l.json", paper.entities(paper.label("90.7", "92.9", conditions={"shots": 5}))
    )
    lines = [
        " ".join(line.split())
        for line in metalead_kg.extract(paper.pdf, labels=labels).explain().splitlines()
    ]
    assert lines[lines.index("CoNLL-2003 · F1 · shots=5") + 1] == "90.7 Alpha baseline 0.90"
    heading = (
        "Not placed: its labels are more likely wrong than right. Its best labels: CoNLL-2003 · F1 · shots=5"
    )
    assert lines[lines.index(heading) + 1] == "92.9 </script><b>Gamma proposed 0.30"
