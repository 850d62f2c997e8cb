"""Evaluations of stored sources are kept in the graph, and never outlive their data."""

from dataclasses import replace

import pytest

from metalead_kg.graph.update import updating
from metalead_kg.store import open_store
from tests.support import columns, row

GOLD = [row(90), row(80), row(30, task="Translation", metric="BLEU")]
TAGGER, TRANSLATOR = GOLD[:2], GOLD[1:]


@pytest.fixture
def stored(kg, write):
    kg.ingest([write("gold.json", GOLD), write("tagger.json", TAGGER), write("translator.json", TRANSLATOR)])
    kg.evaluate(["tagger", "translator"], "gold", resamples=100)
    return kg


def saved(kg):
    return columns(kg.query("evaluations"), "run")


def catalogue(store):
    with open_store(store).read() as snapshot:
        return snapshot.catalogue


def test_which_run_is_best_on_a_task_is_a_query(stored):
    def best(task):
        return columns(stored.query("best-runs", {"task": task}), "run", "f1", "recall")

    assert best("named entity recognition") == [("tagger", 100, 100), ("translator", 66.6667, 50)]
    assert best("Translation") == [("translator", 100, 100), ("tagger", 0, 0)]
    overall = stored.query("evaluations", {"measure": "entities.task.recall"})
    assert columns(overall, "run", "percent", "gold", "conditions") == [
        ("translator", 100, "gold", "exact names, all papers"),
        ("tagger", 50, "gold", "exact names, all papers"),
    ]
    assert stored.validate() == []


def test_other_conditions_are_kept_apart_and_the_same_are_not_saved_twice(stored, monkeypatch):
    stored.evaluate("tagger", "gold", names="canonical", gold_tasks_only=True, resamples=100)
    monkeypatch.setattr(stored._store, "write", None)  # another write would fail
    stored.evaluate("tagger", "gold", seed=5, resamples=100)
    assert columns(stored.query("evaluations"), "run", "conditions") == [
        ("tagger", "canonical names, all papers, gold tasks only"),
        ("tagger", "exact names, all papers"),
        ("translator", "exact names, all papers"),
    ]


def test_an_evaluation_goes_with_its_run_and_stays_through_other_changes(stored, write):
    stored.ingest(write("unrelated.json", [row(1, "2002.00002")]))
    assert saved(stored) == ["tagger", "translator"]
    stored.ingest(write("tagger.json", GOLD[:1]), replace=True)
    assert saved(stored) == ["translator"]
    stored.remove("gold")
    assert stored.query("SELECT * { ?figure a mlkg:Measurement }") == []


def test_an_evaluation_goes_with_a_change_of_names_which_files_follow_too(stored, write):
    run = write("renamed.json", [row(90, test="Plaything")])
    assert stored.evaluate(run, "gold", names="canonical")[0]["counts"]["matched"] == 0
    stored.set_alias("dataset", "Plaything", "ToyNER")
    assert saved(stored) == []
    assert stored.evaluate(run, "gold", names="canonical")[0]["counts"]["matched"] == 1


def test_a_file_or_no_save_leaves_the_store_as_it_is(stored, store, write):
    before = catalogue(store)
    assert stored.evaluate(write("new.json", GOLD), "gold")[0]["tuples"]["f1"] == 100
    stored.evaluate("gold", "tagger", save=False)
    assert catalogue(store) == before


def test_scores_of_a_source_that_was_replaced_meanwhile_are_not_saved(stored, write, monkeypatch):
    from metalead_kg.evaluate import saving

    def replace_first(*arguments, save=saving.save):
        stored.ingest(write("tagger.json", GOLD[:1]), replace=True)
        save(*arguments)

    monkeypatch.setattr(saving, "save", replace_first)
    evaluation = stored.evaluate("tagger", "gold", names="canonical")
    assert "not saved in the store. The store changed" in evaluation.notes[0]
    assert saved(stored) == ["translator"]


@pytest.mark.embedded_only
def test_a_busy_store_still_gives_the_scores(stored, store):
    with updating(open_store(store)):
        evaluation = stored.evaluate("gold", "gold")
    assert evaluation[0]["tuples"]["f1"] == 100
    assert "not saved in the store" in evaluation.notes[0]


def test_a_name_that_is_also_a_file_is_the_source_and_says_so(kg, write, monkeypatch):
    kg.ingest(write("gold.json", GOLD))
    monkeypatch.chdir(write("gold", TAGGER).parent)
    evaluation = kg.evaluate(["gold", "./gold"], "gold", save=False)
    assert [scores["tuples"]["f1"] for scores in evaluation] == [100, 80]
    assert "'gold' is both a source and a file" in evaluation.notes[0]


def test_a_corrected_source_is_scored_as_corrected(kg, store, write):
    kg.ingest([write("gold.json", GOLD), write("tagger.json", TAGGER)])
    kg.evaluate("tagger", "gold")
    (wrong,) = kg.query("SELECT ?result { ?result mlkg:score ?score FILTER (?score = 30) }")
    with updating(open_store(store)) as update:
        correction = {wrong["result"].rpartition("/")[2]: {"reason": "not in the paper", "exclude": True}}
        update.rules = replace(update.rules, corrections={"gold": correction})
    assert saved(kg) == []
    evaluation = kg.evaluate("tagger", "gold")
    assert evaluation[0]["tuples"]["f1"] == 100
    assert evaluation.notes == ["gold: it is scored with the store's 1 correction to it."]


@pytest.mark.embedded_only
def test_files_are_scored_beside_a_damaged_store(kg, store, write):
    gold = write("gold.json", GOLD)
    kg.ingest(gold)
    for path in store.rglob("catalogue.json"):
        path.write_text("{")
    evaluation = kg.evaluate(gold, gold, names="canonical")
    assert evaluation[0]["tuples"]["f1"] == 100
    assert "aliases and metric directions are not applied" in evaluation.notes[0]
