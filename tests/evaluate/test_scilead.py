"""SciLead's gold, its boards, and the runs of its pipeline."""

import json
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.read import read_file
from metalead_kg.read.model import Entry, SetAside

RESULT = {"Task": "NER", "Dataset": "Toy [v2]", "Metric": "F1", "Result": "91.20 (± 0.3)"}
REPLY = json.dumps([RESULT])


def read(path):
    items = [item for reading in read_file(path) for item in reading.items]
    found = [(i.paper.key, i.record) for i in items if isinstance(i, Entry) and i.record]
    results = [(paper, r.task, r.train, r.test, r.metric, float(r.score)) for paper, r in found]
    return results, [item.reason for item in items if isinstance(item, SetAside)]


def run_of(output, key="output"):
    return {"a.pdf": {key: output, "source_documents": [{"content": "We report …", "page": 3}]}}


@pytest.mark.parametrize(
    "run",
    [
        run_of([RESULT], "normalized_output"),
        run_of(REPLY),
        run_of(f'<think>Maybe [{{"Task": "no"}}]?</think>As [1] shows:\n```json\n{REPLY}\n```\nThat is all.'),
        run_of(repr([RESULT])),
        run_of(REPLY.replace(" ", "\u00a0")),
        run_of(REPLY[:-1] + ",]"),
        run_of(json.dumps(RESULT)),
        run_of(json.dumps({"results": [RESULT]})),
        {"a.pdf": {"source_documents": [], "output": "[]", "normalized_output": [RESULT]}},
    ],
)
def test_a_reply_is_read_however_it_is_wrapped(write, run):
    assert read(write("run.json", run)) == ([("a.pdf", "NER", None, "Toy [v2]", "F1", 91.2)], [])


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("I found nothing.", "no list of results"),
        (REPLY[:-1] + ', {"Task": "N', "cut off"),
        (f"<think>{REPLY}", "cut off"),
        ('[{"Task": ' + "[" * 500 + "]" * 500 + "}]", "not valid JSON"),
        (None, "not an object"),
    ],
)
def test_an_unreadable_reply_is_set_aside_and_is_no_empty_list(write, output, reason):
    results, (found,) = read(write("run.json", run_of(output) | {"b.pdf": {"output": "```json\n[ ]\n```"}}))
    assert results == []
    assert reason in found


@given(
    st.lists(st.sampled_from([*"[]{}\"',:\\ 1", REPLY, '"Task"', "</think>", "\\ud800", "\0"])).map("".join)
)
def test_no_reply_harms_another_paper(tmp_path_factory, reply):
    path = tmp_path_factory.mktemp("run") / "run.json"
    path.write_text(json.dumps(run_of(reply) | {"b.pdf": {"output": REPLY}}))
    assert read(path)[0][-1] == ("b.pdf", "NER", None, "Toy [v2]", "F1", 91.2)


def test_the_raw_and_the_normalised_run_have_the_same_scores(corpus):
    (raw, raw_aside), (normal, normal_aside) = (
        read(corpus / "runs" / f"scilead-{k}.json") for k in ("raw", "normalised")
    )
    listed = json.loads((corpus / "runs" / "scilead-normalised.json").read_bytes())
    assert len(normal) + 1 == sum(len(paper["normalized_output"]) for paper in listed.values())
    assert [(found[0], found[-1]) for found in raw] == [(found[0], found[-1]) for found in normal]
    assert (
        raw_aside == normal_aside == ["the score '89.9/90.1' holds several numbers; give one record for each"]
    )


def test_the_gold_is_the_same_as_json_and_as_tsv(corpus):
    (from_json, _), (from_tsv, _) = (
        read(corpus / "scilead" / f"tdm_annotations.{end}") for end in ("json", "tsv")
    )
    assert len(from_json) == 295
    assert sorted(from_tsv) == sorted(from_json)


def test_its_27_boards_come_out_of_its_gold(corpus, kg):
    kg.ingest(corpus / "scilead" / "tdm_annotations.json")
    boards = json.loads((corpus / "scilead" / "leaderboards.json").read_bytes())
    ours = defaultdict(list)
    for found in kg.query("leaderboard", names="exact"):
        ours[found["task"], found["test"], found["metric"]].append(
            (f"{found['paper']}.pdf", float(found["score"]))
        )
    assert len(boards) == 27
    for board in boards:
        ranked = ours[board["Task"], board["Dataset"], board["Metric"]]
        assert sorted(ranked) == sorted(board["Leaderboard"].items())
        assert [score for _, score in ranked] == list(board["Leaderboard"].values())
