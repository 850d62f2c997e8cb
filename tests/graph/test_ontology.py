import random

import owlrl
import pyoxigraph as ox
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SH

from metalead_kg import KnowledgeGraph
from metalead_kg.namespaces import BASE
from metalead_kg.query.validation import violations
from metalead_kg.store.base import solutions_of
from tests.support import ROOT, columns, row

SHAPES = str(ROOT / "ontology" / "shapes.ttl")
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
        row(0.5, task=None, test="Zork 5-shot", method="Ours", Scale="fraction", Conditions={"horizon": 96}),
        row(60, Doubt="not in the PDF", test="Elsewhere"),
        *(row(70, paper, "baseline", method="Old") for paper in ("1901.00001", "1902.00001")),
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


def test_the_shapes_accept_the_graph(graph, kg):
    assert kg.validate() == []
    assert pyshacl.validate(graph, shacl_graph=SHAPES)[0]


def test_validate_finds_what_pyshacl_finds_in_a_damaged_graph(graph):
    chance = random.Random(0)
    data = sorted(triple for triple in graph if triple[0].startswith(BASE))
    wrong = [rdflib.Literal("n/a"), rdflib.Literal(-1), rdflib.Literal(""), MLKG.Baseline]
    for subject, predicate, value in chance.sample(data, len(data) // 3):
        if chance.random() < 0.5:
            graph.remove((subject, predicate, value))
        if chance.random() < 0.6 and predicate != RDF.type:
            graph.add((subject, predicate, chance.choice(wrong)))
    store = ox.Store()
    store.load(graph.serialize(format="nt"), ox.RdfFormat.N_TRIPLES)
    report = pyshacl.validate(graph, shacl_graph=SHAPES)[1]
    expected = {
        (str(report.value(result, SH.focusNode)), str(report.value(result, SH.resultPath)))
        for result in report.objects(None, SH.result)
    }
    found = violations(lambda query: solutions_of(store.query(query)))
    assert len(expected) > 50
    assert {(line["node"], str(line["property"])) for line in found} == expected


def test_the_rdflib_copy_is_the_export(graph, kg):
    exported = rdflib.Graph().parse(data=kg.export(format="ntriples"), format="nt")
    assert set(graph.predicate_objects(next(graph.subjects(MLKG.uncertainty)))) <= set(
        exported.predicate_objects()
    )
    assert set(graph.subjects()) <= set(exported.subjects())


def test_an_export_gives_conditions_doubts_and_scales_back(graph, kg, tmp_path):
    kg.export(tmp_path / "all.ttl")
    copy = KnowledgeGraph(tmp_path / "copy")
    copy.ingest(tmp_path / "all.ttl")
    assert columns(copy.sources(), "checksum") == columns(kg.sources(), "checksum")
