import pytest

from metalead_kg.errors import InputError, NotFoundError, StoreError
from tests.support import columns, row


def test_the_gold_has_the_papers_counts(gold):
    assert gold.stats(names="exact") == {
        "papers": 43,
        "results": 3568,
        "distinct_results": 3445,
        "tasks": 23,
        "train_datasets": 83,
        "test_datasets": 160,
        "metrics": 31,
        "leaderboards": 283,
        "experiment_types": {"baseline": 1919, "proposed": 809, "variation": 840},
    }


def test_canonical_names_fold_the_golds_misspellings(gold):
    stats = gold.stats()
    assert (stats["results"], stats["metrics"], stats["leaderboards"]) == (3568, 25, 251)
    labels = " ".join(columns(gold.names(), "name"))
    assert [word for word in ("ROGUE", "Connl", "Englis ") if word in labels] == []


def test_the_same_rows_in_another_order_add_nothing_and_ties_stay_two(kg, write):
    rows = [row(88.0, method="A"), row(88.0, method="B"), row(80, paper=None)]
    [first] = kg.ingest(write("run.json", rows))
    [again] = kg.ingest(write("run.json", rows[::-1]))
    [copy] = kg.ingest(write("copy.json", rows))
    assert [(r.source, r.status) for r in (again, copy)] == [("run", "unchanged")] * 2
    assert first.notices == [("row 3 (line 1)", "it names no paper; it is kept with its paper unknown")]
    assert (kg.stats()["results"], kg.stats()["papers"], kg.sources()[0]["papers"]) == (3, 1, 1)


def test_other_content_under_a_name_needs_replace(kg, write):
    kg.ingest(write("run.json", [row(1.5)]))
    with pytest.raises(InputError, match="--replace"):
        kg.ingest(write("run.json", [row(2.5)]))
    assert columns(kg.leaderboard(), "score") == [1.5]
    assert kg.ingest(write("run.json", [row(2.5)]), replace=True)[0].status == "replaced"
    assert columns(kg.leaderboard(), "score") == [2.5]


def test_one_bad_file_keeps_all_out(kg, write):
    kg.ingest(write("old.json", [row(10)]))
    before = kg.export()
    with pytest.raises(InputError, match=r"bad\.json.*cut off"):
        kg.ingest([write("good.json", [row(20)]), write("bad.json", '[{"task": ')])
    assert kg.export() == before


def test_a_bad_record_is_kept_aside_unless_strict(kg, write):
    path = write("run.json", [row(90), row("n/a")])
    with pytest.raises(InputError, match=r"--strict.*row 2"):
        kg.ingest(path, strict=True)
    with pytest.raises(StoreError, match="no store"):
        kg.stats()
    kg.ingest(path)
    [aside] = kg.set_aside()
    assert (aside["reason"], aside["record"]["score"]) == ("the score is missing ('n/a')", "n/a")
    assert columns(kg.leaderboard(), "score") == [90]


def test_a_file_with_no_usable_record_is_an_error(kg, write):
    with pytest.raises(InputError, match=r"no usable result.*no Metric"):
        kg.ingest(write("run.json", [row(90, metric=None)]))


def test_junk_does_not_overwrite_a_title_and_can_be_removed(kg, write):
    kg.ingest(write("good.json", [row(90, title="A Real Title")]))
    before = kg.export()
    [report] = kg.ingest(write("junk.json", [row(91, title='<b>Cheap & "fast"</b>', url="not a url")]))
    said = " ".join(message for _, message in report.notices)
    assert "'not a url' is not a web address" in said
    assert "keeps its title 'A Real Title'" in said
    assert set(columns(kg.leaderboard(), "title")) == {"A Real Title"}
    kg.remove("junk")
    assert kg.export() == before


def test_removing_an_unknown_source_names_the_nearest_and_removes_nothing(kg, write):
    kg.ingest(write("run.json", [row(90)]))
    with pytest.raises(NotFoundError, match="Nearest: run"):
        kg.remove("run", "rum")
    assert columns(kg.sources(), "name") == ["run"]
    kg.remove("run")
    assert kg.stats()["results"] == 0


def test_a_plain_query_never_multiplies_rows(kg, write):
    kg.ingest([write("a.json", [row(90), row(91)]), write("b.json", [row(90), row(92)])])
    joined = "?r mlkg:metric/rdfs:label ?m ; mlkg:reportedIn/rdfs:label ?p ; mlkg:onLeaderboard/a ?class"
    assert kg.query(f"SELECT (COUNT(*) AS ?n) {{ {joined} }}")[0]["n"] == 4
    assert (kg.stats()["distinct_results"], kg.stats(sources="a")["distinct_results"]) == (3, 2)


def test_a_results_iri_does_not_depend_on_its_position(kg, write):
    kg.ingest(write("run.json", [row(90), row(91)]))
    before = set(columns(kg.leaderboard(), "result"))
    kg.ingest(write("run.json", [row(5), row(91), row(90)]), replace=True)
    assert before < set(columns(kg.leaderboard(), "result"))


def test_the_report_counts_only_papers_that_have_results(kg, write):
    run = write("run.json", {"a.pdf": {"TDMs": [row(90, paper=None)]}, "b.pdf": {"TDMs": []}})
    reports = [*kg.ingest(run), *kg.ingest(run)]
    assert [(report.status, report.papers) for report in reports] == [("added", 1), ("unchanged", 1)]
