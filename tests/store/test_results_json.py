import json

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.store.base import Solutions
from metalead_kg.store.results_json import sparql_json

DECIMAL = "http://www.w3.org/2001/XMLSchema#decimal"


@given(st.text())
def test_terms_keep_their_text(text):
    thing, iri = ox.NamedNode("urn:x"), {"type": "uri", "value": "urn:x"}
    terms = [
        ox.Literal(text),
        ox.Literal("92.50", datatype=ox.NamedNode(DECIMAL)),
        ox.Triple(thing, thing, thing),
    ]
    rows = json.loads(sparql_json(Solutions(["a"], [(term,) for term in (*terms, None)])))["results"][
        "bindings"
    ]
    assert rows == [
        {"a": {"type": "literal", "value": text}},
        {"a": {"type": "literal", "value": "92.50", "datatype": DECIMAL}},
        {"a": {"type": "triple", "value": {"subject": iri, "predicate": iri, "object": iri}}},
        {},
    ]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (False, {"head": {}, "boolean": False}),
        (Solutions([], [()]), {"head": {"vars": []}, "results": {"bindings": [{}]}}),
        (Solutions(["a"], []), {"head": {"vars": ["a"]}, "results": {"bindings": []}}),
    ],
)
def test_answers_without_terms(answer, expected):
    assert json.loads(sparql_json(answer)) == expected
