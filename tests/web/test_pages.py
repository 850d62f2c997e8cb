import csv
import gzip
import io
from collections import Counter
from contextlib import ExitStack
from decimal import Decimal
from urllib.parse import quote

import httpx2
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from starlette.applications import Starlette
from starlette.routing import Mount

from metalead_kg.query.catalogue import query_names
from metalead_kg.web.chart import chart
from metalead_kg.web.protocol import preferred
from tests.support import row
from tests.web.support import ALPHA, BETA, GAMMA, MARKUP, TITLE, Page, path_of, read, serving

MLKG = rdflib.Namespace("https://w3id.org/metalead-kg/ontology#")
KG = rdflib.Namespace("https://w3id.org/metalead-kg/resource/")


@pytest.fixture
def own(kg, write):
    """Serves these rows from a store of their own, and gives a client."""
    with httpx2.Client(timeout=60, trust_env=False) as session, ExitStack() as stack:

        def serve(rows):
            kg.ingest(write("first.json", rows))
            session.base_url = stack.enter_context(serving(kg.web_app()))
            return session

        yield serve


@pytest.mark.parametrize(
    ("filters", "scores"),
    [
        ("", ["99", "92.5", "91.5", "91", "90.0", "89", "85"]),
        ("type=proposed", ["92.5", "91.5", "90.0"]),
        ("type=baseline", ["99", "90", "85"]),
        ("type=variation&best=paper", ["91"]),
        ("domain=cross", ["70"]),
        ("domain=in&type=proposed", ["92.5", "91.5", "90.0"]),
        ("train=all&type=proposed", ["93", "92.5", "91.5", "90.0", "70"]),
        ("train=all&type=proposed&best=paper", ["93", "92.5", "90.0"]),
    ],
)
def test_a_board_and_its_download_obey_the_filters_in_the_url(client, board, filters, scores):
    page = read(client, f"{board}?{filters}")
    assert page.column(1) == scores
    assert page.column(0) == [str(rank) for rank in range(1, len(scores) + 1)]
    [download] = [link for link in page.links if ".csv" in link]
    rows = csv.DictReader(io.StringIO(client.get(download.removeprefix("../")).text))
    assert [r["printed"] for r in rows] == scores


def test_a_board_credits_the_paper_that_proposed_a_repeated_score(client, board):
    page = read(client, board)
    assert page.rows[4][2:] == [
        "Alpha",
        "proposed",
        f"{TITLE} also reported by {BETA}",
        "Jan 2019",
        "Table 2, p. 3",
    ]
    assert f"https://arxiv.org/pdf/{ALPHA}#page=3" in page.links
    assert "8 results from 3 papers" in page.text
    assert f"92.5 Best proposed Beta {BETA}, Jan 2020" in page.text
    assert (
        "90 F1 on ToyNER"
        in read(client, next(link for link in page.links_of(BETA) if "result/" in link)).text
    )


def test_a_board_says_that_other_training_data_has_a_better_score(client, board):
    everywhere = read(client, board).link("93 with other training data →")
    assert read(client, everywhere).column(1)[:2] == ["99", "93"]


def test_the_domain_filter_returns_to_the_board_that_it_left(client, toy):
    unknown = path_of(toy.leaderboards(test="ToyNER", train="unknown")[0]["board"])
    inside = read(client, read(client, unknown).link("In-domain"))
    assert inside.link("Any") == f"../{unknown}"


def test_a_boards_latex_names_its_filters(client, board):
    text = client.get(f"{board}.tex?type=baseline").text
    assert "only baseline results" in text and "training data: ToyNER" in text


def test_metric_tabs_keep_the_filters(own, kg):
    client = own(
        [
            row(90),
            row(80, type="baseline"),
            row(70, metric="Recall"),
            row(60, type="baseline", metric="Recall"),
        ]
    )
    board = path_of(kg.leaderboards(metric="F1")[0]["board"])
    assert read(client, read(client, f"{board}?type=baseline").link("Recall")).column(1) == ["60"]


def test_listings_lead_with_the_best_proposed_score_in_the_metrics_direction(client):
    best = {cells[0].split()[0]: cells[1:3] for cells in read(client, "leaderboards").rows[:2]}
    assert best == {"ToyNER": ["92.5", f"Beta {BETA}"], "ToyText": ["50", f"Beta {BETA}"]}


def test_a_task_has_a_train_by_test_matrix(client):
    matrix = read(client, "task/named-entity-recognition").rows[:3]
    assert sorted(matrix) == [
        ["ToyNER", "92.5 8 results"],
        ["unknown", "93 1 result"],
        ["Élsewhere", "70 1 result, cross-domain"],
    ]


def test_a_paper_has_all_its_results_and_their_evidence(client):
    page = read(client, f"paper/arxiv-{ALPHA}")
    assert page.rows == [
        ["60", "proposed", "Alpha", ""],
        ["90.0", "proposed", "Alpha", "Table 2, p. 3"],
        ["85", "baseline", "CRF", ""],
    ]
    assert f"https://arxiv.org/abs/{ALPHA}" in page.links


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("toyner", "ToyNER"),
        ("TOYNER f1", "F1 on ToyNER"),
        ("perpl", "Perplexity"),
        ("elsewhere", "Élsewhere"),
        ("cheap fast", TITLE),
        (GAMMA, GAMMA),
        ("beta", "Beta"),
        ("ner on toyner", "F1 on ToyNER"),
        ("best toyner f1", "F1 on ToyNER"),
        ("language modelling", "Language Modeling"),
        ("betasmall", "Beta small"),
        (f"arXiv:{GAMMA}v2", GAMMA),
        (f"https://arxiv.org/pdf/{GAMMA}v1.pdf", GAMMA),
        ("zebra", None),
        ("(*[", None),
    ],
)
def test_search(client, text, first):
    names = [entry[1] for entry in client.get("search.json", params={"q": text}).json()]
    assert next(iter(names), None) == first


def test_one_hit_leads_to_the_ranking_across_training_data(client, board):
    assert [entry[3] for entry in client.get("search.json?q=toyner+ner+f1").json()] == [f"{board}?train=all"]


def test_a_search_that_finds_nothing_gives_the_nearest_names_and_advice(client):
    page = read(client, "search?q=perplxity")
    assert page.link("Perplexity") == "./metric/perplexity"
    assert ("div", {"class": "card advice", "id": "advice"}) in page.tags


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("text/turtle", "text/turtle"),
        ("application/ld+json", "application/ld+json"),
        ("text/html;q=0.5, application/rdf+xml", "application/rdf+xml"),
        ("application/n-triples, */*;q=0.1", "application/n-triples"),
    ],
)
def test_a_resource_negotiates_its_rdf(client, accept, media_type):
    response = client.get(f"paper/arxiv-{ALPHA}", headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert "Accept" in response.headers["vary"]
    graph = rdflib.Graph().parse(data=response.text, format=media_type)
    assert str(graph.value(KG[f"paper/arxiv-{ALPHA}"], MLKG.title)) == TITLE
    assert sorted(score.value for score in graph.objects(None, MLKG.score)) == [60, 85, 90]
    assert [page.value for page in graph.objects(None, MLKG.page)] == [3]
    assert client.get(f"paper/{response.headers['content-location']}").content == response.content


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        (None, "a/x"),
        ("nonsense", "a/x"),
        ("b/z, a/y", "a/y"),
        ("*/*, a/y", "a/y"),
        ("A/Y; Q=0.9, b/*;q=0.8", "a/y"),
        ("a/*, a/x;q=0", "a/y"),
        ('b/z;profile="p;q=0", a/x;q=.5', "b/z"),
        ("c/d", None),
    ],
)
def test_accept_headers(accept, chosen):
    assert preferred(accept, ["a/x", "a/y", "b/z"]) == chosen


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("paper/nobody", 404, "nothing at /paper/nobody"),
        ("paper/nobody.ttl", 404, "nothing at"),
        ("paper/a%20b%3E", 404, "nothing at"),
        ("leaderboard/", 404, "nothing at"),
        ("papers.csv", 404, "nothing at"),
        ("dumps/other.ttl", 404, "nothing at"),
        ("analysis/page-triples", 404, "nothing at"),
        ("papers?page=2", 404, "only 1 page"),
        ("papers?page=-1", 400, "a number from 1"),
        ("{board}?type=best", 400, "baseline or proposed or variation, not 'best'"),
        ("{board}?domain=out", 400, "in or cross"),
        ("analysis/cross-domain.csv?task=nonesuch", 404, "No task matches"),
    ],
)
def test_bad_addresses_get_a_clear_answer(client, board, path, status, said):
    response = client.get(path.format(board=board), headers={"Accept": "text/html"}, follow_redirects=True)
    assert response.status_code == status
    assert said in Page(response.text).text


def test_a_type_that_is_not_offered_is_refused(client, board):
    assert client.get(board, headers={"Accept": "image/png"}).status_code == 406


def test_the_catalogue_is_discovered_and_its_queries_answer(client):
    assert {f"./analysis/{name}" for name in query_names()} <= set(read(client, "analyses").links)
    assert {"./query?example=gains", "./analysis/tuple-scores"} <= set(read(client, "query").links)
    [cells] = read(client, "analysis/cross-domain?task=ner&metric=").rows
    assert {"Élsewhere", "ToyNER", "70", "Transfer"} <= set(cells)
    assert "No task matches 'zebra'" in read(client, "analysis/cross-domain?task=zebra").text


def test_an_analysis_counts_its_verdicts_and_links_papers_by_title(client):
    page = read(client, "analysis/gains?test=ToyNER")
    assert "4 rows" in page.text and "2 better 1 no baseline 1 worse" in page.text
    assert page.link(TITLE) == f"../paper/arxiv-{ALPHA}"


def test_an_analysis_says_why_it_has_no_rows(client):
    assert (
        "It has 1 row without your choice of metric." in read(client, "analysis/cross-domain?metric=ppl").text
    )
    assert "A row needs" in read(client, "analysis/variations-that-win").text


def test_the_query_page_never_runs_a_query_with_a_parameter_unfilled(client):
    query = "SELECT (COUNT(*) AS ?n) { ?result mlkg:testedOn ?_test_iri }"
    unfilled = read(client, f"query?query={quote(query)}")
    assert unfilled.rows == [] and "Fill in test first" in unfilled.text
    filled = read(client, f"query?query={quote(query)}&p.test=toytext")
    assert filled.rows == [["2"]]
    assert client.get(filled.link("CSV")).text.split() == ["n", "2"]
    assert [a["download"] for _, a in filled.tags if "download" in a] == ["answer.csv", "answer.json"]


def test_the_audit_has_a_count_and_a_filter_for_each_check(client, toy):
    findings = Counter(finding["check"] for finding in toy.audit())
    page = read(client, "audit")
    assert len(findings) > 1 and f"All {findings.total()}" in page.text
    chosen = read(client, page.link("Baseline on top 1"))
    assert "1 finding" in chosen.text and "Oracle" in chosen.text


def test_the_audit_leads_to_the_suspect_result(client):
    page = read(client, "audit")
    assert "The baseline 99 (Oracle) beats" in page.text
    [suspect] = [link for link in page.links if "result/" in link and "Oracle" in read(client, link).text]
    assert "99 F1 on ToyNER" in read(client, suspect).text


def test_the_dumps_are_the_exports(client, toy):
    assert client.get("dumps/graph.ttl").text == toy.export(format="turtle")
    assert gzip.decompress(client.get("dumps/graph.nq.gz").content).decode() == toy.export(format="nquads")


def test_writes_show_without_a_restart_and_agreeing_sources_count_once(own, kg, write):
    client = own([row(90), row(80)])
    paper = "paper/arxiv-2001.00001"
    assert read(client, paper).column(0) == ["90", "80"]
    kg.ingest(write("second.json", [row(95), row(90)]))
    page = read(client, paper)
    assert (page.column(0), page.column(3)) == (["95", "90", "80"], ["second", "first, second", "first"])
    kg.remove("first")
    kg.remove("second")
    assert client.get(paper).status_code == 404
    assert "0 results" in read(client, "").text


def test_a_source_and_a_saved_evaluation_show_their_parts(own, kg, write):
    client = own([row(90), row(80), row("n/a")])
    kg.ingest(write("run.json", [row(90)]))
    kg.evaluate("run", gold="first", save=True)
    assert '"score": "n/a"' in read(client, "source/first").text
    [found] = kg.query("SELECT * { ?evaluation a mlkg:Evaluation }")
    parts = {r["part"].partition("#")[2] for r in kg.query("SELECT ?part { ?part mlkg:ofEvaluation ?of }")}
    assert parts and parts <= read(client, path_of(found["evaluation"])).ids


def test_long_listings_are_paged_without_losing_a_row(own, kg):
    client = own([*(row(score) for score in range(2, 132)), *(row(5, test=f"Set{n}x") for n in range(34))])
    board = path_of(kg.leaderboards(test="ToyNER")[0]["board"])
    first, second = read(client, board), read(client, f"{board}?page=2")
    assert f"../{board}?page=2" in first.links
    assert first.column(1) + second.column(1) == [str(score) for score in range(131, 1, -1)]
    assert second.column(0)[0] == "101"
    assert [len(read(client, f"leaderboards?page={n}").rows) for n in (1, 2)] == [30, 5]


def test_the_app_can_be_mounted_below_a_path(toy, board):
    with serving(Starlette(routes=[Mount("/kg", toy.web_app())])) as url:
        response = httpx2.get(f"{url}kg/{board}/?type=baseline", follow_redirects=True, trust_env=False)
        assert str(response.url) == f"{url}kg/{board}?type=baseline"
        assert MARKUP not in response.text and "../assets/site.css" in Page(response.text).loads
        void = rdflib.Graph().parse(data=httpx2.get(f"{url}kg/void.ttl", trust_env=False).text)
        dumps = {*void.objects(None, rdflib.DCAT.downloadURL), *void.objects(None, rdflib.VOID.dataDump)}
        assert {str(dump).rpartition("/")[0] for dump in dumps} == {f"{url}kg/dumps"}


results = st.fixed_dictionaries(
    {
        "score": st.decimals(-1000, 10**9, places=3),
        "date": st.sampled_from([None, "2016", "2016-07", "2019-12-31", "1998-01"]),
        "method": st.text("ab", min_size=1, max_size=30),
        "experiment_type": st.sampled_from(["proposed", "baseline", None]),
    }
)


@given(st.lists(results, max_size=12), st.sampled_from(["higher", "lower"]))
def test_a_chart_accounts_for_every_result_and_keeps_it_in_the_frame(rows, direction):
    drawn = chart(rows, direction)
    dated = [r for r in rows if r["date"]]
    if not dated:
        assert drawn is None
        return
    assert len(drawn.points) + drawn.undated + drawn.off_scale == len(rows)
    assert all(0 <= point.x <= 100 and 0 <= point.y <= 100 for point in (*drawn.points, *drawn.records))
    if proposed := [r["score"] for r in dated if r["experiment_type"] == "proposed"]:
        assert drawn.records[-1].row["score"] == (max if direction == "higher" else min)(proposed)


def test_a_chart_steps_through_the_records():
    scores = {"2018-01": 60, "2018-07": 70, "2019-07": 40}
    rows = [
        {"score": Decimal(s), "date": date, "experiment_type": "proposed", "method": "A"}
        for date, s in scores.items()
    ]
    drawn = chart(rows, "lower")
    assert [level for _, level in drawn.levels] == [35, 40, 45, 50, 55, 60, 65, 70, 75]
    assert [(point.x, point.y) for point in drawn.records] == [(2.08, 37.5), (77.08, 87.5)]


def test_an_analysis_points_to_its_form_for_other_boards(client):
    hint = "<code>boards</code> set to all in the form above"
    main, every = (client.get(f"analysis/gains{query}").text for query in ("", "?boards=all"))
    assert hint in main and "-p boards=all" not in main
    assert hint not in every
