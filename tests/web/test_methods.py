"""Conditions, methods, records with no task and results in doubt, on the pages that show them."""

import json

import httpx2
import pytest

from metalead_kg import KnowledgeGraph
from tests.support import row
from tests.web.support import ALPHA, BETA, GAMMA, Page, path_of, read, serving


def exam(score, paper, kind, method, shots="5", **fields):
    names = {"task": "Toy Reasoning", "train": None, "test": "ToyExam", "metric": "Accuracy"}
    return row(score, paper, kind, method=method, Conditions={"shots": shots}, **names | fields)


ROWS = [
    exam("45.3", ALPHA, "proposed", "Llama-2-7B", title="The first paper"),
    exam("68.9", ALPHA, "proposed", "Llama-2-70B", title="The first paper"),
    exam("35.0", ALPHA, "proposed", "Llama-2-7B", "0", title="The first paper"),
    exam("60.1", BETA, "proposed", "Mistral 7B", title="The second paper"),
    exam("44.4", BETA, "baseline", "LLaMA2 7B", title="The second paper"),
    exam("31.5", BETA, "proposed", "Mistral 7B", metric="F1", title="The second paper"),
    exam("99.9", GAMMA, "proposed", "Smudge", Doubt="the cell is smudged"),
    exam("77.7", GAMMA, "proposed", "Smudge", test="ToyQuiz", Doubt="the cell is smudged"),
    row("12.5", GAMMA, None, task=None, train=None, test="ToyOrphan", method="Stray"),
]


@pytest.fixture(scope="module")
def graph(new_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("exams") / "exams.json"
    path.write_text(json.dumps(ROWS))
    graph = KnowledgeGraph(new_store())
    graph.ingest(path)
    return graph


@pytest.fixture(scope="module")
def client(graph):
    with serving(graph.web_app()) as url, httpx2.Client(base_url=url, timeout=60, trust_env=False) as session:
        yield session


def first_hit(client, text):
    return client.get("search.json", params={"q": text}).json()[0][3]


def follow(client, page, text):
    return read(client, page.link(text).removeprefix("../").removeprefix("./"))


def test_each_set_of_conditions_is_a_ranking_that_leads_to_the_others(client):
    five = read(client, first_hit(client, "toyexam accuracy 5-shot"))
    assert five.column(1) == ["68.9", "60.1", "45.3", "44.4"]
    assert follow(client, five, "shots=0").column(1) == ["35.0"]


def test_a_result_in_doubt_is_shown_with_its_reason_and_never_ranked(client):
    board = read(client, first_hit(client, "toyexam accuracy 5-shot"))
    assert "99.9" not in board.column(1) and "1 result in doubt" in board.text
    assert "In doubt, and not ranked. The cell is smudged." in follow(client, board, "99.9").text
    paper = read(client, f"paper/arxiv-{GAMMA}")
    assert paper.column(0) == ["12.5"] and "2 results in doubt" in paper.text
    assert "Every result of this board is in doubt" in follow(client, paper, "ToyQuiz Accuracy shots=5").text


def test_a_board_with_no_task_and_no_types_has_its_best_result_and_paper(client, graph):
    text = read(client, path_of(graph.leaderboards(test="ToyOrphan")[0]["board"])).text
    assert "Task unknown" in text and f"12.5 Best result Stray {GAMMA}" in text and "None" not in text


def test_a_method_has_its_family_spellings_and_ranks(client):
    listed = read(client, "methods")
    assert listed.rows[0][2:] == ["2", "2", "3"]
    page = read(client, first_hit(client, "llama2 7b"))
    assert "Llama-2-70B" in page.text and "LLaMA2 7B" in page.text
    assert sorted(cells[1:4] for cells in page.rows[:2]) == [
        ["35.0", "1 of 1", "best"],
        ["45.3", "3 of 4", "23.6 behind 68.9 Llama-2-70B"],
    ]


def test_a_comparison_has_its_choices_in_its_address(client):
    choices = "method=llama+2+7b&method=mistral-7b&metric=accuracy&condition=shots%3D5"
    page = read(client, f"compare?{choices}")
    assert sorted(cells[1] for cells in page.rows) == ["45.3 44.4–45.3", "60.1"]
    assert r"\textbf{60.1}" in client.get(page.link("LaTeX")).text
    assert "The second paper" in client.get(page.link("BibTeX")).text
    assert len(follow(client, page, "mistral-7b ×").rows) == 1
    assert "No method matches 'zebra'" in read(client, "compare?method=zebra").text


def test_a_benchmark_has_its_metrics_and_conditions_as_columns(client):
    page = read(client, "dataset/toyexam")
    [mistral] = [cells[1:] for cells in page.rows if cells[0] == "Mistral 7B"]
    assert sorted(mistral) == ["", "31.5", "60.1"]


def test_every_page_of_such_a_store_answers(client):
    seen, waiting = set(), [str(client.base_url)]
    while waiting:
        response = client.get(waiting.pop())
        assert response.status_code == 200, response.url
        page = Page(response.text)
        assert " None " not in page.text.replace("None of", ""), response.url
        for url in {response.url.join(link).copy_with(fragment=None) for link in page.links} - seen:
            seen.add(url)
            is_page = url.host == "127.0.0.1" and not url.query and not url.path.endswith(FILES)
            if is_page and not url.path.startswith(("/analysis/", "/audit", "/sparql")):
                waiting.append(url)
    assert len(seen) > 100


FILES = (".ttl", ".jsonld", ".csv", ".json", ".tex", ".md", ".gz", ".bib", ".svg")
