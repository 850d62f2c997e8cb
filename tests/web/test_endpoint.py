import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from http.server import BaseHTTPRequestHandler

import httpx2
import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from tests.support import COMMAND, ROOT
from tests.web.support import hosting, serving

MLKG = rdflib.Namespace("https://w3id.org/metalead-kg/ontology#")
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
SOURCE, SHARED = (f"https://w3id.org/metalead-kg/resource/{path}" for path in ("source/toy", "shared"))
BEST = "SELECT (MAX(?score) AS ?best) { ?result mlkg:score ?score }"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l FILTER (STR(?c) < CONCAT(STR(?f), STR(?i), STR(?l))) }"  # noqa: E501
SPARQL = {"Content-Type": "application/sparql-query"}


def test_sparqlwrapper_is_a_client(live):
    wrapper = SPARQLWrapper.SPARQLWrapper(f"{live}sparql", returnFormat=SPARQLWrapper.JSON)
    wrapper.setQuery(BEST)
    assert wrapper.queryAndConvert()["results"]["bindings"][0]["best"]["value"] == "99"
    wrapper.setMethod(SPARQLWrapper.POST)
    wrapper.setReturnFormat(SPARQLWrapper.XML)
    wrapper.setQuery("CONSTRUCT WHERE { ?result mlkg:score ?score }")
    assert len(wrapper.queryAndConvert()) == 13
    wrapper.setRequestMethod(SPARQLWrapper.POSTDIRECTLY)
    wrapper.setQuery('ASK { ?dataset rdfs:label "Élsewhere" }')
    assert wrapper.queryAndConvert().getElementsByTagName("boolean")[0].firstChild.data == "true"


def test_rdflib_is_a_client(live, board):
    graph = rdflib.Graph(SPARQLStore(f"{live}sparql"), identifier=SOURCE)
    assert max(score.value for score in graph.objects(None, MLKG.score)) == 99
    assert [found.best.value for found in graph.query(BEST)] == [Decimal(99)]
    assert len(list(rdflib.Graph().parse(live + board).subjects(MLKG.onLeaderboard))) == 8


@pytest.mark.parametrize(
    ("asking", "media_type", "text"),
    [
        ({"headers": {"Accept": "text/csv"}}, "text/csv", "best\r\n99\r\n"),
        ({"params": {"format": "tsv"}}, "text/tab-separated-values", "?best\n"),
        ({}, "application/sparql-results+json", '{"head":{"vars":["best"]}'),
    ],
)
def test_result_formats(client, asking, media_type, text):
    response = client.post("sparql", data={"query": BEST}, **asking)
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert response.text.startswith(text)


@pytest.mark.parametrize(
    ("dataset", "clause", "counts"),
    [
        ({"default-graph-uri": SOURCE}, f"FROM <{SHARED}>", "13,0"),
        ({"default-graph-uri": SHARED, "named-graph-uri": SOURCE}, "", "0,13"),
    ],
)
def test_the_protocols_dataset_overrides_the_querys(client, dataset, clause, counts):
    query = f"""SELECT (COUNT(?a) AS ?default) (COUNT(?b) AS ?named) # FROM {{
        {clause} {{ {{ ?a a mlkg:Result }} UNION {{ GRAPH ?g {{ ?b a mlkg:Result }} }} }}"""
    response = client.get("sparql", params={"query": query, "format": "csv", **dataset})
    assert response.text.split() == ["default,named", counts]


@pytest.mark.parametrize(
    ("asking", "status", "said"),
    [
        ({"data": {"update": "DROP ALL"}}, 403, "only reads"),
        (
            {"content": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}},
            403,
            "only reads",
        ),
        ({"data": {"query": "DELETE WHERE { ?s ?p ?o }"}}, 400, "an update"),
        ({"data": {"query": "SELECT ?x {\n?x"}}, 400, "line 2"),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ({"data": {"other": "ASK {}"}}, 400, "exactly one"),
        ({"data": {"query": "ASK {}", "default-graph-uri": "a> b"}}, 400, "absolute IRI"),
        ({"json": {"query": "ASK {}"}}, 415, "application/sparql-query"),
        ({"content": b"ASK { \xff }", "headers": SPARQL}, 400, "UTF-8"),
        ({"content": "ASK {}" + " " * 2**20, "headers": SPARQL}, 413, "1 MiB"),
        ({"data": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
    ],
)
def test_refusals_name_their_cause(client, toy, asking, status, said):
    response = client.post("sparql", **asking)
    assert (response.status_code, said in response.text) == (status, True), response.text
    assert toy.stats()["results"] == 13


def test_service_is_refused_before_any_request_is_made(client):
    calls = []

    class Mock(BaseHTTPRequestHandler):
        def handle(self):
            calls.append(self.client_address)

    with hosting(Mock) as mock:
        query = f"SELECT * {{ SERVICE SILENT <{mock}> {{ ?s ?p ?o }} }}"
        response = client.get("sparql", params={"query": query, "default-graph-uri": SOURCE})
        assert (response.status_code, response.text[:18]) == (400, "SERVICE is refused")
        assert "SERVICE is refused" in client.get("query", params={"query": query}).text
    assert calls == []


def test_the_endpoint_describes_itself(client, live):
    response = client.get("sparql")
    graph = rdflib.Graph().parse(data=response.text)
    service = graph.value(None, rdflib.RDF.type, SD.Service)
    assert str(graph.value(service, SD.endpoint)) == f"{live}sparql"
    assert list(graph.objects(service, SD.supportedLanguage)) == [SD.SPARQL11Query]
    assert rdflib.URIRef(SOURCE) in graph.objects(None, SD.name)
    assert client.get("sparql", headers={"Accept": "text/html"}).headers["location"] == "query"


def test_a_relative_iri_names_a_resource(client):
    query = "SELECT ?name { <source/toy> rdfs:label ?name }"
    assert client.get("sparql", params={"query": query, "format": "csv"}).text.split() == ["name", "toy"]


@pytest.mark.embedded_only  # a server would go on working at it
def test_a_runaway_query_is_stopped_while_pages_are_served(toy, board):
    with serving(toy.web_app(timeout=1, workers=1)) as url, ThreadPoolExecutor(1) as pool:
        runaway = pool.submit(
            httpx2.post, f"{url}sparql", data={"query": RUNAWAY}, timeout=60, trust_env=False
        )
        assert httpx2.get(url + board, trust_env=False, timeout=60).status_code == 200
        assert runaway.result().status_code == 503
        assert "time limit of 1 s" in runaway.result().text


def test_the_command_serves_on_loopback_until_interrupted(example_store):
    command = [*COMMAND, "--store", str(example_store), "serve", "--port", "0", "--title", "Our results"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[1]
            assert url.startswith("http://127.0.0.1:")
            text = httpx2.get(url, timeout=60, trust_env=False).text
            assert "<title>Our results</title>" in text and "<b>357</b>" in text
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (0, "")


def test_the_command_says_why_it_cannot_start(cli, example_store):
    assert "There is no store" in cli("serve", "--port", "0").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1], store=example_store)
    assert (result.exit_code, "already in use. Give another --port" in result.stderr) == (1, True)
