"""SciQA's templates and ORKG's leaderboard pattern, asked of the orkg-rdf export."""

from collections import Counter

import pytest

from tests.publish.orkg.data import CODE, PARSERS, RECORDS, TAGGERS, TWEETS, stored
from tests.publish.orkg.sciqa import in_oxigraph, in_rdflib
from tests.support import columns, row

BOARD_COLUMNS = ("paper", "task", "train", "test", "metric", "score", "experiment_type")


def turtle(kg, **options):
    return kg.export(format="orkg-rdf", notify=lambda note: None, **options)


def distinct(rows, column, **wanted):
    return sorted({row[column] for row in rows if wanted.items() <= row.items()}, key=str)


@pytest.mark.parametrize("engine", [in_oxigraph, in_rdflib])
def test_each_template_has_the_answer_worked_out_in_advance(kg, write, engine):
    kg.ingest(write("toy.json", RECORDS))
    ask = engine(turtle(kg))
    assert ask("T01", dataset="ToyNER") == ["BigTag", "Majority", "MegaTag", "TinyTag", "TinyTag small"]
    assert ask("T01", dataset="ToyTrees") == [None]
    assert ask("T02", dataset="ToyNER") == [TAGGERS, PARSERS]
    assert ask("T02", dataset="ToyTrees") == ["draft"]
    assert ask("T03", dataset="ToyNER") == ["Accuracy", "F1"]
    assert ask("T04", dataset="ToyNER") == [("Accuracy", 97.5), ("F1", 85)]  # as text, 9.5 would beat 85
    assert ask("T05", dataset=TWEETS, metric="F1") == ["TinyTag"]
    assert ask("T05", dataset="ToyNER", metric="F1") == ["MegaTag"]  # the template ignores its metric
    assert ask("T06", problem="Toy Tagging") == ["ToyNER", TWEETS]
    assert (ask("T07", model="TinyTag"), ask("T07", model="BigTag")) == ([CODE], [])
    assert ask("T08", rf="Machine Learning") == ["Toy Parsing", "Toy Tagging"]
    assert ask("boards") == [
        (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 79, "Variation"),
        (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 80.1, "Proposed method"),
        (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 9.5, "Baseline"),
        (TAGGERS, "Toy Tagging", "ToyNER", TWEETS, "F1", 48.2, "Proposed method"),
        (PARSERS, "Toy Tagging", "ToyNER", "ToyNER", "Accuracy", 97.5, "Baseline"),
        (PARSERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 85, "Proposed method"),
        ("draft", "Toy Parsing", None, "ToyTrees", "F1", 70, "Proposed method"),
    ]


def test_on_the_gold_every_answer_agrees_with_the_store(gold):
    rows, ask = stored(gold), in_oxigraph(turtle(gold))
    assert len(rows) == 3568
    assert Counter(ask("boards")) == Counter(columns(rows, *BOARD_COLUMNS))
    for test, _ in Counter(columns(rows, "test")).most_common()[::12]:
        metrics = distinct(rows, "metric", test=test)
        assert ask("T01", dataset=test) == [None]  # the gold names no methods
        assert ask("T02", dataset=test) == distinct(rows, "paper", test=test)
        assert ask("T03", dataset=test) == metrics
        best = {metric: float(max(distinct(rows, "score", test=test, metric=metric))) for metric in metrics}
        assert dict(ask("T04", dataset=test)) == best
        assert ask("T05", dataset=test, metric=metrics[0]) == []
    for task in distinct(rows, "task"):
        assert ask("T06", problem=task) == distinct(rows, "test", task=task)
    assert ask("T08", rf="Machine Learning") == distinct(rows, "task")


def test_on_papers_with_code_the_models_and_their_code_agree_with_the_store(kg, corpus):
    kg.ingest(corpus / "pwc" / "ogb.json")
    rows, ask = stored(kg), in_oxigraph(turtle(kg))
    for test in distinct(rows, "test")[::3]:
        assert ask("T01", dataset=test) == distinct(rows, "method", test=test)
        [winner] = ask("T05", dataset=test, metric=distinct(rows, "metric", test=test)[0])
        assert winner in distinct(rows, "method", test=test, score=max(distinct(rows, "score", test=test)))
    links = kg.query("SELECT ?model ?code { ?result mlkg:codeLink ?code; mlkg:method/rdfs:label ?model }")
    assert len(distinct(links, "model")) > 20
    for model in distinct(links, "model")[::4]:
        assert ask("T07", model=model) == distinct(links, "code", model=model)


def test_what_sources_agree_on_comes_once_and_a_tie_stays(kg, write):
    kg.ingest(write("a.json", [row(90), row(90), row(80)]))
    kg.ingest(write("b.json", [row(80, method="Tagger"), row(70)]))
    ask = in_oxigraph(turtle(kg))
    assert [result[5] for result in ask("boards")] == [70, 80, 90, 90]
    assert ask("T01", dataset="ToyNER") == [None, "Tagger"]


def test_names_and_scales_are_folded_unless_they_are_to_be_exact(kg, write):
    kg.ingest(
        write(
            "a.json",
            [row(0.41, metric="ROGUE-1", Scale="fraction"), row(40, paper="2001.00002", metric="ROUGE-1")],
        )
    )
    assert in_oxigraph(turtle(kg))("T04", dataset="ToyNER") == [("ROUGE-1", 41)]
    exact = in_oxigraph(turtle(kg, names="exact"))
    assert exact("T04", dataset="ToyNER") == [("ROGUE-1", 0.41), ("ROUGE-1", 40)]


@pytest.mark.parametrize(
    ("field", "label", "id"),
    [("natural language processing", "Natural Language Processing", "R145261"), ("R7=Toys", "Toys", "R7")],
)
def test_the_field_and_the_base_are_options(example, field, label, id):
    text = turtle(example, research_field=field, base_iri="https://example.org/kg/")
    ask = in_oxigraph(text)
    assert (ask("T08", rf=label), ask("T08", rf="Machine Learning")) == (
        distinct(stored(example), "task"),
        [],
    )
    assert f"orkgp:P30 orkgr:{id} " in text and "metalead-kg/resource/" not in text


@pytest.mark.parametrize("engine", [in_oxigraph, in_rdflib])
def test_text_stays_text(kg, write, engine):
    name = 'A "tagger" \\ <b> . 模型 🙂'
    kg.ingest(
        write("a.json", [row("1e-5", method=name, title=name, metric="Loss", code="https://x.org/a b")])
    )
    ask = engine(turtle(kg))
    assert (ask("T01", dataset="ToyNER"), ask("T02", dataset="ToyNER")) == ([name], [name])
    assert ask("T04", dataset="ToyNER") == [("Loss", 0.00001)]
