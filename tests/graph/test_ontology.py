import owlrl
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS

from tests.support import ROOT, row

MLKG = rdflib.Namespace("https://w3id.org/metalead-kg/ontology#")
ONTOLOGY = rdflib.Graph().parse(ROOT / "ontology" / "metalead.ttl")
ERROR = rdflib.URIRef("http://www.daml.org/2002/03/agents/agent-ont#error")


@pytest.fixture
def graph(kg, write):
    rich = {"method": "M", "notes": "n", "confidence": 0.5, "code": "https://example.org/c", "more": 1}
    about = {"title": "T", "authors": ["A", "B"], "doi": "10.1000/x", "run": {"engine": "llm", "model": "m"}}
    rows = [
        row(
            "0.91 ± 0.01", train="A + B", test="B Dev OOTV", evidence={"page": 1, "row": "r"}, **rich, **about
        ),
        row(5, paper=None, type=None, train=None, metric="Blip"),
        row("n/a"),
    ]
    kg.ingest(write("run.json", rows), licence="CC0", credit="Us")
    return kg.to_rdflib()


def contradictions(graph):
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    return [str(error) for error in graph.objects(None, ERROR)]


def test_every_term_is_labelled_and_explained():
    terms = {term for term in ONTOLOGY.subjects() if term.startswith(MLKG)}
    assert len(terms) > 50
    assert {
        t for t in terms if not (ONTOLOGY.value(t, RDFS.label) and ONTOLOGY.value(t, RDFS.comment))
    } == set()


def test_the_graph_uses_only_declared_terms(graph):
    used = {term for triple in graph for term in triple if term.startswith(MLKG)}
    assert used - set(ONTOLOGY.subjects(RDF.type)) == set()


def test_a_reasoner_finds_no_contradiction_and_draws_the_alignments(graph):
    result = next(graph.subjects(MLKG.trainedOn))
    assert contradictions(graph) == []
    assert (result, RDF.type, rdflib.URIRef("http://www.w3.org/ns/mls#ModelEvaluation")) in graph
    assert not any(graph.subjects(RDF.type, OWL.Nothing))


def test_the_reasoner_does_find_a_planted_contradiction():
    graph = ONTOLOGY + rdflib.Graph()
    graph.add((MLKG.Baseline, MLKG.reportedIn, MLKG.Baseline))
    assert "Disjoint" in contradictions(graph)[0]


def test_the_shapes_accept_the_graph_and_refuse_a_second_score(graph, kg):
    assert kg.validate() == []
    graph.add((next(graph.subjects(MLKG.score)), MLKG.score, rdflib.Literal("n/a")))
    conforms, _, text = pyshacl.validate(graph, shacl_graph=str(ROOT / "ontology" / "shapes.ttl"))
    assert (conforms, "mlkg:score" in text) == (False, True)
