"""What an upload keeps back, keeps apart and reuses without being told to."""

import csv
import io
import json

import pytest
import rdflib

from metalead_kg.errors import InputError, UsageError
from tests.publish.orkg.data import PARSERS, TAGGERS, TITLED
from tests.publish.orkg.graph import Graph
from tests.support import columns, row


def scores(orkg):
    return sorted(result[5] for result in orkg.graph.results())


def test_the_library_writes_only_when_told_to(orkg, kg, write):
    kg.ingest(write("toy.json", TITLED))
    plan = kg.publish_orkg(orkg.url)
    kg.publish_orkg(orkg.url, confirm=lambda plan: False)
    kg.publish_orkg(orkg.url, confirm=lambda plan: True, dry_run=True)
    assert (plan.count("to create"), orkg.writes, "dry_run=False" in plan.notes[-1]) == (2, [], True)
    assert kg.publish_orkg(orkg.url, confirm=lambda plan: True).count("created") == 2


@pytest.mark.parametrize(
    ("licence", "is_sent"),
    [
        ("CC BY-NC 4.0", False),
        ("cc_by_sa_4.0", False),
        ("https://creativecommons.org/licenses/by-nc-sa/4.0/", False),
        ("Creative Commons Attribution-NonCommercial", False),
        ("ODbL-1.0", False),
        ("Ask Ann first", False),
        ("CC-BY-4.0", True),
        ("CC0-1.0", True),
        ("Apache-2.0", True),
    ],
)
def test_a_restrictive_source_stays_back_unless_it_is_named(orkg, kg, write, licence, is_sent):
    kg.ingest(write("theirs.json", [row(70, title=TAGGERS)]), licence=licence)
    kg.ingest(write("mine.json", [row(80, title=TAGGERS, method="Mine")]))
    report = kg.publish_orkg(orkg.url, dry_run=False)
    assert scores(orkg) == [70] * is_sent + [80]
    assert any(f"theirs ({licence})" in note for note in report.notes) != is_sent
    kg.publish_orkg(orkg.url, dry_run=False, sources=["mine", "theirs"])
    assert scores(orkg) == [70, 80]


@pytest.mark.parametrize("format", ["orkg-json", "orkg-csv"])
def test_files_for_import_keep_restrictive_sources_back_too(kg, write, format):
    kg.ingest(write("theirs.json", [row(70.25, title=TAGGERS)]), licence="CC BY-NC 4.0")
    kg.ingest(write("mine.json", [row(80.25, title=TAGGERS, method="Mine")]))
    text = kg.export(format=format, notify=(notes := []).append)
    assert ("70.25" in text, "80.25" in text, "theirs (CC BY-NC 4.0)" in " ".join(notes)) == (
        False,
        True,
        True,
    )
    assert "70.25" in kg.export(format=format, sources="theirs", notify=notes.append)


@pytest.mark.parametrize(
    ("papers", "run", "is_sent"), [(9, None, True), (10, None, False), (10, {"engine": "tables"}, True)]
)
def test_a_collection_that_states_no_licence_stays_back(orkg, kg, write, papers, run, is_sent):
    content = {
        f"2001.{n:05}": {"Title": f"{TAGGERS} {n}", "Run": run, "TDMs": [row(70 + n, None)]}
        for n in range(papers)
    }
    kg.ingest(write("all.json", content))
    if is_sent:
        assert kg.publish_orkg(orkg.url).count("to create") == papers
    else:
        with pytest.raises(InputError, match=r"all \(10 papers, and no licence stated\)"):
            kg.publish_orkg(orkg.url)
        assert kg.publish_orkg(orkg.url, sources="all").count("to create") == papers


def test_a_cross_domain_result_has_a_board_of_its_own(kg, write):
    same = {"title": TAGGERS, "task": "NLI", "test": "SNLI", "metric": "Accuracy"}
    kg.ingest(write("a.json", [row(90, train="SNLI", **same), row(80, train="SciTail", **same)]))
    text = kg.export(format="orkg-csv", notify=lambda note: None)
    rows = csv.DictReader(io.StringIO(text))
    found = by_dataset((each["test dataset<text>"], each["score<decimal>"]) for each in rows)
    assert found == {"SNLI": [90], "SNLI (trained on SciTail)": [80]}


def test_papers_with_code_is_share_alike_though_its_files_dont_say_so(orkg, kg, write):
    rows = [{"model_name": "Net", "paper_title": TAGGERS, "metrics": {"F1": "70"}}]
    datasets = [{"dataset": "ToyNER", "sota": {"metrics": ["F1"], "rows": rows}}]
    kg.ingest(write("pwc.json", [{"task": "NER", "datasets": datasets, "subtasks": []}]))
    with pytest.raises(InputError, match="CC BY-SA"):
        kg.publish_orkg(orkg.url, dry_run=False, types="all")


@pytest.mark.parametrize(
    ("paper", "doi"), [("1810.04805", "10.48550/arXiv.1810.04805"), ("N18-1202", "10.18653/v1/N18-1202")]
)
def test_a_paper_is_found_by_a_doi_with_capitals(orkg, kg, write, paper, doi):
    there = orkg.graph.add("resource", "Its Published Title", ["Paper"], dois=[doi])
    kg.ingest(write("a.json", [row(90, paper, title=TAGGERS)]))
    assert columns(kg.publish_orkg(orkg.url, dry_run=False).papers, "status", "orkg_id") == [
        ("extended", there)
    ]


SHOTS = [
    row(40, title=TAGGERS, train=None, test="Zork", method="A"),
    row(45, title=TAGGERS, train=None, test="Zork", method="A", conditions={"num_fewshot": "5"}),
    row(46, title=TAGGERS, train=None, test="Zork (five-shot)", method="B"),
    row(41, title=TAGGERS, train=None, test="Zork", method="B (0-shot)"),
    row(99, title=TAGGERS, train=None, test="Zork", method="C", doubt="it is found nowhere in the PDF"),
]
BY_DATASET = {"Zork": [40], "Zork (shots=0)": [41], "Zork (shots=5)": [45, 46]}


def by_dataset(pairs):
    pairs = sorted((str(dataset), float(score)) for dataset, score in pairs)
    return {name: [score for dataset, score in pairs if dataset == name] for name, _ in pairs}


def test_conditions_have_their_own_boards_and_doubts_none(orkg, kg, write):
    theirs = orkg.graph.add("resource", "Zork (5-Shot)", ["BENCHMARK_DATASET"])
    orkg.graph.add("resource", "Zork (five-shot)", ["BENCHMARK_DATASET"])
    kg.ingest(write("a.json", SHOTS))
    report = kg.publish_orkg(orkg.url, dry_run=False)
    boards = {board[0]: sorted(columns(rows, "score")) for board, rows in orkg.graph.boards().items()}
    assert (sorted(boards.values()), boards[theirs]) == ([["40"], ["41"], ["45", "46"]], ["45", "46"])
    assert any("in doubt: 1 result" in note for note in report.notes)
    assert kg.publish_orkg(orkg.url, dry_run=False).writes == 0
    with pytest.raises(UsageError, match="conditions differ"):
        kg.publish_orkg(orkg.url, ids={"Zork": theirs})


def test_so_they_have_in_the_exports(kg, write):
    kg.ingest(write("a.json", SHOTS))
    flat, requests, turtle = (kg.export(format=f"orkg-{kind}", notify=len) for kind in ("csv", "json", "rdf"))
    assert (
        by_dataset(columns(csv.DictReader(io.StringIO(flat)), "test dataset<text>", "score<decimal>"))
        == BY_DATASET
    )
    (graph := Graph()).create_paper(*json.loads(requests))
    assert by_dataset((result[3], result[5]) for result in graph.results()) == BY_DATASET
    query = (
        "SELECT ?name ?score { ?b orkgp:P2005/rdfs:label ?name; orkgp:P34/orkgp:P45073/orkgp:P45075 ?score }"
    )
    assert by_dataset(rdflib.Graph().parse(data=turtle).query(query)) == BY_DATASET


def test_a_result_with_no_task_is_exported_and_not_uploaded(orkg, kg, write):
    kg.ingest(write("a.json", [row(80, title=TAGGERS), row(70, title=TAGGERS, task=None, test="Zork")]))
    reports = [kg.publish_orkg(orkg.url, dry_run=False) for _ in range(2)]
    assert (scores(orkg), reports[1].writes) == ([80], 0)
    assert any("need a task: 1 result" in note for note in reports[0].notes)
    assert all("Zork" in kg.export(format=f"orkg-{kind}", notify=len) for kind in ("csv", "json", "rdf"))


def test_spellings_of_a_method_are_one_model_and_each_papers_ours_is_its_own(orkg, kg, write):
    first, second = {"title": TAGGERS}, {"paper": "2002.00002", "title": PARSERS}
    names = [("Ours", first), ("Ours", second), ("BERTLARGE", first), ("BERT-large [12]", second)]
    kg.ingest(write("a.json", [row(80 + i, method=name, **paper) for i, (name, paper) in enumerate(names)]))
    kg.publish_orkg(orkg.url, dry_run=False)
    models = sorted(model["label"] for model in orkg.graph.of_class("Model"))
    assert models[1:] == ["Ours (2001.00001)", "Ours (2002.00002)"]


@pytest.mark.parametrize(
    ("run", "method"),
    [
        (None, "UNKNOWN"),
        ({"engine": "tables"}, "AUTOMATIC"),
        ({"engine": "hybrid", "model": "toy"}, "AI_GENERATED"),
    ],
)
def test_a_models_results_are_marked_as_such(orkg, kg, write, run, method):
    record = {
        "Task": "NER",
        "Test-Dataset": "ToyNER",
        "Metric": "F1",
        "Result": 80,
        "Experiment-Type": "proposed",
    }
    kg.ingest(write("a.json", {"a.pdf": {"Title": TAGGERS, "Run": run, "TDMs": [record]}}))
    kg.publish_orkg(orkg.url, dry_run=False)
    assert columns(orkg.graph.of_class("Paper"), "extraction_method") == [method]


def test_links_choose_orkgs_own_things(orkg, kg, write):
    task = orkg.graph.add("resource", "Tagging of toys", ["Problem"])
    test = orkg.graph.add("resource", "The toy corpus", ["BENCHMARK_DATASET"])
    kg.ingest(write("a.json", [TITLED[0], TITLED[0] | {"score": 60, "conditions": {"shots": "5"}}]))
    kg.link("task", "Toy Tagging", f"https://orkg.org/resources/{task}")
    kg.link("dataset", "ToyNER", f"http://orkg.org/orkg/resource/{test}")
    kg.link("metric", "F1", f"https://orkg.org/resources/{task}")
    report = kg.publish_orkg(orkg.url, dry_run=False)
    assert columns(orkg.graph.boards()[test, task], "score", "metric") == [("80.1", "F1")]
    assert any("The link of F1 is not used" in note for note in report.notes)
    flat = csv.DictReader(io.StringIO(kg.export(format="orkg-csv", notify=len)))
    assert set(columns(flat, "contribution:research_problem")) == {f"orkg:{task}"}
