import json

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import NotFoundError, QueryError, UsageError
from metalead_kg.query.catalogue import Query
from metalead_kg.store.binding import bind
from tests.support import ROOT, columns, row


@pytest.mark.parametrize("path", sorted((ROOT / "queries").glob("*/*.rq")), ids=lambda path: path.stem)
def test_each_file_is_legal_sparql_with_a_summary(path):
    query = Query(path.stem, path.read_text())
    ox.Store().query(query.text)
    assert query.header["summary"]


def test_no_two_queries_share_a_name():
    names = [path.stem for path in (ROOT / "queries").glob("*/*.rq")]
    assert len(set(names)) == len(names)


def test_cross_domain_means_another_family(gold):
    rows = gold.query("cross-domain")
    assert (len(rows), set(columns(rows, "paper"))) == (29, {"1911.10390", "2105.03654", "1703.06345"})


def test_the_leaderboard_queries_run_by_name_with_names_for_parameters(kg, write):
    kg.ingest(write("run.json", [row(90), row(91), row(5, metric="ROGUE-1")]))
    assert columns(kg.query("boards"), "metric", "results") == [("F1", 2), ("ROUGE-1", 1)]
    assert columns(kg.query("leaderboard", {"metric": "f-1"}), "score") == [91, 90]
    assert ("ROUGE-1", ["ROGUE-1"]) in columns(kg.names("metric"), "name", "spellings")


def test_own_queries_come_as_text_file_or_stdin(cli, write):
    cli("ingest", write("run.json", [row(90), row(91.5)]))
    text = "SELECT ?score { ?r mlkg:score ?score FILTER (?score > ?_least_number) }"
    for query in (text, write("q.rq", text.encode("utf-16")), "-"):
        done = cli("query", query, "-p", "least=90", "--format", "json", input=text)
        assert json.loads(done.stdout) == [{"score": 91.5}]


def test_ask_construct_and_sparql_json(kg, write):
    kg.ingest(write("run.json", [row(90.5)]))
    assert json.loads(kg.query("ASK { ?r mlkg:score 90.5 }").to_text("sparql-json"))["boolean"] is True
    turtle = kg.query("CONSTRUCT WHERE { ?r mlkg:printedScore ?p }").to_text("turtle")
    assert [quad.object.value for quad in ox.parse(turtle, ox.RdfFormat.TURTLE)] == ["90.5"]
    answer = kg.query("SELECT ?s ?unbound { ?r mlkg:score ?s }").to_text("sparql-json")
    [solution] = ox.parse_query_results(answer, ox.QueryResultsFormat.JSON)
    assert (solution["s"].value, solution["unbound"]) == ("90.5", None)


@pytest.mark.parametrize(
    ("query", "parameters", "error", "cause"),
    [
        ("SELECT ?x WHERE { ?x", {}, QueryError, "line 1"),
        ("DELETE WHERE { ?s ?p ?o }", {}, QueryError, "(?i)update"),
        ("cross-domian", {}, NotFoundError, "Nearest: cross-domain"),
        ("cross-domain", {"tsak": "x"}, UsageError, "no parameter tsak"),
        ("cross-domain", {"task": "Juggling"}, NotFoundError, "No task matches"),
        ("SELECT * { ?r mlkg:score ?_least_number }", {}, UsageError, "needs -p least"),
        ("SELECT * { ?r mlkg:score ?_least_number }", {"least": "1 }"}, UsageError, "type number"),
    ],
)
def test_a_bad_query_gets_its_cause(example, query, parameters, error, cause):
    with pytest.raises(error, match=cause):
        example.query(query, parameters)


@given(st.text() | st.text("\"\\'u0022}{#?_a\n", max_size=12))
def test_a_parameter_stays_text(text):
    query = bind('SELECT ?v ?w { BIND (?_a AS ?v) BIND ("?_a" AS ?w) } # ?_a', {"a": ox.Literal(text)})
    assert [(s["v"].value, s["w"].value) for s in ox.Store().query(query)] == [(text, "?_a")]


@given(st.lists(st.text("defaults:-[]{}&*!|>'\" a1", max_size=14) | st.just("defaults:"), max_size=4))
def test_any_header_gives_defaults_or_a_clear_error(lines):
    try:
        assert isinstance(Query("q", "".join(f"#+ {line}\n" for line in lines)).defaults, dict)
    except QueryError as error:
        assert "header of q" in str(error)
