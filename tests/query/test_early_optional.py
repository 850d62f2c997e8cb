import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import QueryLimitError
from metalead_kg.query.early_optional import early_optional
from tests.support import row

SLOW = """SELECT (COUNT(*) AS ?n) { ?r mlkg:onLeaderboard ?b; mlkg:evidence ?e .
OPTIONAL { ?r mlkg:method/rdfs:label ?m } ?e mlkg:table ?t . ?b mlkg:testName ?test }"""
CLAUSES = [
    *(f"?{s} <urn:{p}> ?{o} ." for s, p, o in ("apb", "bqc", "arc", "cpd")),
    *(f"OPTIONAL {{ ?{s} <urn:{p}> ?{o} }}" for s, p, o in ("aqc", "brd", "cpe")),
    "OPTIONAL { ?a <urn:r> ?e OPTIONAL { ?e <urn:q> ?d } ?e <urn:p> ?f FILTER (?f != ?c) } .",
    "FILTER (!BOUND(?d) || ?d != ?a)",
    "MINUS { ?a <urn:r> ?b }",
    "VALUES ?a { <urn:0> <urn:1> }",
    "{ SELECT ?a { ?a <urn:p> ?z } }",
]
STORE = ox.Store()
STORE.extend(
    ox.Quad(*(ox.NamedNode(f"urn:{term}") for term in (n % 5, "pqr"[n % 3], n * n % 7 % 5)))
    for n in range(14)
)


def answer(query):
    return sorted(str([solution[name] for name in "abcdef"]) for solution in STORE.query(query))


@given(st.lists(st.sampled_from(CLAUSES), min_size=2, max_size=6))
def test_a_move_never_changes_the_answer(clauses):
    query = f"SELECT ?a ?b ?c ?d ?e ?f {{ {' '.join(clauses)} }}"
    move = early_optional(query)
    assert answer((move and move.query) or query) == answer(query)


def test_only_patterns_after_an_optional_get_advice():
    assert early_optional("SELECT * { ?a ?p ?b OPTIONAL { ?b ?q ?c } . FILTER (?c > 1.5) }") is None
    assert early_optional("SELECT * { ?a ?p ?b OPTIONAL {") is None
    move = early_optional("SELECT * { ?a ?p ?b OPTIONAL { ?b ?q ?c } ?c ?r ?d }")
    assert (move.query, "unless" in move.advice) == (None, True)


@pytest.mark.embedded_only
def test_a_user_whose_query_is_slow_is_told_what_to_move(kg, write, monkeypatch):
    monkeypatch.setattr("metalead_kg.query.users_queries.PATIENCE_SECONDS", 0.01)
    kg.ingest(write("run.json", [row(n + 2, method="Zed", evidence={"table": "1"}) for n in range(9)]))
    advice = (
        "Move `OPTIONAL { ?r mlkg:method/rdfs:label ?m }` (line 2) after `?e mlkg:table ?t . ?b mlkg:testName"
    )
    found = kg.query(SLOW)
    assert (found[0]["n"], advice in found.notes[0]) == (9, True)
    with pytest.raises(QueryLimitError, match="time limit") as error:
        kg.query(SLOW, timeout=0.001)
    assert advice in str(error.value)
