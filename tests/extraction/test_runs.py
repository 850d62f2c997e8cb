"""A run counts each paper once, goes on where it stopped, and leaves nothing behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from decimal import Decimal
from functools import partial

import psutil
import pytest

from metalead_kg import extract
from metalead_kg.errors import InputError, UsageError
from metalead_kg.extraction.outcome import Outcome
from metalead_kg.extraction.runs import cache, pdfs, reading
from metalead_kg.extraction.runs.packed import pack, unpack
from metalead_kg.extraction.runs.workers import Workers
from metalead_kg.model.records import PaperRef, Record
from tests.read.pdf.typeset import Paper
from tests.support import ROOT

VOCABULARY = {"tasks": ["NER"], "datasets": ["CoNLL-2003"], "metrics": ["F1"]}


def write_paper(path, scores=("90.7", "91.2", "92.1"), title=None, stamp=None):
    paper = Paper("neurips", title=title or f"Tagging with {path.stem}")
    paper.line("We evaluate named entity recognition on CoNLL-2003 English.")
    systems = ("Lample et al. (2016)", "Ma and Hovy (2016)", "Tagger (ours)")
    rows = "\n".join(f"{system} & {score}" for system, score in zip(systems, scores, strict=True))
    paper.table(f"Model & F1\n---\n{rows}", "Results on the CoNLL-2003 test set.").prose()
    if stamp:
        paper.page.insert_text((30, 560), stamp, fontsize=20, rotate=90)
    return paper.save(path)


def fill(folder, numbers):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        write_paper(folder / f"p{number:02}.pdf", ("90.7", "91.2", f"92.{number:02}"))
    return folder


def printed(run):
    return [record.printed for record in run.records]


@pytest.fixture(autouse=True)
def kept(monkeypatch, tmp_path):
    """Lists the outcomes in the cache, which starts empty."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache").rglob("*.outcome"))


@pytest.fixture
def opened(monkeypatch):
    """The names of the PDFs that are read."""
    names, document_in = [], pdfs.document_in

    def counting(data, path, **options):
        names.append(path.name)
        return document_in(data, path, **options)

    monkeypatch.setattr(pdfs, "document_in", counting)
    return names


def test_the_same_pdf_twice_counts_once(cli, tmp_path):
    shutil.copy(write_paper(tmp_path / "a.pdf"), tmp_path / "b.pdf")
    done = cli("extract", tmp_path / "a.pdf", tmp_path / "b.pdf")
    assert (done.exit_code, list(json.loads(done.stdout))) == (0, ["a.pdf"])
    assert "b.pdf is the same file as" in done.stderr


def test_of_two_arxiv_versions_the_later_counts_whatever_else_changed(tmp_path):
    write_paper(tmp_path / "a.pdf", ("80.1", "80.2", "80.3"), stamp="arXiv:2401.01234v2 [cs.CL] 3 May 2024")
    write_paper(tmp_path / "b.pdf", stamp="arXiv:2401.01234v1 [cs.CL] 9 Jan 2024")
    run = extract(tmp_path)
    assert printed(run) == ["80.1", "80.2", "80.3"]
    assert run.notes == (f"{tmp_path}/b.pdf is a version of {tmp_path}/a.pdf, so only that one counts.",)


def test_of_undated_versions_the_last_by_name_counts(tmp_path):
    write_paper(tmp_path / "draft-9.pdf", title="Tagging Well")
    write_paper(tmp_path / "draft-10.pdf", ("90.7", "91.2", "93.0"), title="Tagging Well")
    assert printed(extract(tmp_path)) == ["90.7", "91.2", "93.0"]


def test_a_supplement_is_no_version_of_its_paper(tmp_path):
    write_paper(tmp_path / "paper.pdf", title="Tagging Well")
    write_paper(tmp_path / "supplement.pdf", ("80.1", "80.2", "92.1"), title="Tagging Well")
    assert len(extract(tmp_path).records) == 6


def test_only_new_and_changed_papers_are_read(tmp_path, opened):
    folder = fill(tmp_path / "papers", range(3))
    extract(folder)
    fill(folder, [3])
    write_paper(folder / "p01.pdf", ("90.7", "91.2", "95.5"))
    opened.clear()
    again = extract(folder)
    assert opened == ["p01.pdf", "p03.pdf"]
    assert printed(again)[2::3] == ["92.00", "95.5", "92.02", "92.03"]
    assert again.to_json() == extract(folder, cache=False).to_json()


@pytest.mark.parametrize("change", ["appendix", "vocabulary", "installation", "damage"])
def test_nothing_stale_is_served(tmp_path, opened, kept, monkeypatch, change):
    pdf = write_paper(tmp_path / "a.pdf")
    extract(pdf)
    if change == "installation":
        monkeypatch.setattr(cache, "installation", lambda: "0" * 20)
    if change == "damage":
        kept()[0].write_bytes(kept()[0].read_bytes()[:-9])
    run = extract(
        pdf, appendix=change == "appendix", vocabulary=VOCABULARY if change == "vocabulary" else None
    )
    assert (opened, printed(run)) == (["a.pdf", "a.pdf"], ["90.7", "91.2", "92.1"])


def test_a_change_of_data_is_a_new_installation(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ASSETS", tmp_path)
    (tmp_path / "data").mkdir()
    checksums = set()
    for weights in (b"1", b"2"):
        (tmp_path / "data" / "weights").write_bytes(weights)
        checksums.add(cache.installation.__wrapped__())
    assert len(checksums) == 2


def test_outcomes_that_are_long_unused_go_and_nothing_else(tmp_path):
    old, recent, users = (
        tmp_path / "papers" / n for n in ("outcomes-" + "0" * 20, "outcomes-" + "1" * 20, "mine")
    )
    for folder in (old, recent, users):
        folder.mkdir(parents=True)
    for folder in (old, users):
        os.utime(folder, (0, 0))
    cache.OutcomeCache(tmp_path)
    assert (old.exists(), recent.exists(), users.exists()) == (False, True, True)


def test_a_kept_outcome_keeps_its_digits():
    record = Record(
        test="A", metric="F1", score=Decimal("92.50"), printed="92.50", uncertainty=Decimal("0.10")
    )
    outcome = Outcome(PaperRef(key="a.pdf"), (record,), run={"tokens": 3})
    again = unpack(pack(outcome))
    assert (again, str(again.records[0].uncertainty)) == (outcome, "0.10")


def test_a_fault_on_one_paper_fails_that_paper_alone(tmp_path, monkeypatch):
    finished = reading._finished
    monkeypatch.setattr(
        reading, "_finished", lambda d, *rest: 1 / 0 if d.name == "p00.pdf" else finished(d, *rest)
    )
    run = extract(fill(tmp_path / "papers", range(2)))
    assert [len(paper.records) for paper in run.papers] == [0, 3]
    assert "ZeroDivisionError" in run.failures[0].failure


def test_a_task_that_crashes_its_process_takes_no_other_with_it():
    tasks = [partial(os._exit, 1) if number == 1 else partial(abs, -number) for number in range(8)]
    assert list(Workers(2).run(tasks, 8)) == [0, None, 2, 3, 4, 5, 6, 7]


def test_a_killed_run_leaves_no_worker_and_goes_on(tmp_path, kept, opened):
    folder = fill(tmp_path / "papers", range(8))
    script = (
        "import sys, time, metalead_kg\n"
        "def wait(done, total):\n"
        "    if done == 3: print(flush=True); time.sleep(60)\n"
        "metalead_kg.extract(sys.argv[1], jobs=2, progress=wait)"
    )
    command = [sys.executable, "-c", script, folder]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert len(workers) >= 2
    assert _wait_for(lambda: not any(map(_is_alive, workers)))
    assert (len(kept()), len(extract(folder).records)) == (3, 24)
    assert opened == [f"p0{number}.pdf" for number in range(3, 8)]


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def test_a_cluster_that_loses_a_worker_gives_the_same_run(tmp_path):
    distributed = pytest.importorskip("distributed")
    folder = fill(tmp_path / "papers", range(20))
    (folder / "p05.pdf").write_text("no PDF")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    # By default Dask calls a dead worker for 30 s before it computes that worker's results again.
    impatient = pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "2s"})
    with impatient, distributed.LocalCluster(**options) as cluster:
        victim = cluster.workers[0].pid

        def kill_midway(done, total):
            if done == 5:
                os.kill(victim, signal.SIGKILL)

        run = extract(folder, scheduler=cluster.scheduler_address, cache=False, progress=kill_midway)
        assert not psutil.pid_exists(victim) or not _is_alive(psutil.Process(victim))
    assert len(run.records) == 3 * 19
    assert run.to_json() == extract(folder).to_json()


def test_without_dask_a_scheduler_gets_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"metalead-kg\[dask\]"):
        extract(write_paper(tmp_path / "a.pdf"), scheduler="unused")


@pytest.mark.parametrize(
    "options", [("--vocabulary", "x.json", "-o", "x.json"), ("-o", "x.json", "--save-labels", "x.json")]
)
def test_an_output_is_no_input_and_no_other_output(cli, tmp_path, write, options):
    file = write("x.json", VOCABULARY)
    done = cli("extract", write_paper(tmp_path / "a.pdf"), *(file if o == "x.json" else o for o in options))
    assert (done.exit_code, json.loads(file.read_text())) == (2, VOCABULARY)


def test_nor_is_it_in_the_library(tmp_path, write):
    names = write("names.json", VOCABULARY)
    run = extract(write_paper(tmp_path / "a.pdf"), vocabulary=names)
    run.write(tmp_path / "run.json")
    for method, path in ((run.write, names), (run.write_labels, tmp_path / "run.json")):
        with pytest.raises(UsageError, match="overwritten"):
            method(path)


def test_saved_labels_decide_and_each_edit_of_them_counts(cli, tmp_path, write):
    pdf = write_paper(tmp_path / "a.pdf")
    checksum = extract(pdf).papers[0].paper.pdf_sha256

    def labels(test):
        label = {"box": [0, 0, 612, 792], "test": test, "metric": "F1", "system": "Any"}
        tables = [{"table": "Table 1", "page": 1, "labels": [label]}]
        papers = [
            {"paper": "a.pdf", "sha256": checksum, "tables": tables},
            {"paper": "gone.pdf", "sha256": "0"},
        ]
        return write("labels.json", {"format": "metalead-kg labels 1", "papers": papers})

    assert {record.test for record in extract(pdf, labels=labels("WNUT-17")).records} == {"WNUT-17"}
    done = cli("extract", pdf, "--labels", labels("OntoNotes"), "--save-labels", tmp_path / "again.json")
    assert "The labels of gone.pdf were not used" in done.stderr
    assert [record.test for record in extract(pdf, labels=tmp_path / "again.json").records] == [
        "OntoNotes"
    ] * 3
