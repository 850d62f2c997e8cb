"""Anyone's SPARQL: what it sees, what it may use, and where it may send requests."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import QueryError, QueryLimitError, UsageError
from metalead_kg.store import open_store
from metalead_kg.store.base import Limits
from metalead_kg.store.guard import check_query, has_keyword
from metalead_kg.store.outline import outline_of, tokens_of
from tests.support import columns, row

SOURCE = "https://w3id.org/metalead-kg/resource/source/"
DIGITS = " ".join(f"VALUES ?d{i} {{ 0 1 2 3 4 5 6 7 8 9 }}" for i in range(9))
RESULTS = {"Content-Type": "application/sparql-results+json"}


@pytest.fixture(scope="module")
def location(new_store, tmp_path_factory):
    folder, location = tmp_path_factory.mktemp("files"), new_store()
    for name, scores in {"a": [1, 2], "b": [4]}.items():
        (folder / f"{name}.json").write_text(json.dumps([row(score, metric="Blip") for score in scores]))
    KnowledgeGraph(location).ingest(sorted(folder.iterdir()))
    return location


@pytest.fixture(scope="module")
def two(location):
    return KnowledgeGraph(location)


@pytest.mark.parametrize(
    ("query", "sources", "expected"),
    [
        ("SELECT ?x FROM source:a { ?r mlkg:score ?x } ORDER BY ?x", None, [1, 2]),
        ("SELECT ?x FROM source:a FROM source:b { ?r mlkg:score ?x }", "b", [4]),
        (
            "SELECT ?x FROM NAMED source:b { { ?r mlkg:score ?x } UNION { GRAPH ?g { ?r mlkg:score ?x } } }",
            None,
            [4],
        ),
        ("SELECT ?x { GRAPH source:a { ?r mlkg:score ?x } }", "b", []),
        ("SELECT ?x { GRAPH ?g { ?r mlkg:score 4.0 } ?g rdfs:label ?x } # FROM <x:y>", None, ["b"]),
        ("SELECT (SUM(?n) / COUNT(*) AS ?x) { VALUES ?n { 3 4 } }", None, [3.5]),
        ("SELECT ?x { ?r mlkg:source/rdfs:label ?x FILTER REGEX(?x, 'b|c') }", None, ["b"]),
        ("SELECT (GROUP_CONCAT(?name) AS ?x) { ?r mlkg:source/rdfs:label ?name }", "a", ["a a"]),
        ("SELECT (1e0 / 1024 AS ?x) {}", None, [0.0009765625]),
    ],
)
def test_a_query_means_the_same_on_every_store(two, query, sources, expected):
    assert columns(two.query(f"PREFIX source: <{SOURCE}> {query}", sources=sources), "x") == expected


def test_construct_and_describe(two):
    made = two.query("CONSTRUCT { ?s rdf:value ?x } { ?r mlkg:source ?s ; mlkg:score ?x FILTER (?x > 1) }")
    assert sorted(columns(made, "subject", "object")) == [(f"{SOURCE}a", 2), (f"{SOURCE}b", 4)]
    described = two.query("DESCRIBE ?s { ?r mlkg:source ?s }", sources="b")
    assert set(columns(described, "subject")) == {f"{SOURCE}b"}
    assert "b" in columns(described, "object")


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("query", "limits", "message"),
    [
        (f"SELECT (COUNT(*) AS ?n) {{ {DIGITS} }}", Limits(seconds=0.3), "time limit of 0.3 s"),
        (f"SELECT * {{ {DIGITS} }}", Limits(answer_bytes=2**20), "larger than the limit of 1 MiB"),
        (f"SELECT * {{ {DIGITS} }} ORDER BY ?d0", Limits(memory_bytes=200 * 2**20), "200 MiB of memory"),
    ],
    ids=["time", "answer", "memory"],
)
def test_a_limit_ends_the_query(location, query, limits, message):
    with open_store(location).read() as snapshot, pytest.raises(QueryLimitError, match=message):
        snapshot.run_limited(query, None, limits)


def test_deep_nesting_is_an_error_and_not_a_crash(two):
    with pytest.raises(QueryError, match="nested too deeply"):
        two.query(f"ASK {{ FILTER {'(' * 50_000}1{')' * 50_000} }}")


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_there_is_always_a_time_limit(two, seconds):
    with pytest.raises(UsageError, match="time limit"):
        two.query("ASK {}", timeout=seconds)


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> {}",
        "service silent <URL> {}",
        "SERVICESILENT<URL>{}",
        "SERVICE # a comment\n SILENT <URL> {}",
        "SERVICEm:x {}",
        "?s ?p 1SERVICE<URL>{}",
        "OPTIONAL { ?s ?p trueSERVICEm:x {} }",
        "FILTER NOT EXISTS { SERVICE <URL> {} }",
        "\\u0053ERVICE <URL> {}",
    ],
)
def test_service_is_refused_in_every_spelling(endpoint, pattern):
    url, requests = endpoint(lambda request: (500, {}, b""))
    prefixes = "PREFIX m: <URL/> PREFIX trueSERVICzm: <URL/> PREFIX trueSERVICem: <URL/>"
    with pytest.raises(QueryError, match=r"SERVICE is refused|not valid SPARQL"):
        check_query(f"{prefixes} ASK {{ {pattern} }}".replace("URL", url), allow_service=False)
    assert requests == []


def test_keywords_are_harmless_as_names_and_text():
    query = (
        "PREFIX from: <x:graph> SELECT ?service { ?service from:a-graph 'SERVICE FROM' } # SERVICE <x:y> {}"
    )
    check_query(query, allow_service=False)
    assert not any(
        has_keyword(query, word) or outline_of(query).uses(word.upper()) for word in ("from", "graph")
    )


@given(st.text(alphabet=list("{}()<>'\"\\?:. \nux1é")))
def test_tokens_lose_nothing(text):
    assert "".join(tokens_of(text)) == text


def test_an_escaped_quote_cannot_end_a_string_on_a_server():
    assert tokens_of(r'"\u0022 } \U0000005C \\u0022"') == [r'"\" } \\ \\u0022"']


def test_a_service_joins_with_the_store_and_gets_no_credentials(cli, location, endpoint, monkeypatch):
    monkeypatch.setenv("METALEAD_KG_STORE_TOKEN", "s3cret")
    bindings = [
        {"name": {"type": "literal", "value": n}, "x": {"type": "literal", "value": n * 2}} for n in "bc"
    ]
    answer = json.dumps({"head": {"vars": ["name", "x"]}, "results": {"bindings": bindings}}).encode()
    url, requests = endpoint(lambda request: (200, RESULTS, answer))
    query = (
        f"SELECT ?x {{ ?s a mlkg:Source ; rdfs:label ?name SERVICE <{url}/q> {{ ?t rdfs:label ?name, ?x }} }}"
    )
    assert "--allow-service" in cli("query", query, store=location).stderr
    assert requests == []
    assert cli("query", query, "--allow-service", "--format", "csv", store=location).stdout.split() == [
        "x",
        "bb",
    ]
    [request] = requests
    assert request.headers["user-agent"].startswith("metalead-kg/")
    assert "authorization" not in request.headers


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((405, {}, b""), "405 Method Not Allowed"),
        ((200, {"Content-Type": "text/plain"}, b"hello"), "text/plain"),
        ((200, {**RESULTS, "X-SQL-State": "S1TAT"}, b"{}"), "part of an answer"),
        (None, "did not answer in time"),
    ],
)
def test_a_service_that_fails_is_named(cli, location, endpoint, reply, cause):
    over = threading.Event()
    url, _ = endpoint(lambda request: reply or (over.wait(60) and None))
    query = f"SELECT * {{ SERVICE <{url}/q> {{ ?s ?p ?o }} }}"
    result = cli("query", query, "--allow-service", "--timeout", 60 if reply else 4, store=location)
    over.set()
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"{url}/q" in result.stderr
    assert cause in result.stderr
