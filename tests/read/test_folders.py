"""Folders as one source, Parquet, and the files that are refused."""

import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError
from metalead_kg.read import folders
from tests.read.own_data.reading import read
from tests.support import row


def task(name, *subtasks, **metrics):
    rows = [{"model_name": "A", "metrics": {key: value}} for key, value in metrics.items()]
    tables = [{"dataset": "Toy", "sota": {"rows": rows}}] if rows else []
    return {"task": name, "datasets": tables, "subtasks": list(subtasks)}


def parquet(path, rows, schema=None):
    pq.write_table(pa.Table.from_pylist(rows, schema), path)
    return path


def test_a_shards_null_metrics_are_no_values(tmp_path):
    found = read(parquet(tmp_path / "a.parquet", [task("T", F1="91.20", EM="80"), task("U", BLEU="30")]))
    assert found.values("task", "metric", "printed") == [
        ("T", "F1", "91.20"),
        ("T", "EM", "80"),
        ("U", "BLEU", "30"),
    ]
    assert found.set_aside == []


def test_a_table_in_two_shards_counts_once(tmp_path):
    parquet(tmp_path / "0.parquet", [task("P", task("T", F1="91"))])
    parquet(tmp_path / "1.parquet", [task("Q", task("T", F1="91"), task("U", EM="80"))])
    found = read(tmp_path)
    assert found.values("task", "score") == [("T", 91), ("U", 80)]
    assert found.set_aside == [("1.parquet, Q > T > Toy, row 1, F1", "it repeats the table under P > T")]


def test_the_shard_of_the_corpus(corpus):
    found = read(corpus / "inputs" / "pwc-shard.parquet")
    assert (len(found.entries), found.set_aside) == (400, [])


def test_parquet_with_a_result_in_each_row(tmp_path):
    types = {"paper": pa.string(), "date": pa.date32(), "dataset": pa.dictionary(pa.int8(), pa.string())}
    types |= {
        "metric": pa.large_string(),
        "score": pa.float32(),
        "conditions": pa.map_(pa.string(), pa.int8()),
    }
    values = ["a.pdf", date(2020, 1, 2), "Toy", "F1", 0.1, [("shots", 5)]]
    [entry] = read(parquet(tmp_path / "a", [dict(zip(types, values, strict=True))], pa.schema(types))).entries
    assert (entry.paper.date, entry.record.printed, entry.record.conditions) == (
        "2020-01-02",
        "0.1",
        {"shots": "5"},
    )


def test_a_shard_that_is_cut_off(tmp_path):
    path = parquet(tmp_path / "a.parquet", [task("T", F1="91")])
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"cut off or damaged .*Download it again"):
        read(path)


def test_a_folder_is_one_source(tmp_path):
    files = {
        "a.json": json.dumps([row(90, paper="a.pdf")]),
        "copy/a.json": json.dumps([row(90, paper="a.pdf")]),
        "b/b.csv": "paper,task,dataset,metric,score\nb.pdf,NER,Toy,F1,91\n",
        "cut.json": '[{"task": ',
        "settings.json": '{"api_key": "secret"}',
        "paper.pdf": "%PDF-1.5",
        ".hidden/c.json": json.dumps([row(92)]),
    }
    for name, content in files.items():
        (path := tmp_path / "runs-1.5" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    graph = KnowledgeGraph(tmp_path / "store")
    [report] = graph.ingest(tmp_path / "runs-1.5")
    assert (report.source, report.results) == ("runs-1.5", 2)
    assert [place for place, _ in report.set_aside] == ["cut.json", "settings.json"]
    assert dict(report.notices) == {
        "copy/a.json": "passed over: it is a copy of a.json",
        "paper.pdf": "passed over: it looks like a PDF",
    }
    assert "secret" not in graph.export(format="metalead")
    assert graph.ingest(tmp_path / "runs-1.5")[0].status == "unchanged"


def test_a_file_that_breaks_off_after_a_result_stops_its_folder(write):
    with pytest.raises(InputError, match=r"a\.json: the JSON is cut off"):
        read(write("a.json", json.dumps([row(90), row(91)])[:-5]).parent)


def test_a_folder_of_too_many_files(write, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    write("a.json", [row(90)])
    with pytest.raises(InputError, match="limit of 1 files"):
        read(write("b.json", [row(91)]).parent)


def test_a_folder_of_pdfs_is_sent_to_extract(write, tmp_path):
    with pytest.raises(InputError, match="metalead-kg extract"):
        KnowledgeGraph(tmp_path / ".store").ingest(write("a.pdf", "%PDF-1.5").parent)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.parquet",
            "version https://git-lfs.github.com/spec/v1\noid sha256:1\n",
            "Git LFS pointer.*git lfs pull",
        ),
        ("a.json", "<!DOCTYPE html><html>", "web page.*raw file"),
        ("a.png", b"\x89PNG\r\n", "picture"),
        ("a.zip", b"PK\x03\x04", "archive. Unpack it"),
        ("a.eval", b"PK\x03\x04", "Inspect archive.*inspect log convert"),
        ("a.pkl", b"\x80\x04\x95", "pickle"),
        ("a.jsonl", '{"doc_id": 0, "doc": {}, "target": "a", "acc": 1}', r"samples. Ingest the results_\*"),
        ("a.json", '{"global_step": 9, "log_history": []}', "Trainer's log"),
        ("a.json", '{"accuracy": 0.9}', "JSON.*\n.*--default"),
        ("a.bin", b"\0\1\2", "binary data.*ingest --help"),
    ],
)
def test_a_refusal_says_what_the_file_looks_like(write, tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        KnowledgeGraph(tmp_path / "store").ingest(write(name, content))
