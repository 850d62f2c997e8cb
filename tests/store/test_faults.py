"""A short run of benchmarks/faults.py."""

import pytest

from benchmarks import faults
from metalead_kg import KnowledgeGraph
from metalead_kg.store import embedded
from tests.support import row


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return faults.Workload(tmp_path_factory.mktemp("faults"), 10)


def test_a_killed_writer_leaves_the_old_state_or_the_new(work):
    assert work.before not in work.after.values()
    assert {outcome for _, outcome in faults.kills(work, 8)} <= {"old", "new"}


def test_a_write_without_room_is_refused_and_changes_nothing(work):
    outcomes = faults.file_size_limits(work, [10, 2000, 6000, 9000, 2**30])
    assert outcomes == {("refused", "old"): 4, ("done", "new"): 1}


def test_writers_beside_readers(tmp_path):
    counts = faults.crowd(str(tmp_path / "store"), tmp_path, writers=2, readers=1, writes=3)
    assert (counts["writes"], counts["lost writes"], counts["torn reads"]) == (6, 0, 0)
    assert counts["whole reads"]


def test_small_ingests_do_not_pile_up_files(tmp_path, write, monkeypatch):
    monkeypatch.setattr(embedded, "_SPARE_TABLE_FILES", 8)
    kg, files = KnowledgeGraph(tmp_path / "store"), []
    for score in range(9):
        kg.ingest(write(f"{score}.json", [row(50 + score)]))
        files.append(len(list((tmp_path / "store").rglob("*.sst"))))
    assert max(files[5:]) <= max(files[:5])
    assert len(kg.leaderboard()) == 9
