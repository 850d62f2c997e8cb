import pytest

from metalead_kg.query.catalogue import named_query, query_names
from metalead_kg.query.mistakes import named_mistake, unknown_terms


@pytest.mark.parametrize(
    ("query", "said"),
    [
        (
            "SELECT ?a {\n ?a foaf:name 'x:y' } # z:",
            "The prefix `foaf:` (line 2, column 5) is unknown. Declare",
        ),
        ("ASK { ?a mlgk:score ?b }", "Did you mean `mlkg:`?"),
        ("SELECT ?a ?b (COUNT(?c) AS ?n) { ?a ?b ?c }\nGROUP BY ?a ORDER BY ?b", "`?b` (line 1, column 11)"),
        ("SELECT (COUNT(*) AS ?n) ?a { ?a ?b ?c }", "`?a` (line 1, column 25) is selected, but is missing"),
        ("SELECT ?z { {\nselect (STR(?b) AS ?z) { ?a ?b ?c } group by ?a } }", "`?b` (line 2, column 13)"),
    ],
)
def test_a_usual_mistake_is_named_with_its_place(query, said):
    assert said in named_mistake(query)


def test_a_term_that_the_ontology_lacks_is_named_once_however_it_is_written():
    query = """PREFIX m: <https://w3id.org/metalead-kg/ontology#>
ASK { ?r mlkg:testedon ?a ; m:testedon ?b ; <https://w3id.org/metalead-kg/ontology#zzz> "mlkg:no" }"""
    assert unknown_terms(query) == [
        "The ontology has no `mlkg:testedon` (line 2, column 10). Did you mean `mlkg:testedOn`?",
        "The ontology has no `mlkg:zzz` (line 2, column 45).",
    ]


def test_right_queries_are_not_accused():
    texts = [named_query(name).text for name in query_names()]
    texts.append(
        "PREFIX : <x:> SELECT ?k (MAX(?c) AS ?m) (?m + 1 AS ?n) { _:a :b ?c } GROUP BY (STR(?c) AS ?k)"
    )
    assert [(named_mistake(text), unknown_terms(text)) for text in texts] == [(None, [])] * len(texts)
