"""A store on real servers, and behind a relay that fails in the ways that servers and networks do."""

import base64
import json
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import httpx2
import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import StoreBusyError, StoreChangedError, StoreError
from metalead_kg.query.view import open_view
from metalead_kg.store import base, open_store
from metalead_kg.store.remote import lock
from metalead_kg.store.remote.server import SparqlServer
from tests.store.servers import SERVERS, free_ports
from tests.support import columns, row

MLKG = "https://w3id.org/metalead-kg/ontology#"
SCORES = f"SELECT ?score {{ ?result <{MLKG}score> ?score }} ORDER BY ?score"


on_both_servers = pytest.mark.parametrize("store", SERVERS, indirect=True)


@pytest.fixture
def store(request, server_url):
    return f"{server_url(getattr(request, 'param', 'oxigraph'))}#{secrets.token_hex(4)}"


@pytest.fixture
def relayed(server_url, endpoint):
    """Gives a store on Oxigraph's server whose requests go through `meddle(request, forward)`."""
    host = server_url("oxigraph").removesuffix("/query")
    name = secrets.token_hex(4)
    with httpx2.Client() as client:

        def forward(request):
            headers = {key: request.headers[key] for key in ("content-type", "accept")}
            response = client.post(host + request.path, content=request.body, headers=headers)
            return (
                response.status_code,
                {"Content-Type": response.headers.get("Content-Type", "")},
                response.content,
            )

        def location(meddle=lambda request, forward: forward(request), path="/query"):
            return f"{endpoint(lambda request: meddle(request, forward))[0]}{path}#{name}"

        yield location


def scores(location):
    with open_store(location).read() as snapshot:
        return [float(score.value) for (score,) in snapshot.select(SCORES).rows]


def graphs_on_server(location):
    url, _, name = location.partition("#")
    query = f"SELECT DISTINCT ?g {{ GRAPH ?g {{ ?s ?p ?o }} FILTER CONTAINS(STR(?g), '/{name}/') }}"
    return len(SparqlServer(url).query(query).json()["results"]["bindings"])


@on_both_servers
def test_everything_lives_on_the_server_and_other_graphs_are_left_alone(store, kg, write):
    server, foreign = SparqlServer(store.partition("#")[0]), "https://w3id.org/metalead-kg/resource/source/a"
    server.update(f"INSERT DATA {{ GRAPH <{foreign}> {{ <x:r> a <{MLKG}Result> ; <{MLKG}score> 7 }} }}")
    # Random notes don't compress, so the records take several pieces.
    notes = secrets.token_hex(150_000)
    kg.ingest([write("a.json", [row(90, notes=notes)]), write("b.json", [row(91)])])
    kg.remove("b")
    assert notes in KnowledgeGraph(store).export(format="csv")
    anywhere = "SELECT ?x { { ?r mlkg:score ?x } UNION { GRAPH ?g { ?r mlkg:score ?x } } }"
    assert columns(kg.query(anywhere), "x") == [90, 90]
    assert not kg.query("SELECT * FROM <http://www.openlinksw.com/schemas/virtrdf#> { ?s ?p ?o }")
    # control, manifest, ontology, shared, standings, the source, its records and the index
    assert graphs_on_server(store) == 8
    kg.remove("a")
    assert server.query("ASK { <x:r> ?p 7 }", [foreign]).json()["boolean"]


@on_both_servers
def test_a_read_creates_no_store(store, cli):
    for arguments in (["stats"], ["remove", "a"]):
        assert "There is no store at" in cli(*arguments).stderr
    assert graphs_on_server(store) == 0


@on_both_servers
def test_a_bare_host_finds_its_endpoint(store, write):
    KnowledgeGraph(store.replace("/query#", "#").replace("/sparql#", "/#")).ingest(write("a.json", [row(90)]))
    assert scores(store) == [90]


@on_both_servers
def test_writers_take_turns(store, write, monkeypatch):
    monkeypatch.setattr(base, "WAIT_SECONDS", 120)
    files = [write(f"{score}.json", [row(score)]) for score in (91, 92, 93)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda path: KnowledgeGraph(store).ingest(path), files))
    assert scores(store) == [91, 92, 93]


def test_a_living_writer_keeps_the_lock(relayed, write, monkeypatch):
    monkeypatch.setattr(lock, "BEAT_SECONDS", 0.05)
    monkeypatch.setattr(lock, "DEAD_SECONDS", 1.5)
    monkeypatch.setattr(base, "WAIT_SECONDS", 2.5)
    with open_store(relayed()).write(create=True), pytest.raises(StoreBusyError, match="in use"):
        KnowledgeGraph(relayed()).ingest(write("a.json", [row(90)]))


@on_both_servers
def test_a_writer_that_stalled_cannot_win_too(store, kg, write, monkeypatch):
    monkeypatch.setattr(lock, "BEAT_SECONDS", 600)
    monkeypatch.setattr(lock, "DEAD_SECONDS", 0.1)
    with (
        pytest.raises(StoreBusyError, match="took the store over"),
        open_store(store).write(create=True) as slow,
    ):
        slow.load("x:g", [f"@prefix m: <{MLKG}> . <x:r> m:score 7 ."])
        kg.ingest(write("a.json", [row(90)]))
        slow.commit({})
    assert scores(store) == [90]


def test_a_replaced_state_is_never_read_in_part(relayed, write):
    writer = KnowledgeGraph(relayed())
    writer.ingest(write("a.json", [row(90)]))
    replacements = [write("new/a.json", [row(92)])]

    def replace_before_the_query(request, forward):
        if "onLeaderboard" in request.text and replacements:
            writer.ingest(replacements.pop(), replace=True)
        return forward(request)

    with open_store(relayed()).read() as snapshot:
        assert columns(KnowledgeGraph(relayed(replace_before_the_query)).leaderboard(), "score") == [92]
        with pytest.raises(StoreChangedError):
            snapshot.select(SCORES)


@pytest.mark.parametrize("failing", ["/graph/1", "/graph/2", "/file/", "/manifest", "#state>"])
def test_a_failed_write_leaves_the_old_state(relayed, write, failing):
    KnowledgeGraph(relayed()).ingest(write("a.json", [row(90)]))

    def fail(request, forward):
        if request.path.startswith("/store") and failing in request.text:
            forward(request)
        elif not (failing == "#state>" and failing in request.text and "INSERT" in request.text):
            return forward(request)
        return 507, {}, b"No space left"

    with pytest.raises(StoreError, match=r"507.*No space left"):
        KnowledgeGraph(relayed(fail)).ingest(write("new/a.json", [row(92)]), replace=True)
    assert scores(relayed()) == [90]
    KnowledgeGraph(relayed()).ingest(write("a.json", [row(90)]))
    assert graphs_on_server(relayed()) == 8


def test_a_commit_whose_reply_is_lost_counts(relayed, write):
    def hang_up(request, forward):
        reply = forward(request)
        return None if "INSERT" in request.text and "#state>" in request.text else reply

    KnowledgeGraph(relayed(hang_up)).ingest(write("a.json", [row(90)]))
    assert scores(relayed()) == [90]


def capped(reply, rows):
    answer = json.loads(reply[2])
    answer["results"]["bindings"] = answer["results"]["bindings"][:rows]
    return *reply[:2], json.dumps(answer).encode()


def test_a_cap_without_a_sign_is_paged_through_or_refused(relayed, write):
    KnowledgeGraph(relayed()).ingest(write("a.json", [row(score) for score in range(10, 33)]))
    assert scores(relayed(lambda request, forward: capped(forward(request), 7))) == list(range(10, 33))

    def repeats_a_page(request, forward):
        return capped(forward(request._replace(body=request.body.replace(b"OFFSET+14", b"OFFSET+13"))), 7)

    with pytest.raises(StoreError, match="cuts answers off at 7 rows"):
        scores(relayed(repeats_a_page))


def test_a_list_that_is_too_long_for_virtuoso(server_url, write):
    location = f"{server_url('virtuoso')}#{secrets.token_hex(4)}"
    KnowledgeGraph(location).ingest([write("a.json", [row(90)]), write("b.json", [row(91)])])
    wanted = ["https://w3id.org/metalead-kg/resource/source/b", *(f"x:{number}" for number in range(5000))]
    with open_view(open_store(location)) as view:
        assert set(columns(view.select("labels", thing=wanted), "label")) == {"b"}


def test_virtuosos_own_cap_is_paged_through(server_url, write):
    location = f"{server_url('virtuoso')}#{secrets.token_hex(4)}"
    KnowledgeGraph(location).ingest(write("a.json", [row(90)]))
    digits = " ".join(f"VALUES ?{name} {{ {' '.join(map(str, range(22)))} }}" for name in "abc")
    with open_store(location).read() as snapshot:
        rows = snapshot.select(f"SELECT ?a ?b ?c {{ {digits} }} ORDER BY ?a ?b ?c").rows
    assert [tuple(int(term.value) for term in one) for one in rows] == list(product(range(22), repeat=3))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda headers, body: (200, headers, body[:-3]), "breaks off"),
        (lambda headers, body: (200, {**headers, "X-SQL-State": "S1TAT"}, body), "part of an answer"),
        (lambda headers, body: (200, {"Content-Type": "text/html"}, b"<p>Sign in"), "text/html"),
        (lambda headers, body: (200, headers, b""), "not a whole SPARQL answer"),
        (lambda headers, body: None, "broke off"),
    ],
)
def test_part_of_an_answer_never_passes(relayed, write, spoil, message):
    KnowledgeGraph(relayed()).ingest(write("a.json", [row(90)]))

    def meddle(request, forward):
        reply = forward(request)
        return spoil(*reply[1:]) if "#score>" in request.text else reply

    with pytest.raises(StoreError, match=message):
        scores(relayed(meddle))


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"USER": "ann", "PASSWORD": "s3cret"}, "Basic " + base64.b64encode(b"ann:s3cret").decode()),
        ({"TOKEN": "s3cret"}, "Bearer s3cret"),
    ],
)
def test_credentials_come_from_the_environment_and_are_never_shown(
    relayed, cli, write, monkeypatch, variables, header
):
    def guard(request, forward):
        if request.headers.get("authorization") != header:
            return 401, {"WWW-Authenticate": 'Basic realm="store"'}, b""
        return (500, {}, f"got {header}, s3cret".encode()) if "#score>" in request.text else forward(request)

    location = relayed(guard)
    monkeypatch.delenv("METALEAD_KG_STORE_USER")
    assert "Set $METALEAD_KG_STORE_USER" in cli("stats", store=location).stderr
    for name, value in variables.items():
        monkeypatch.setitem(os.environ, f"METALEAD_KG_STORE_{name}", value)
    assert cli("ingest", write("a.json", [row(90)]), store=location).exit_code == 0
    message = cli("query", SCORES, store=location).stderr
    assert "500" in message
    assert "s3cret" not in message
    assert header not in message


def test_a_wrong_password_changes_nothing(server_url, cli, write, monkeypatch):
    location = f"{server_url('virtuoso')}#{secrets.token_hex(4)}"
    monkeypatch.setenv("METALEAD_KG_STORE_PASSWORD", "s3cret")
    result = cli("ingest", write("a.json", [row(90)]), store=location)
    assert (result.exit_code, "refuses the credentials" in result.stderr) == (1, True)
    assert graphs_on_server(location) == 0


def test_a_redirect_is_reported_and_not_followed(endpoint, cli):
    elsewhere, requests = endpoint(lambda request: (500, {}, b""))
    url, _ = endpoint(lambda request: (307, {"Location": f"{elsewhere}/query"}, b""))
    assert f"new address: {elsewhere}/query" in cli("stats", store=f"{url}/query").stderr
    assert requests == []


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("http://127.0.0.1:PORT/query?key=s3cret", 1, "Can't reach"),
        ("http://ann:s3cret@127.0.0.1:PORT/query", 2, "Leave credentials out"),
        ("http://ann:s3cret?@127.0.0.1:PORT/query", 2, "http or https URL"),
        ("ftp://127.0.0.1:PORT/s3cret", 2, "http or https URL"),
        ("http://127.0.0.1:PORT/query#a>b", 2, "only letters"),
    ],
)
def test_a_bad_url(cli, url, status, message):
    result = cli("stats", store=url.replace("PORT", str(free_ports(1)[0])))
    assert (result.exit_code, message in result.stderr, "s3cret" in result.stderr) == (status, True, False)


@pytest.mark.parametrize(
    ("query", "update", "graph_store", "headers"),
    [
        ("/ds", "/ds/update", "/ds/data", {"Fuseki-Request-Id": "1"}),
        ("/ds/sparql", "/ds/update", "/ds/data", {"Fuseki-Request-Id": "1"}),
        ("/fuseki/ds/query", "/fuseki/ds/update", "/fuseki/ds/data", {}),
        ("/repositories/kg", "/repositories/kg/statements", "/repositories/kg/rdf-graphs/service", {}),
    ],
)
def test_fusekis_and_graphdbs_paths_need_no_setting(relayed, write, query, update, graph_store, headers):
    routes, strays = {query: "/query", update: "/update", graph_store: "/store"}, []

    def route(request, forward):
        path, mark, parameters = request.path.partition("?")
        if path not in routes:
            strays.append(path)
            return 404, {}, b""
        status, own, body = forward(request._replace(path=routes[path] + mark + parameters))
        return status, own | headers, body

    KnowledgeGraph(location := relayed(route, query)).ingest(write("run.json", [row(90)]))
    assert (scores(location), strays) == ([90], ["/fuseki/ds/store"] * query.startswith("/fuseki"))
