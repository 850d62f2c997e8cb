"""The stored standings and summaries are what their definitions, as plain SPARQL over the results, give."""

import pytest

from benchmarks.generate import write_results
from metalead_kg import KnowledgeGraph
from tests.support import columns

RESULTS = """
?result mlkg:onLeaderboard ?board ; mlkg:reportedIn ?paper ; mlkg:experimentType ?type ; mlkg:score ?score ;
        mlkg:claimKey ?claim ; mlkg:source ?source .
?board mlkg:boardMetric/mlkg:direction ?way .
"""
TYPES = """VALUES (?type ?best ?count) { (mlkg:Baseline mlkg:bestBaseline mlkg:baselineCount)
  (mlkg:ProposedMethod mlkg:bestProposed mlkg:proposedCount)
  (mlkg:Variation mlkg:bestVariation mlkg:variationCount) }"""
BEST = '(IF(?way = "lower", MIN(?score), MAX(?score)) AS ?top) (COUNT(DISTINCT ?claim) AS ?n)'

pytestmark = pytest.mark.embedded_only


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Two sources, of which the second repeats a part of the first."""
    folder = tmp_path_factory.mktemp("field")
    kg = KnowledgeGraph(folder / "store")
    for name, size in (("all", 700), ("part", 300)):
        write_results(folder / f"{name}.json", size)
        kg.ingest(folder / f"{name}.json")
    return kg


@pytest.mark.parametrize(("names", "sources"), [("canonical", None), ("exact", None), ("canonical", "part")])
def test_each_papers_best_and_counts(field, names, sources):
    def ask(query):
        return sorted(
            columns(field.query(query, names=names, sources=sources), "board", "paper", "type", "top", "n")
        )

    defined = ask(f"SELECT ?board ?paper ?type {BEST} {{ {RESULTS} }} GROUP BY ?board ?paper ?type ?way")
    stored = (
        "?standing mlkg:standingOn ?board ; mlkg:standingOf ?paper ; ?best [ mlkg:score ?top ] ; ?count ?n"
    )
    assert len(defined) > 50
    assert ask(f"SELECT * {{ {TYPES} {stored} }}") == defined


def test_each_boards_best_and_counts(field):
    def ask(query):
        return sorted(columns(field.query(query), "board", "type", "top", "n"))

    defined = ask(f"SELECT ?board ?type {BEST} {{ {RESULTS} }} GROUP BY ?board ?type ?way")
    assert (
        ask(f"SELECT * {{ {TYPES} ?board a mlkg:Leaderboard ; ?best [ mlkg:score ?top ] ; ?count ?n }}")
        == defined
    )


def test_leaving_out_duplicates_counts_each_result_once(field):
    once = "SELECT (COUNT(*) AS ?n) { ?r mlkg:onLeaderboard ?b MINUS { ?r mlkg:duplicateOf ?fuller } }"
    assert (field.stats()["results"], field.query(once)[0]["n"]) == (1000, 700)
    assert field.query(once, sources="part")[0]["n"] == 300
