import json
import os
import shutil

import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import StoreBusyError, StoreError
from metalead_kg.store import base, embedded, open_store
from tests.support import columns, row

SCORES = "SELECT ?score { ?result <https://w3id.org/metalead-kg/ontology#score> ?score }"


@pytest.fixture
def store(tmp_path, write):
    KnowledgeGraph(tmp_path / "store").ingest(write("a.json", [row(90)]))
    return tmp_path / "store"


def published(store):
    return store / "generations" / (store / "CURRENT").read_text()


@pytest.mark.parametrize("few", [0, 100])
def test_a_patch_keeps_what_is_said_again_however_it_is_written(tmp_path, monkeypatch, few):
    monkeypatch.setattr(embedded, "_FEW_QUADS", few)
    store = open_store(tmp_path / "store")
    with store.write(create=True) as transaction:
        transaction.drop(())
        transaction.load("x:g", ["<x:a> <x:p> 1.50, 2, 3 . <x:b> <x:p> 4 . <x:c> <x:p> 5 ."])
        transaction.patch("x:g", ["x:a", "x:b"], ["<x:a> <x:p> 1.50, 2, 6 ."])
        transaction.commit({})
    with store.read() as snapshot:
        said = sorted((triple.subject.value, triple.object.value) for triple in snapshot.triples("x:g"))
    assert said == [("x:a", "1.5"), ("x:a", "2"), ("x:a", "6"), ("x:c", "5")]


def test_a_second_writer_stops_with_one_line_and_readers_go_on(store, cli, kg, write, monkeypatch):
    monkeypatch.setattr(base, "WAIT_SECONDS", 0.1)
    with open_store(store).write():
        result = cli("ingest", write("b.json", [row(91)]))
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert "in use by another writer" in result.stderr
        with pytest.raises(StoreBusyError):
            kg.remove("a")
        assert kg.stats()["results"] == 1
    assert (store / "write.lock").exists()
    kg.remove("a")
    assert kg.stats()["results"] == 0


def test_a_reader_keeps_its_state_and_the_next_write_frees_it(store, kg, write):
    with open_store(store).read() as snapshot:
        for score in (91, 92):
            kg.ingest(write("a.json", [row(score)]), replace=True)
        assert [score.value for (score,) in snapshot.select(SCORES).rows] == ["90"]
        assert len(list((store / "generations").iterdir())) == 2
    kg.ingest(write("b.json", [row(93)]))
    assert list((store / "generations").iterdir()) == [published(store)]


def test_a_newer_format_is_refused_and_left_alone(store, cli):
    path = published(store) / "catalogue.json"
    path.write_text(json.dumps({"format": base.FORMAT_VERSION + 1}))
    for arguments in (["stats"], ["remove", "a"]):
        result = cli(*arguments)
        assert (result.exit_code, "Upgrade metalead-kg" in result.stderr) == (1, True)
    assert path.parent == published(store)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"0123456789ab", b"../.."])
def test_a_damaged_pointer_costs_no_data(store, kg, write, content):
    good = (store / "CURRENT").read_bytes()
    (store / "CURRENT").write_bytes(content)
    for attempt in (kg.stats, lambda: kg.ingest(write("b.json", [row(91)]))):
        with pytest.raises(StoreError, match="damaged"):
            attempt()
    (store / "CURRENT").write_bytes(good)
    assert columns(kg.leaderboard(), "score") == [90]


@pytest.mark.parametrize(
    "pattern", ["catalogue.json", "layout.json", "graph/*.sst", "graph/MANIFEST*", "files/*"]
)
def test_a_damaged_file_is_an_error_that_changes_nothing(store, kg, write, pattern):
    before = published(store)
    for path in before.glob(pattern):
        path.write_bytes(b"junk" * 50)
    with pytest.raises(StoreError):
        kg.ingest(write("b.json", [row(91)]))
    assert list((store / "generations").iterdir()) == [before]


@pytest.mark.parametrize("name", ["notes.txt", "generations/family.txt", "generations/1990/photo", "CURRENT"])
def test_a_folder_of_other_files_is_not_taken_over(tmp_path, write, name):
    path = write(f"mine/{name}", "precious")
    before = sorted((tmp_path / "mine").rglob("*"))
    with pytest.raises(StoreError, match="not a store"):
        KnowledgeGraph(tmp_path / "mine").ingest(write("b.json", [row(91)]))
    assert (path.read_text(), sorted((tmp_path / "mine").rglob("*"))) == ("precious", before)


def test_a_copy_of_the_folder_is_a_store(store, tmp_path, kg):
    copy = KnowledgeGraph(shutil.copytree(store, tmp_path / "copy"))
    kg.remove("a")
    assert columns(copy.leaderboard(), "score") == [90]


def test_windows_gets_a_message(store):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(StoreError, match="WSL"):
        patch.setattr(os, "name", "nt")
        open_store(store)


def test_compacting_merges_files_and_changes_no_answer(store, cli, kg, write):
    for score in range(80, 84):
        kg.ingest(write(f"{score}.json", [row(score)]))
    files = len(list(published(store).rglob("*.sst")))
    assert cli("compact").exit_code == 0
    assert len(list(published(store).rglob("*.sst"))) < files
    kg.remove("81")
    assert columns(kg.leaderboard(), "score") == [90, 83, 82, 80]
