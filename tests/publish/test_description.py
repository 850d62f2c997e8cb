import pyoxigraph as ox
import pytest
import rdflib
from rdflib.namespace import DCAT, DCTERMS, RDF, VOID

from metalead_kg import KnowledgeGraph
from metalead_kg.publish.export.description import licence_iri
from metalead_kg.query.validation import violations
from metalead_kg.store.base import solutions_of
from tests.support import row

BASE = "https://example.org/kg/"
KG = rdflib.Namespace(BASE)
MLKG = rdflib.Namespace("https://w3id.org/metalead-kg/ontology#")
SCHEMA = rdflib.Namespace("https://schema.org/")
FORMATS = {
    "turtle": "ttl",
    "ntriples": "nt",
    "nquads": "nq",
    "trig": "trig",
    "jsonld": "jsonld",
    "rdfxml": "rdf",
}
OPEN = [row(90), row(90), row(80, "P19-1207", metric="Recall")]
CLOSED = [row(70, "10.1145/3292500.3330701", type="baseline")]


def fill(graph, write, *, backwards=False):
    step = -1 if backwards else 1
    sources = [("open", OPEN, "CC0-1.0", "Ada"), ("closed", CLOSED, "CC BY-NC 4.0", 'The "B" <team>')]
    for name, rows, licence, credit in sources[::step]:
        graph.ingest(write(f"{name}.json", rows[::step]), licence=licence, credit=credit)
    return graph


def exported(graph, **options):
    return rdflib.Graph().parse(data=graph.export(base_iri=BASE, **options))


def test_an_export_describes_itself_and_conforms(kg, write):
    graph = exported(fill(kg, write))
    assert set(graph.objects(KG.data, RDF.type)) == {VOID.Dataset, DCAT.Dataset}
    assert graph.value(KG.data, VOID.triples).value == len(graph)
    assert graph.value(KG.data, VOID.uriSpace).value == BASE
    sizes = {
        graph.value(part, VOID["class"]): graph.value(part, VOID.entities).value
        for part in graph.objects(KG.data, VOID.classPartition)
    }
    assert sizes == {MLKG.Result: 4, MLKG.Leaderboard: 2, MLKG.Task: 1, MLKG.Metric: 2}
    terms = {
        tuple(str(graph.value(source, term)) for term in (DCTERMS.title, DCTERMS.license, SCHEMA.creditText))
        for source in graph.objects(KG.data, VOID.subset)
    }
    assert terms == {
        ("open", "https://creativecommons.org/publicdomain/zero/1.0/", "Ada"),
        ("closed", "https://creativecommons.org/licenses/by-nc/4.0/", 'The "B" <team>'),
    }
    assert set(map(str, graph.objects(None, SCHEMA.sameAs))) == {
        "https://arxiv.org/abs/2001.00001",
        "https://aclanthology.org/P19-1207",
        "https://doi.org/10.1145/3292500.3330701",
    }
    (store := ox.Store()).load(graph.serialize(format="nt"), ox.RdfFormat.N_TRIPLES)
    assert violations(lambda query: solutions_of(store.query(query))) == []


def test_the_whole_has_a_licence_only_if_every_source_has_that_one(kg, write):
    fill(kg, write)
    assert exported(kg).value(KG.data, DCTERMS.license) is None
    alone = exported(kg, sources="open")
    assert str(alone.value(KG.data, DCTERMS.license)) == "https://creativecommons.org/publicdomain/zero/1.0/"
    assert list(alone.objects(KG.data, VOID.subset)) == [KG["source/open"]]


@pytest.mark.slow
def test_the_same_content_gives_the_same_bytes_and_ingests_back(kg, write, tmp_path):
    fill(kg, write)
    other = fill(KnowledgeGraph(tmp_path / "other"), write, backwards=True)
    for name, suffix in FORMATS.items():
        text = kg.export(format=name, base_iri=BASE)
        assert other.export(format=name, base_iri=BASE) == text
        copy = KnowledgeGraph(tmp_path / name)
        copy.ingest(write(f"export.{suffix}", text))
        assert copy.export(format=name, base_iri=BASE) == text


@pytest.mark.parametrize(
    ("licence", "address"),
    [
        ("CC-BY-SA-4.0", "https://creativecommons.org/licenses/by-sa/4.0/"),
        ("cc by-nc-sa 4.0", "https://creativecommons.org/licenses/by-nc-sa/4.0/"),
        ("Apache 2.0", "https://spdx.org/licenses/Apache-2.0"),
        ("https://example.org/terms", "https://example.org/terms"),
        ("https://example.org/our terms> .", None),
        ("CC BY", None),
        ("not CC BY 4.0", None),
        (None, None),
    ],
)
def test_a_licence_gets_an_address_only_where_there_is_no_doubt(licence, address):
    assert licence_iri(licence) == address
