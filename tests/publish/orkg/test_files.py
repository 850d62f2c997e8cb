"""orkg-json and orkg-csv, and what holds for all three exports."""

import csv
import io
import json
import os
import subprocess
from collections import Counter

import pytest

from tests.publish.orkg.data import CODE, OTHERS, PARSERS, PROPOSED, RECORDS, TAGGERS, TWEETS, stored
from tests.publish.orkg.graph import Graph
from tests.support import COMMAND, ROOT, columns, row

FORMATS = ("orkg-rdf", "orkg-json", "orkg-csv")


def after_posting(text):
    graph = Graph()
    for request in json.loads(text):
        graph.create_paper(request)
    return graph


def test_orkg_accepts_each_request_and_its_boards_then_hold_the_results(cli, write):
    cli("ingest", write("toy.json", RECORDS))
    done = cli("export", "--format", "orkg-json")
    assert Counter(after_posting(done.stdout).results()) == Counter(PROPOSED + OTHERS)
    assert "as ORKG needs a title: 1 paper (draft)" in done.stderr and "draft" not in done.stdout
    proposed = cli(
        "export", "--format", "orkg-json", "--type", "proposed", "--research-field", "R145261"
    ).stdout
    assert Counter(after_posting(proposed).results()) == Counter(PROPOSED)
    assert columns(json.loads(proposed), "research_fields") == [["R145261"], ["R145261"]]


def test_orkg_accepts_the_requests_of_the_example(example):
    graph = after_posting(example.export(format="orkg-json", notify=lambda note: None))
    expected = columns(stored(example), "title", "task", "train", "test", "metric", "score", "method")
    assert Counter((*result[:6], result[7]) for result in graph.results()) == Counter(expected)


def test_requests_have_plain_scores_legal_links_and_one_line_labels(cli, write):
    details = {"paper": "x.pdf", "title": "Two\nLines", "url": "https://example.org/a|b.pdf"}
    cli("ingest", write("a.json", [row("1e-7", metric="Loss", method="Tiny\nTag", **details)]))
    graph = after_posting(cli("export", "--format", "orkg-json").stdout)
    [board] = graph.boards().values()
    assert columns(board, "paper_title", "model_name", "score") == [("Two Lines", "Tiny Tag", "0.0000001")]


def test_the_csv_has_a_row_for_each_result_and_says_that_it_makes_no_board(cli, write):
    cli("ingest", write("toy.json", RECORDS))
    done = cli("export", "--format", "orkg-csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert "makes no leaderboard" in done.stderr and "1 paper (draft)" in done.stderr
    assert Counter(columns(rows, "paper:title")) == {TAGGERS: 4, PARSERS: 2}
    assert {
        "paper:title": TAGGERS,
        "paper:doi": "",
        "paper:authors": "Ann Lee; Bo Chen",
        "paper:publication_month": "1",
        "paper:publication_year": "2020",
        "paper:research_field": "R112125",
        "paper:url": "https://arxiv.org/abs/2001.00001",
        "contribution:research_problem": "",
        "task<text>": "Toy Tagging",
        "contribution:extraction_method": "UNKNOWN",
        "model<text>": "TinyTag",
        "experiment type<text>": "proposed method",
        "source code<text>": CODE,
        "test dataset<text>": TWEETS,
        "training dataset<text>": "ToyNER",
        "metric<text>": "F1",
        "score<decimal>": "48.2",
    } in rows


def test_in_the_csv_a_name_is_never_a_type_a_node_or_a_formula(cli, write):
    names = {"BERT<base>": "BERT＜base＞", "orkg:R1": "orkg：R1", "=1+1": "＝1+1", "Net<big": "Net<big"}
    cli("ingest", write("a.json", [row(-0.5, title=TAGGERS, metric="Gain", method=name) for name in names]))
    done = cli("export", "--format", "orkg-csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert set(columns(rows, "model<text>", "score<decimal>")) == {(cell, "-0.5") for cell in names.values()}
    assert "so that they stay text: =1+1, BERT<base>, orkg:R1." in done.stderr


def test_the_same_content_gives_the_same_bytes(cli, write, store, new_store):
    more = [RECORDS[0] | {"code": f"{CODE}/{name}", "method": "TinyTag"} for name in "abc"]
    other = new_store()
    for name, records in (("a.json", RECORDS), ("b.json", more)):
        cli("ingest", write(name, records))
    for name, records in (("b.json", more), ("a.json", RECORDS)):
        cli("ingest", write(name, records[::-1]), store=other)
    for format in FORMATS:
        command = [*COMMAND, "--store", other, "export", "--format", format]
        elsewhere = subprocess.run(
            command, cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True
        )
        assert elsewhere.stdout == cli("export", "--format", format).stdout_bytes


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--format orkg-rdf --research-field Cooking", "not a known research field"),
        ("--format turtle --type proposed", "for the ORKG formats"),
    ],
)
def test_a_wrong_option_writes_no_file(cli, example_store, tmp_path, options, cause):
    done = cli("export", *options.split(), "-o", tmp_path / "out", store=example_store)
    assert (done.exit_code, cause in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("format", ["orkg-json", "orkg-csv"])
def test_with_no_titled_paper_nothing_is_written(cli, write, tmp_path, format):
    cli("ingest", write("a.json", RECORDS[-1:]))
    done = cli("export", "--format", format)
    assert (done.exit_code, done.stdout, "ORKG needs a title: 1 paper (draft)" in done.stderr) == (
        1,
        "",
        True,
    )
    assert (cli("export", "-f", format, "-o", tmp_path / "x").exit_code, (tmp_path / "x").exists()) == (
        1,
        False,
    )
