"""What users stored with format 1 opens whole. The files in format-1/ are never written again.

store.tar.xz holds run.json as `run`, and six rows of a table as `mine`, of which one is unreadable and one excluded by
a correction. It also has an alias, a direction and a saved evaluation.
"""

import json
import lzma
import tarfile
from pathlib import Path

import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.graph import catalogue
from tests.support import columns, row

FILES = Path(__file__).with_name("format-1")


@pytest.fixture(params=["as it is", "after an upgrade"])
def released(request, tmp_path, monkeypatch):
    with tarfile.open(FILES / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    if request.param == "after an upgrade":
        monkeypatch.setattr(catalogue, "DERIVATION_VERSION", catalogue.DERIVATION_VERSION + 1)
    catalogue.derivation.cache_clear()
    yield KnowledgeGraph(tmp_path / "store")
    catalogue.derivation.cache_clear()


def test_the_store_keeps_all_that_was_put_in_it(released, tmp_path, write):
    assert columns(released.sources(), "name", "results", "set_aside", "licence") == [
        ("run", 18, 0, None),
        ("mine", 5, 1, "CC0-1.0"),
    ]
    assert columns(released.name_rules(), "name", "value") == [("Toy v2", "Toy"), ("Blip", "lower")]
    assert columns(released.corrections(), "reason") == ["A typing mistake."]
    assert columns(released.query("evaluations", {"measure": "tuples.recall"}), "run", "percent") == [
        ("run", 50)
    ]
    released.export(tmp_path / "back.json", format="metalead", sources="run")
    assert json.loads((tmp_path / "back.json").read_bytes()) == json.loads((FILES / "run.json").read_bytes())

    released.ingest(
        write("more.json", [row(0.6, task="Toy task", train="Toy", test="Toy v2", metric="Blip")])
    )
    assert columns(released.leaderboard("blip"), "score", "method") == [(0.5, "A"), (0.6, None), (0.7, "B")]


def test_the_run_file_is_read_whole(kg, tmp_path):
    kg.ingest(FILES / "run.json", strict=True)
    kg.export(tmp_path / "back.json", format="metalead")
    assert json.loads((tmp_path / "back.json").read_bytes()) == json.loads((FILES / "run.json").read_bytes())


@pytest.fixture(params=["store", "export"])
def with_shots(request, tmp_path):
    """A sheet and a JSON list that have a Shots column, with an alias, a corrected score and an excluded result."""
    kg = KnowledgeGraph(tmp_path / "store")
    if request.param == "store":
        with tarfile.open(FILES / "shots-store.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    else:
        (tmp_path / "export.ttl").write_bytes(lzma.decompress((FILES / "shots-export.ttl.xz").read_bytes()))
        kg.ingest(tmp_path / "export.ttl")
    return kg


def test_shots_become_conditions_and_results_keep_their_ids_and_corrections(with_shots):
    five, zero = with_shots.leaderboard().rankings
    assert (five.conditions, zero.conditions) == ({"shots": "5"}, {"shots": "0"})
    assert [(str(line["score"]), line["result"][-20:], line["also_reported_by"]) for line in five.rows] == [
        ("65.5", "95f9bf81b06e87308405", []),
        ("64", "3741b34917efc13667cb", ["2402.00002"]),
        ("63", "cba1bed560f56fe0bbca", []),
    ]
    assert columns(zero.rows, "score") == [61, 60.1]
    assert sorted(columns(with_shots.corrections(), "reason")) == [
        "Not a system.",
        "Two digits were swapped.",
    ]
    assert with_shots.validate() == []
