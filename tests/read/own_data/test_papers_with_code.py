import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError
from metalead_kg.names.folding import Names
from tests.read.own_data.reading import read

URL = "https://arxiv.org/abs/2001.00001"
# The values in each file, counted as the members of every row's `metrics`.
VALUES = {"nlp-progress": 1218, "eff": 1714, "ogb": 732, "snli": 192}


def entry(metrics, **fields):
    return {"model_name": "Net", "paper_url": URL, "metrics": metrics, **fields}


def dataset(name, *rows, **fields):
    return {"dataset": name, "sota": {"rows": list(rows)}, **fields}


def task(name, *datasets, subtasks=()):
    return {"task": name, "datasets": list(datasets), "subtasks": list(subtasks)}


def test_subtasks_and_subdatasets(write):
    music = {"subdataset": "Music", "sota": {"rows": [entry({"MRR": 2})]}}
    tree = [
        task(
            "Taxonomies", subtasks=[task("Hypernyms", dataset("Toy", entry({"MRR": 1}), subdatasets=[music]))]
        )
    ]
    for name, content in (
        ("a.json", tree),
        ("a.json.gz", gzip.compress(json.dumps(tree).encode())),
        ("one", tree[0]),
    ):
        assert read(write(name, content)).values("task", "train", "test", "experiment_type", "score") == [
            ("Hypernyms", None, "Toy", None, 1),
            ("Hypernyms", None, "Toy (Music)", None, 2),
        ]


def test_a_task_under_two_parents_counts_once(write):
    shared = task("NER", dataset("Toy", entry({"F1": 1}), entry({"F1": 1})))
    found = read(write("a.json", [task("Tagging", subtasks=[shared]), task("Extraction", subtasks=[shared])]))
    assert found.values("score") == [1, 1]
    assert [reason for _, reason in found.set_aside] == ["it repeats the table under Tagging > NER"] * 2


@pytest.mark.parametrize(
    ("table", "column", "test", "metric"),
    [
        ("Toy", "Validation perplexity", "Toy Dev", "perplexity"),
        ("Toy", "% Train Accuracy", "Toy Train", "% Accuracy"),
        ("Toy", "F1 (Test)", "Toy", "F1"),
        ("Toy dev", "Dev EM", "Toy dev", "EM"),
        ("COCO test-dev", "box mAP", "COCO test-dev", "box mAP"),
        ("Toy", "Dev", "Toy Dev", "Score"),
        ("SWAG", "Test", "SWAG", "Accuracy"),
        ("MultiNLI", "Mismatched", "MultiNLI Mismatched", "Accuracy"),
        ("RACE", "RACE-h", "RACE-h", "Accuracy"),
        ("Supervised", "Senseval 2", "Senseval 2", "F1"),
        ("CIFAR-10", "SVHN AUROC", "CIFAR-10 (SVHN)", "AUROC"),
        ("news-test-2014 En-De BLEU", "BLEU score", "news-test-2014 En-De", "BLEU score"),
        ("timit PER", "Percentage error", "timit", "PER"),
        ("Toy (bits per character of text)", "Model Entropy", "Toy", "bits per character"),
        ("Toy Map", "Score", "Toy Map", "Score"),
        ("Dice Games", "Accuracy", "Dice Games", "Accuracy"),
    ],
)
def test_what_a_column_hides(write, table, column, test, metric):
    found = read(write("a.json", [task("T", dataset(table, entry({column: 1})))]))
    assert found.values("test", "metric") == [(test, metric)]
    evidence = found.entries[0].record.evidence
    assert (table, column) == ((evidence.table, evidence.column) if evidence else (test, metric))


def test_odd_values(write):
    readable = [
        "0.84 ± 0.01",
        "\ufeff93.3",
        "28.5*",
        "76.5%",
        "60.7+",
        "17.1(16.1 with dynamic evaluation)",
        -19,
    ]
    unreadable = ["-", "", "--*", "−", "?", "Please tell us", "43B?", "93.0/90.7", None, True]
    rows = [entry({"F1": value}) for value in readable + unreadable]
    found = read(
        write("a.json", [task("T", dataset("Toy", *rows, entry({"EM/F1": "1/2", "Params (M)": 24})))])
    )
    assert found.values("score") == [0.84, 93.3, 28.5, 76.5, 60.7, 17.1, 1, 2, -19]
    assert len(found.set_aside) == len(unreadable) + 1
    assert found.set_aside[-1] == (
        "T > Toy, row 18, Params (M)",
        "the column holds a size or a setting, not a score",
    )


def test_methods_and_papers(write):
    code = [{"title": "", "url": "https://example.org/code"}]
    rows = [
        entry(
            {"F1": 1},
            model_name="Net ♦ (2018)",
            paper_url="https://example.org/a",
            paper_title="[1]",
            code_links=code,
        ),
        entry({"F1": 2}, paper_title="A Title", paper_date="2020-01-02", uses_additional_data=True),
        entry({"F1": 3}, paper_date="2021-04-19"),
        entry({"F1": 4}, paper_url="", paper_title=None),
    ]
    found = read(write("a.json", [task("T", dataset("Toy", *rows))]))
    assert found.values("method", "notes", "code_links")[:2] == [
        ("Net (2018)", "marked ♦ in its table", ("https://example.org/code",)),
        ("Net", "uses additional training data", ()),
    ]
    papers = [paper and (paper.title, paper.date) for paper, _ in found.entries]
    assert papers == [(None, "2018"), ("A Title", "2020-01-02"), (None, None), None]
    assert found.said("T > Toy, row 4: it names no paper")


def test_a_citation_is_no_title_that_joins_papers(write, kg):
    rows = [
        entry({"F1": 1}, paper_url=f"https://example.org/{name}", paper_title="Chen et al. '17")
        for name in "ab"
    ]
    assert kg.ingest(write("a.json", [task("T", dataset("Toy", *rows))]))[0].papers == 2


def test_a_reason_that_recurs_is_told_once(write, cli):
    rows = [entry({"F1": 90, "Params": 5})] * 12 + [entry({"F1": "high"})]
    told = cli("ingest", write("a.json", [task("T", dataset("Toy", *rows))])).stderr.splitlines()
    assert told[1:] == [
        "13 records set aside:",
        "  T > Toy, row 1, Params and 11 more: the column holds a size or a setting, not a score",
        "  T > Toy, row 13, F1: the score 'high' is not a number",
        "  `sources --set-aside` lists them",
    ]


def test_a_size_does_not_come_back_as_a_result(write, kg, tmp_path):
    good, misshapen = dataset("Toy", entry({"F1": 90, "Number of params": 5000})), {"sota": {"odd": 1}}
    kg.ingest(write("a.json", [task("T", good, misshapen)]))
    found = read(write("export.json", kg.export(format="metalead")))
    assert (found.values("score"), len(found.set_aside)) == ([90], 2)


KEYS = st.sampled_from(
    ["task", "datasets", "subtasks", "dataset", "subdatasets", "sota", "rows", "metrics", "paper_url"]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)
NO_FIXTURE_CHECK = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@NO_FIXTURE_CHECK
@given(
    st.text(max_size=20),
    st.dictionaries(st.text(max_size=20).filter(lambda name: "/" not in name), ANYTHING, min_size=1),
)
def test_every_value_is_accounted_for(write, name, metrics):
    found = read(write("a.json", [task("T", dataset(name, entry(metrics)))]))
    assert len(found.entries) + len(found.set_aside) == len(metrics)


@NO_FIXTURE_CHECK
@given(ANYTHING)
def test_a_misshapen_part_loses_nothing_else(write, odd):
    good = dataset("Toy", entry({"F1": 91.25}), odd)
    with suppress(InputError):
        assert 91.25 in read(write("a.json", [task("T", good, odd, subtasks=[odd]), odd])).values("score")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("Chunking", "Penn Treebank", "F1 score"), ("Text Chunking", "CoNLL-2000", "F1"), True),
        (("POS Tagging", "Penn Treebank", "F1"), ("POS Tagging", "CoNLL-2000", "F1"), False),
        (("Common Sense", "ReCoRD", "EM"), ("QA", "ReCoRD", "Exact Match"), True),
        (("Common Sense", "SWAG", "Acc"), ("QA", "SWAG", "Acc"), True),
        (
            ("Dialogue Act Classification", "Switchboard corpus", "Acc"),
            ("Dialogue Act Classification", "SwDA", "Acc"),
            True,
        ),
        (("ASR", "Switchboard", "WER"), ("ASR", "SwDA", "WER"), False),
        (("Summarization", "X-Sum", "ROUGE-2*"), ("Summarization", "XSum", "ROUGE-2"), True),
        (("Summarization", "XSum", "ROUGE-S*"), ("Summarization", "XSum", "ROUGE-S"), False),
        (("Summarization", "XSum", "R-1"), ("Summarization", "XSum", "ROUGE-1"), True),
        (("Re-identification", "Toy", "R-1"), ("Re-identification", "Toy", "ROUGE-1"), False),
        (("NER", "Toy", "F-score"), ("NER", "Toy", "F1"), True),
        (("WSI", "Toy", "F-score"), ("WSI", "Toy", "F1"), False),
        (("T", "Toy (5-shot)", "Acc"), ("T", "Toy test 5-shot", "Acc"), True),
        (("T", "Toy (5-shot)", "Acc"), ("T", "Toy", "Acc"), False),
        (("T", "Toy", "ndcg_at_20"), ("T", "Toy", "nDCG@20"), True),
        (("T", "Toy", "P@10%"), ("T", "Toy", "P@10"), False),
    ],
)
def test_which_boards_are_the_same(one, other, same):
    one_key, other_key = (Names().board(task, None, test, metric).key for task, test, metric in (one, other))
    assert (one_key == other_key) is same


@pytest.fixture(scope="module")
def merged(corpus, new_store):
    """The gold with the four files, and the report on each."""
    kg = KnowledgeGraph(new_store())
    kg.ingest(corpus / "metalead" / "gold.json")
    return kg, kg.ingest([corpus / "pwc" / f"{name}.json" for name in VALUES])


def test_the_real_files_are_accounted_for(merged):
    assert {report.source: report.results + len(report.set_aside) for report in merged[1]} == VALUES
    assert sum(VALUES.values()) == 3856


def test_papers_join_the_gold(merged):
    shared = merged[0].query(
        """SELECT DISTINCT ?paper {
             { SELECT DISTINCT ?paper { [] mlkg:reportedIn ?paper ; mlkg:source [ rdfs:label "gold" ] } }
             { SELECT DISTINCT ?paper { [] mlkg:reportedIn ?paper ; mlkg:source [ rdfs:label "nlp-progress" ] } } }"""
    )
    assert len(shared) >= 25


@pytest.mark.parametrize(
    ("test", "metric", "sources", "best"),
    [
        ("CoNLL-2003 English", "F1", {"gold", "nlp-progress"}, 93.5),
        ("Gigaword", "ROUGE-2", {"gold", "nlp-progress"}, 20.47),
        ("WMT'14 EN-DE", "BLEU", {"gold", "nlp-progress", "eff"}, 35.0),
    ],
)
def test_boards_join_the_gold(merged, test, metric, sources, best):
    rows = list(merged[0].leaderboard(test=test, metric=metric, all_rows=True))
    assert len({(row["task"], row["test"], row["metric"]) for row in rows}) == 1
    assert {source for row in rows for source in row["sources"]} == sources
    theirs = [row for row in rows if "gold" not in row["sources"]]
    assert float(theirs[0]["score"]) == best
    assert {row["train"] for row in theirs} == {None}


def test_a_part_of_a_split_is_no_metric(write):
    path = write("a.json", [task("T", dataset("Toy", entry({"Test A": 1, "testB": 2, "Out-of-domain": 3})))])
    tests = ["Toy Test A", "Toy Test B", "Toy (Out-of-domain)"]
    assert read(path).values("test", "metric") == [(test, "Score") for test in tests]
    assert read(path, metric="Accuracy").values("metric") == ["Accuracy"] * 3


def test_a_column_settles_its_own_commas(write):
    rows = [entry({"Score": "999,999", "Reward": "1,234"}), entry({"Score": "1,000,000"})]
    found = read(write("a.json", [task("T", dataset("Toy", *rows))]))
    assert found.values("score", "printed") == [(999_999, "999,999"), (1_000_000, "1,000,000")]
    assert "could be" in found.set_aside[0][1]


def test_a_year_is_no_method(write):
    rows = [entry({"F1": 1}, model_name=name) for name in (" (2009)", "Net (2009)")]
    assert read(write("a.json", [task("T", dataset("Toy", *rows))])).values("method") == [None, "Net (2009)"]
