import json
from collections import Counter

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError
from metalead_kg.publish.formats import FORMATS
from tests.support import columns, row

SUFFIXES = ["ttl", "nt", "nq", "trig", "jsonld", "rdf"]
ROWS = [
    row("0.910 ± 0.01", method='a "b" <c> \\u0041', evidence={"page": 2, "box": [1, 2, 3, 4.5]}, extra=[1]),
    row("92.50", "x.pdf", None, train=None, metric="ROGUE-1", title="Tïtle", code="https://example.org/a b"),
    row(7, None),
    row(7, None),
    row("n/a"),
]


def records(text):
    return Counter(
        (paper, *sorted(record.items()))
        for paper, about in json.loads(text).items()
        for record in about["TDMs"]
    )


def content(kg):
    return {
        paper: {**about, "TDMs": sorted(map(str, about["TDMs"]))}
        for paper, about in json.loads(kg.export(format="metalead")).items()
    }


def test_the_gold_comes_back_record_for_record(gold, corpus):
    assert records(gold.export(format="metalead")) == records((corpus / "metalead" / "gold.json").read_text())


def test_the_golds_turtle_ingests_with_the_same_results(gold, kg, tmp_path):
    gold.export(tmp_path / "gold.ttl")
    kg.ingest(tmp_path / "gold.ttl")
    assert (content(kg), kg.stats()) == (content(gold), gold.stats())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_rdf_loads_in_rdflib_and_restores_sources_and_rules(kg, write, tmp_path, suffix):
    kg.ingest([write("a.json", ROWS), write("b.json", [row(1.5, metric="Blip")])], licence="CC0")
    kg.set_direction("Blip", "lower")
    kg.export(path := tmp_path / f"all.{suffix}", base_iri="https://example.org/kg/")
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(path)
    assert len(list(dataset.subjects(rdflib.URIRef("https://w3id.org/metalead-kg/ontology#score")))) == 5
    copy = KnowledgeGraph(tmp_path / "copy")
    copy.ingest(path)
    assert content(copy) == content(kg)
    assert columns(copy.sources(), "name", "licence", "set_aside") == [("a", "CC0", 1), ("b", "CC0", 0)]
    assert copy.name_rules() == kg.name_rules()


def test_an_export_cut_at_a_line_end_is_refused(kg, write, tmp_path):
    kg.ingest(write("a.json", [row(score) for score in range(2, 9)]))
    lines = kg.export(format="ntriples").splitlines(keepends=True)
    lost = next(line.split()[0] for line in reversed(lines) if "#score>" in line.split()[1])
    with pytest.raises(InputError, match="cut off or was edited"):
        KnowledgeGraph(tmp_path / "copy").ingest(write("cut.nt", "".join(x for x in lines if lost not in x)))


NAME = st.text(max_size=8).map("n{}x".format)
RECORD = st.builds(
    row,
    st.decimals(-999, 999, places=3).map(str),
    NAME,
    st.sampled_from(["baseline", "variation", None]),
    task=NAME,
    train=st.none() | NAME,
    test=NAME,
    metric=NAME,
    method=st.none() | NAME,
    extra=st.none() | st.text(max_size=5),
)


@settings(max_examples=8)
@given(st.lists(RECORD, min_size=4, max_size=12))
def test_any_records_survive_json_and_rdf(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("trip")
    (folder / "run.json").write_text(json.dumps(rows))
    first = KnowledgeGraph(folder / "first")
    assert first.ingest(folder / "run.json")[0].results == len(rows)
    for name, format in (("copy.json", "metalead"), ("copy.ttl", "turtle")):
        first.export(folder / name, format=format)
        assert first.ingest(folder / name)[0].status == "unchanged"


@pytest.mark.parametrize("format", ["csv", "metalead", "model-index"])
def test_records_are_exported_with_their_corrections_unless_asked_for_as_written(kg, write, tmp_path, format):
    def scores(name, **options):
        path = tmp_path / f"{name}{FORMATS[format].suffixes[0]}"
        kg.export(path, format=format, **options)
        (copy := KnowledgeGraph(tmp_path / name)).ingest(path)
        return [r["Result"] for r in json.loads(copy.export(format="metalead"))["2001.00001"]["TDMs"]]

    kg.ingest(write("run.json", [row(90), row(18), row(70), row(70), row(60)]))
    twin = next(r["result"] for r in kg.leaderboard("ToyNER", all_rows=True) if r["score"] == 70)
    kg.correct(
        [
            {"where": {"score": 90}, "exclude": True, "reason": "An oracle."},
            {"where": {"score": 18}, "set": {"score": 81}, "reason": "A misprint."},
            {"id": twin, "exclude": True, "reason": "Entered twice."},
        ]
    )
    assert scores("corrected") == [81, 70, 60]
    assert scores("written", as_written=True) == [90, 18, 70, 70, 60]
