"""Uploads to the stand-in, whose boards are then read back."""

import json
from collections import Counter
from functools import partial

import httpx2
import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError
from tests.publish.orkg.data import CODE, OTHERS, PARSERS, PROPOSED, RECORDS, TAGGERS, TITLED, TWEETS, stored
from tests.publish.orkg.stand_in import HANG_UP, PASSWORD, USER
from tests.support import columns, row

# Two papers, a problem, two datasets, a metric, two models and two predicates.
WRITES = 10


@pytest.fixture(scope="module")
def titled(new_store, tmp_path_factory):
    path, location = tmp_path_factory.mktemp("orkg") / "toy.json", new_store()
    path.write_text(json.dumps(TITLED))
    KnowledgeGraph(location).ingest(path)
    return location


@pytest.fixture
def store(request, titled, new_store):
    """Tests that ask for `kg` write to it, and so get a store of their own."""
    return new_store() if "kg" in request.fixturenames else titled


@pytest.fixture
def publish(cli, orkg):
    return lambda *options, **more: cli("publish", "orkg", "--host", orkg.url, *options, **more)


def holds(orkg, *results):
    return Counter(orkg.graph.results()) == Counter(result for some in results for result in some)


def named(orkg, of_class, label):
    [thing] = [thing for thing in orkg.graph.of_class(of_class) if thing["label"] == label]
    return thing


def at_write(orkg, number, fault, *, lasting=False):
    def hook(request):
        count = len(orkg.writes)
        return (
            fault if (count >= number if lasting else count == number and request.method == "POST") else None
        )

    return hook


def others_paper(orkg, title, *scores, model=None, **more):
    """A paper that someone else has entered, with these F1 scores on ToyNER."""
    graph = orkg.graph
    paper = graph.add("resource", title, ["Paper"], **{"dois": [], **more})
    task, test, metric = (
        graph.add("resource", *thing)
        for thing in (("toy tagging", ["Problem"]), ("TOYNER", ["BENCHMARK_DATASET"]), ("F1", ["C20041"]))
    )
    for score in scores:
        contribution, benchmark, evaluation, value = (
            graph.add("resource", "Contribution 1", [name])
            for name in ("Contribution", "C14022", "C23007", "C23008")
        )
        for subject, predicate, thing in [
            (paper, "P31", contribution),
            (contribution, "P32", task),
            *([(contribution, "P1004", graph.add("resource", model, ["Model"]))] if model else []),
            (contribution, "PWC_HAS_BENCHMARK", benchmark),
            (benchmark, "P2005", test),
            (benchmark, "P34", evaluation),
            (evaluation, "P45074", metric),
            (evaluation, "P45073", value),
            (value, "P45075", graph.add("literal", score)),
        ]:
            graph.statements[subject, predicate].append(thing)
    return paper, (test, task)


def test_proposed_results_of_two_papers_share_a_board(orkg, publish):
    done = publish("--yes")
    assert (done.exit_code, len(orkg.writes), holds(orkg, PROPOSED)) == (0, WRITES, True)
    assert "2 baseline, 1 variation" in done.stderr
    dataset, problem = named(orkg, "BENCHMARK_DATASET", "ToyNER"), named(orkg, "Problem", "Toy Tagging")
    url = f"{orkg.url}/api/datasets/{dataset['id']}/problem/{problem['id']}/summary"
    board = httpx2.get(url, headers={"Accept": "application/json"}).json()["content"]
    assert sorted(columns(board, "score", "metric", "model_name", "paper_title", "code_urls")) == [
        ("80.1", "F1", "TinyTag", TAGGERS, [CODE]),
        ("85", "F1", "BigTag", PARSERS, []),
    ]
    first, second = named(orkg, "Paper", TAGGERS), named(orkg, "Paper", PARSERS)
    assert first["authors"] == [{"name": "Ann Lee"}, {"name": "Bo Chen"}]
    assert first["research_fields"] == ["R112125"]
    assert (second["dois"], second["publication_info"]) == (
        ["10.1234/example.1"],
        {"published_year": 2021, "published_month": 6},
    )


def test_a_second_run_creates_nothing_and_a_wider_one_adds_the_rest(orkg, publish):
    publish("--yes")
    again = publish()
    assert (again.exit_code, len(orkg.writes)) == (0, WRITES)
    assert "Nothing was created" in again.stderr
    wider = publish("--yes", "--type", "all", "--format", "json")
    assert columns(json.loads(wider.stdout), "status", "results") == [("extended", 2), ("extended", 1)]
    assert holds(orkg, PROPOSED, OTHERS)
    writes = len(orkg.writes)
    publish("--yes", "--type", "all")
    publish("--yes")
    assert len(orkg.writes) == writes


def test_a_dry_run_shows_the_plan_and_needs_no_login(orkg, publish, monkeypatch):
    monkeypatch.delenv("METALEAD_KG_ORKG_PASSWORD")
    done = publish("--dry-run", "--yes")
    assert (done.exit_code, {request.method for request in orkg.requests}) == (0, {"GET"})
    assert "create 2 papers and extend 0, with 3 results in 2 contributions" in done.stderr
    assert f"Create 2 datasets: ToyNER; {TWEETS}" in done.stderr
    assert TAGGERS in done.stdout


@pytest.mark.parametrize(
    ("answer", "code", "writes"), [("y\n", 0, WRITES), ("n\n", 1, 0), ("\n", 1, 0), ("", 1, 0)]
)
def test_it_asks_after_the_plan_and_before_it_writes(orkg, publish, answer, code, writes):
    done = publish(input=answer)
    assert (done.exit_code, len(orkg.writes)) == (code, writes)
    assert done.stderr.index("create 2 papers") < done.stderr.index("Write this to")
    assert ("Nothing was written" in done.stderr) == (not writes)


def test_a_paper_without_a_title_is_listed_and_never_uploaded(orkg, publish, kg, write):
    kg.ingest(write("toy.json", [*RECORDS, row(61, paper="b.pdf", title="b.pdf"), row(62, paper=None)]))
    done = publish("--yes")
    assert (done.exit_code, holds(orkg, PROPOSED)) == (3, True)
    assert "as ORKG needs a title: 2 papers (b, draft)" in done.stderr
    assert "as ORKG needs a paper: 1 result" in done.stderr
    assert not [request for request in orkg.requests if "draft" in f"{request.query}{request.body}"]
    kg.enrich(write("titles.csv", "paper,title\ndraft,Trees for Toys\nb,A Second Look\n"))
    assert publish("--yes").exit_code == 0
    assert ("Trees for Toys", "Toy Parsing", None, "ToyTrees", "F1", 70, "proposed method", None) in (
        orkg.graph.results()
    )


def test_it_joins_the_oldest_board_that_has_the_right_classes(orkg, publish):
    orkg.graph.add("resource", "ToyNER", ["Dataset"])
    orkg.graph.add("resource", "ToyNER v2", ["BENCHMARK_DATASET"])
    _, board = others_paper(orkg, "Earlier Work", "60")
    others_paper(orkg, "Later Work", "61")
    publish("--yes")
    assert sorted(columns(orkg.graph.boards()[board], "score")) == ["60", "80.1", "85"]
    assert (len(orkg.graph.of_class("Problem")), len(orkg.graph.of_class("C20041"))) == (2, 2)


@pytest.mark.parametrize(
    "known_by", [{"title": PARSERS.upper()}, {"title": "Draft", "dois": ["10.1234/example.1"]}]
)
def test_a_paper_that_is_there_is_extended(orkg, publish, known_by):
    paper, board = others_paper(orkg, known_by["title"], "60", dois=known_by.get("dois", []))
    publish("--yes")
    assert len(orkg.graph.of_class("Paper")) == 2
    assert sorted(r["score"] for r in orkg.graph.boards()[board] if r["paper_id"] == paper) == ["60", "85"]


def test_a_result_that_someone_else_entered_is_found_on_any_page(orkg, publish):
    orkg.page_size = 2
    _, board = others_paper(orkg, PARSERS, "85.00", "1", "2", "3", "4", model="Big Tagger")
    publish("--yes")
    assert sorted(columns(orkg.graph.boards()[board], "score")) == ["1", "2", "3", "4", "80.1", "85.00"]
    assert {request.query.get("page") for request in orkg.requests} == {None, "0", "1", "2"}


def test_a_second_run_creates_nothing_where_equal_rows_are_merged(orkg, kg, write):
    others_paper(orkg, TAGGERS, "50")
    tie = [(50, "baseline"), (50, "proposed"), (60, "proposed")]
    kg.ingest(
        write("tie.json", [row(score, type=kind, task="Toy Tagging", title=TAGGERS) for score, kind in tie])
    )
    assert [kg.publish_orkg(orkg.url, dry_run=False, types="all").count("extended") for _ in range(2)] == [
        1,
        0,
    ]
    assert sorted(result[5] for result in orkg.graph.results()) == [50, 60]


def test_an_id_joins_a_board_of_another_name(orkg, publish):
    theirs = orkg.graph.add("resource", "Toy NER corpus", ["BENCHMARK_DATASET"])
    wrong = publish("--yes", "--id", "ToyNER=R112125")
    assert (wrong.exit_code, orkg.writes) == (2, [])
    assert "no resource of the class BENCHMARK_DATASET" in wrong.stderr
    assert f"ToyNER ({theirs}, there 'Toy NER corpus')" in publish("--yes", "--id", f"toyner={theirs}").stderr
    assert sorted(result[3] for result in orkg.graph.results()) == ["Toy NER corpus"] * 2 + [TWEETS]
    assert "Nothing was created" in publish("--id", f"ToyNER={theirs}").stderr


def test_a_changed_score_is_added_and_the_outdated_row_is_named(orkg, kg, write):
    kg.ingest(write("toy.json", TITLED))
    kg.publish_orkg(orkg.url, dry_run=False)
    kg.ingest(write("toy.json", [TITLED[0] | {"score": 80.7}, *TITLED[1:]]), replace=True)
    report = kg.publish_orkg(orkg.url, dry_run=False)
    assert sorted(result[5] for result in orkg.graph.results()) == [48.2, 80.1, 80.7, 85]
    assert "TinyTag F1 80.1" in report.notes[-1]
    assert kg.publish_orkg(orkg.url, dry_run=False).writes == 0


@pytest.mark.parametrize(
    ("moment", "fault", "number"),
    [("before", 503, 1), ("after", 500, 1), ("before", HANG_UP, 8), ("after", 504, WRITES)],
)
def test_after_an_outage_it_resumes_and_sends_nothing_twice(orkg, publish, moment, fault, number):
    setattr(orkg, moment, at_write(orkg, number, fault, lasting=True))
    failed = publish("--yes")
    assert failed.exit_code == (1 if number == 1 else 3)
    assert "Run it again" in failed.stderr
    setattr(orkg, moment, lambda request: None)
    assert (publish("--yes").exit_code, holds(orkg, PROPOSED)) == (0, True)
    counts = [len(orkg.graph.of_class(name)) for name in ("Paper", "Problem", "BENCHMARK_DATASET", "Model")]
    assert counts == [2, 1, 2, 2]


@pytest.mark.parametrize("number", [1, 8, 12])  # a problem, a paper and a contribution
def test_a_write_whose_reply_is_lost_is_looked_up(orkg, publish, number):
    orkg.after = at_write(orkg, number, HANG_UP)
    assert [publish("--yes", *more).exit_code for more in ((), ("--type", "all"))] == [0, 0]
    assert orkg.writes[number - 1].endswith({1: "resources", 8: "papers", 12: "contributions"}[number])
    assert (len(orkg.writes), holds(orkg, PROPOSED, OTHERS)) == (17, True)


def test_a_busy_server_is_asked_again(orkg, publish):
    orkg.before = lambda request: 429 if len(orkg.requests) % 3 == 0 else None
    assert (publish("--yes").exit_code, holds(orkg, PROPOSED)) == (0, True)


def test_a_refused_paper_does_not_stop_the_others(orkg, publish):
    orkg.before = lambda request: 400 if TAGGERS in request.body else None
    done = publish("--yes")
    assert (done.exit_code, holds(orkg, PROPOSED[2:])) == (3, True)
    assert "2001.00001: " in done.stderr and "400 (Out of order)" in done.stderr


def test_a_paper_that_appears_after_the_plan_is_extended(orkg, titled):
    def confirm(plan):
        return bool(orkg.graph.add("resource", TAGGERS, ["Paper"], dois=[]))

    report = KnowledgeGraph(titled).publish_orkg(orkg.url, confirm=confirm, token_url=f"{orkg.url}/token")
    assert (columns(report.papers, "status"), holds(orkg, PROPOSED)) == (["extended", "created"], True)


def test_a_refused_token_is_refreshed(orkg, publish):
    orkg.token_uses = 4
    assert (publish("--yes").exit_code, holds(orkg, PROPOSED)) == (0, True)
    assert orkg.grants == ["password", "refresh_token", "refresh_token"]


def test_a_token_is_refreshed_before_it_expires(orkg, publish):
    orkg.token_uses, orkg.expires_in = 1, 1e-9
    assert (publish("--yes").exit_code, len(orkg.writes)) == (0, WRITES)


def test_an_expired_refresh_token_leads_to_a_new_login(orkg, publish):
    orkg.token_uses, orkg.after = 6, lambda request: orkg.refresh_tokens.clear()
    assert publish("--yes").exit_code == 0
    assert orkg.grants == ["password", "refresh_token", "password"]


def test_a_ready_token_works_until_it_expires(orkg, publish, monkeypatch):
    monkeypatch.delenv("METALEAD_KG_ORKG_PASSWORD")
    monkeypatch.setenv("METALEAD_KG_ORKG_TOKEN", "Bearer s3cret\n")
    orkg.tokens["s3cret"] = 8
    done = publish("--yes")
    assert (done.exit_code, orkg.grants, holds(orkg, PROPOSED[:2])) == (3, [], True)
    assert "may have expired" in done.stderr and "s3cret" not in done.output


@pytest.mark.parametrize(
    ("variable", "value", "code", "cause"),
    [
        ("PASSWORD", "wrong guess", 1, "refused the login"),
        ("PASSWORD", "", 2, "needs a login"),
        ("TOKEN_URL", "", 2, "--token-url"),
    ],
)
def test_a_bad_login_writes_nothing(orkg, publish, monkeypatch, variable, value, code, cause):
    monkeypatch.setenv(f"METALEAD_KG_ORKG_{variable}", value)
    done = publish("--yes")
    assert (done.exit_code, orkg.writes) == (code, [])
    assert cause in done.stderr.splitlines()[-1]
    assert not [secret for secret in (USER, PASSWORD, "wrong guess") if secret in done.output]


def test_the_host_must_be_given_and_be_an_orkg_with_boards(orkg, cli, publish):
    assert "Missing option '--host'" in cli("publish", "orkg").stderr
    assert "Check --host" in cli("publish", "orkg", "--host", f"{orkg.url}/blog").stderr
    assert "no research field R77" in publish("--research-field", "R77").stderr
    del orkg.graph.things["C14022"]
    done = publish("--yes")
    assert (done.exit_code, orkg.writes) == (1, [])
    assert "lacks ids that ORKG's boards need: classes/C14022" in done.stderr


def test_the_boards_of_the_gold_agree_with_the_store(orkg, corpus, kg, write):
    kg.ingest(corpus / "metalead" / "gold.json")
    titles = "".join(f"{paper},On {paper}\n" for paper in columns(kg.enrich().untitled, "paper"))
    kg.enrich(write("titles.csv", f"paper,title\n{titles}"))
    with pytest.raises(InputError, match="no licence stated"):
        kg.publish_orkg(orkg.url, dry_run=False)
    publish = partial(kg.publish_orkg, orkg.url, dry_run=False, sources=columns(kg.sources(), "name"))
    assert publish().count("created") == 43
    proposed = [result for result in stored(kg) if result["experiment_type"] == "Proposed method"]
    expected = columns(proposed, "title", "task", "train", "test", "metric", "score")
    assert Counter(result[:6] for result in orkg.graph.results()) == Counter(expected)
    assert len(orkg.graph.boards()) == len(set(columns(proposed, "task", "test")))
    assert publish().writes == 0
