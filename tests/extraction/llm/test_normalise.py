import json

import pytest

from metalead_kg import Model, normalise
from tests.extraction.llm.stand_in import completion, error
from tests.support import columns, row

VOCABULARY = {
    "tasks": ["Named Entity Recognition (NER)"],
    "datasets": ["ToyNER", "Other"],
    "metrics": ["ROUGE-1", "F1"],
}


def names_in(request):
    return [line[2:] for line in request.prompt.split("Names:\n")[1].splitlines()]


def matcher(matches):
    return lambda r: completion({"matches": [{"name": n, "match": matches.get(n)} for n in names_in(r)]})


@pytest.fixture
def model(server):
    return Model("toy", base_url=server.url)


def test_rules_go_first_and_only_a_candidate_is_taken(server, model, write):
    tests = ["the toy benchmark", "the toy benchmark", "Moon", "Mars"]
    run = write("run.json", [row(90 + i, test=test, metric="ROGUE-1") for i, test in enumerate(tests)])
    server.answer = matcher({"the toy benchmark": "ToyNER", "Moon": "MoonNER"})
    done = normalise(run, vocabulary=VOCABULARY, model=model)
    assert [names_in(request) for request in server.received] == [["Mars", "Moon", "the toy benchmark"]]
    assert columns(done.names, "name", "became", "reason", "used") == [
        ("Mars", "Mars", "the model found no match", 1),
        ("Moon", "Moon", "the model's 'MoonNER' is no candidate", 1),
        ("ToyNER", "ToyNER", "listed", 4),
        ("the toy benchmark", "ToyNER", "model", 2),
        ("ROGUE-1", "ROUGE-1", "rule", 4),
        ("NER", "Named Entity Recognition (NER)", "rule", 4),
    ]
    (paper,) = json.loads(done.to_json()).values()
    assert paper["TDMs"][0]["Original-Names"] == {
        "task": "NER",
        "test": "the toy benchmark",
        "metric": "ROGUE-1",
    }
    assert ("seen_gold" in paper["Run"], paper["Run"]["normalisation"]["model"]) == (False, "toy")


def test_a_content_filter_keeps_its_name_and_no_other(server, model, write):
    tests = [f"Toy {letter}" for letter in "ABCDEFGHIJKLMNO"]
    run = write("run.json", [row(90, test=test) for test in [*tests, "Rude"]])
    answer = matcher(dict.fromkeys([*tests, "Rude"], "ToyNER"))
    server.answer = lambda r: error(400, "No", code="content_filter") if "Rude" in r.prompt else answer(r)
    done = normalise(run, vocabulary=VOCABULARY, model=model)
    assert ([record.test for record in done.records], done.failures) == (["ToyNER"] * 15 + ["Rude"], ())


def test_gold_names_are_each_papers_own_and_evaluate_says_so(cli, write, tmp_path):
    gold = write(
        "gold.json", [row(90, "2001.00001.pdf", metric="ROGUE-1"), row(80, "2001.00002", metric="ROUGE-1")]
    )
    papers = ["arXiv:2001.00001v2", "2001.00002", "2001.00003"]
    run = write("run.json", [row(90, paper, metric="rouge 1") for paper in papers] + [row("-", papers[0])])
    done = cli("normalise", run, "--gold", gold, "-o", tmp_path / "new.json")
    new = list(json.loads((tmp_path / "new.json").read_text()).values())
    assert [paper["TDMs"][0]["Metric"] for paper in new] == ["ROGUE-1", "ROUGE-1", "rouge 1"]
    assert [paper.get("Run", {}).get("seen_gold") for paper in new] == [True, True, None]
    assert (done.exit_code, len(new[0]["Set-Aside"]), "The gold lacks 1 paper" in done.stderr) == (0, 1, True)
    assert "gold's own names" in cli("evaluate", tmp_path / "new.json", "--gold", gold).output
    again = json.loads(cli("normalise", tmp_path / "new.json").stdout)[papers[0]]
    assert (again["Run"]["seen_gold"], again["TDMs"][0]["Original-Names"]["metric"]) == (True, "rouge 1")


def test_the_built_in_names_keep_splits_and_leave_strangers(write):
    run = write("run.json", [row(90, train="wikitext103", test="wikitext103 validation", metric="My score")])
    (record,) = normalise(run).records
    assert (record.train, record.test, record.metric) == ("WikiText-103", "WikiText-103 Dev", "My score")


def test_names_without_an_answer_make_the_run_unfinished_until_they_have_one(cli, server, write, tmp_path):
    model = ["--model", "toy", "--base-url", server.url, "--vocabulary", write("names.json", VOCABULARY)]
    run = write("run.json", [row(90, test="Toy"), row(90, "2001.00002")])
    server.script(completion({"matches": []}))
    done = cli("normalise", run, *model, "-o", tmp_path / "part.json")
    part = json.loads((tmp_path / "part.json").read_text()).values()
    assert (done.exit_code, ["failure" in paper["Run"] for paper in part]) == (3, [True, False])
    assert "the reply says nothing of 'Toy'" in done.stderr
    server.answer = matcher({"Toy": "ToyNER"})
    done = cli("normalise", tmp_path / "part.json", *model)
    assert (done.exit_code, "failure" in done.stdout) == (0, False)


def test_normalisation_goes_by_batch_too(cli, server, write, tmp_path):
    run = write("run.json", [row(90, test="Toy")])
    words = [
        "normalise",
        run,
        "--model",
        "toy",
        "--base-url",
        server.url,
        "--vocabulary",
        write("v.json", VOCABULARY),
    ]
    assert cli(*words, "--requests", tmp_path / "requests.jsonl").stdout == ""
    name = json.loads((tmp_path / "requests.jsonl").read_text())["custom_id"]
    response = {"status_code": 200, "body": completion({"matches": [{"name": "Toy", "match": "Other"}]})}
    done = cli(*words, "--replies", write("replies.jsonl", {"custom_id": name, "response": response}))
    assert (json.loads(done.stdout)["2001.00001"]["TDMs"][0]["Test-Dataset"], server.received) == (
        "Other",
        [],
    )


def test_candidates_that_cannot_apply_are_refused(cli, write):
    run, gold = write("run.json", [row(90)]), write("gold.json", [row(90, "2001.00002")])
    assert "none of the run's papers" in cli("normalise", run, "--gold", gold).stderr
    assert cli("normalise", run, "--gold", gold, "--vocabulary", gold).exit_code == 2


def test_a_new_name_neither_loses_nor_invents_a_condition(server, write):
    matches = [{"name": "Toys 3-shot", "match": "ToyNER"}, {"name": "Words", "match": "ToyQA 5-shot"}]
    server.script(completion({"matches": matches}))
    run = write("run.json", [row(1, train=None, test=each["name"]) for each in matches])
    names = {"tasks": ["NER"], "datasets": ["ToyNER", "ToyQA 5-shot"], "metrics": ["F1"]}
    records = normalise(run, vocabulary=names, model=Model("toy", base_url=server.url)).records
    assert [(record.test, record.conditions) for record in records] == [
        ("ToyNER", {"shots": "3"}),
        ("Words", {}),
    ]
