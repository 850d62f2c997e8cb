"""Whatever the way to a set of sources, the store ends as if they had been ingested at once."""

import random

import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import MetaleadError
from metalead_kg.graph import catalogue
from tests.support import columns, row

PAPERS = [
    {"paper": "2001.00001"},
    {"paper": "x.pdf"},
    {"paper": "x.pdf", "title": "On Zork"},
    {"paper": "x.pdf", "title": "Against Zork"},
    {"paper": "2002.00002", "title": "On Zork"},
    {"paper": "P19-1001"},
    {"paper": "P19-1001", "arxiv": "2001.00001"},
    {"paper": None},
]
DATASETS = ["Zork", "zork", "ZORK Dev", "Quux", "quux (hard)", "Zork + Quux"]
EVERYTHING = "SELECT ?s ?p ?o { ?s ?p ?o }"


def random_rows(chance):
    return [
        row(
            chance.choice([0.5, 50, 60]),
            type=chance.choice(["baseline", "proposed", None]),
            **chance.choice(PAPERS),
            train=chance.choice([*DATASETS, None]),
            test=chance.choice(DATASETS),
            metric=chance.choice(["F1", "F-1", "Blip", "blip ↓"]),
            method=chance.choice(["A", "B", None]),
        )
        for _ in range(chance.randint(1, 5))
    ]


def state(kg):
    triples = sorted(map(str, kg.query(EVERYTHING)))
    return triples, kg.stats(), kg.stats(names="exact"), columns(kg.sources(), "name", "results", "papers")


@pytest.mark.parametrize("seed", range(6))
def test_step_by_step_equals_at_once(kg, write, tmp_path, seed):
    chance = random.Random(seed)
    files = {}
    for step in range(10):
        name = chance.choice("abcd")
        if name in files and len(files) > 1 and chance.random() < 0.5:
            kg.remove(name)
            del files[name]
        else:
            files[name] = write(f"{step}/{name}.json", random_rows(chance))
            kg.ingest(files[name], name=name, replace=True)
    fresh = KnowledgeGraph(tmp_path / "fresh")
    fresh.ingest(files.values())
    assert state(kg) == state(fresh)


def test_an_alias_applies_to_what_is_stored_and_can_be_taken_back(kg, write):
    kg.ingest(write("run.json", [row(90, test="Zork Dev"), row(91, test="Zrok Dev")]))
    before = state(kg)
    kg.set_alias("dataset", "Zrok", "Zork")
    assert columns(kg.leaderboard(), "rank", "test") == [(1, "Zork Dev"), (2, "Zork Dev")]
    assert (kg.stats()["leaderboards"], kg.stats(names="exact")["leaderboards"]) == (1, 2)
    kg.set_alias("dataset", "Zrok", None)
    assert state(kg) == before


def test_aliases_may_not_go_in_a_circle(kg, write):
    kg.ingest(write("run.json", [row(90)]))
    kg.set_alias("metric", "Blip", "Blop")
    with pytest.raises(MetaleadError, match="Blip"):
        kg.set_alias("metric", "Blop", "Blip")
    assert columns(kg.name_rules(), "name", "value") == [("Blip", "Blop")]


def test_a_direction_turns_a_stored_board(kg, write):
    kg.ingest(write("run.json", [row(20, metric="Blip"), row(30, metric="Blip")]))
    assert columns(kg.leaderboard(), "score", "direction_assumed") == [(30, True), (20, True)]
    kg.set_direction("blip", "lower")
    assert columns(kg.leaderboard(), "score", "direction_assumed") == [(20, False), (30, False)]


def test_a_store_derived_by_another_release_is_derived_again(kg, write, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("metalead_kg.graph.scales.verdicts", lambda scores: ["as written"] * len(scores))
        older.setattr(catalogue, "DERIVATION_VERSION", 0)
        catalogue.derivation.cache_clear()
        kg.ingest(write("run.json", [row(0.905)]))
        assert columns(kg.leaderboard(), "score") == [0.905]
    catalogue.derivation.cache_clear()
    assert columns(kg.leaderboard(), "score") == [90.5]


def test_only_an_alias_of_an_unused_name_gets_a_note(kg, cli, write):
    kg.ingest(write("run.json", [row(20, task="Summarization", metric="R-2")]))
    assert "No metric matches 'R-7'" in cli("names", "alias", "metric", "R-7", "ROUGE-2").stderr
    assert "No metric matches" not in cli("names", "alias", "metric", "R-2", "ROUGE-2").stderr
