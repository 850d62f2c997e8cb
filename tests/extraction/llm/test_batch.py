"""Runs that send nothing: dry runs, and requests and replies as files."""

import json
import re

import pytest

from tests.extraction.llm.stand_in import completion, error, results


@pytest.fixture
def requests(tmp_path):
    return tmp_path / "requests.jsonl"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answered(path, answer):
    """The output file of a batch, whose order is not that of the requests."""
    lines = []
    for request in reversed(lines_of(path)):
        reply = answer(request["body"]["messages"][0]["content"])
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        response = {"status_code": status, "request_id": "x", "body": body}
        lines.append(
            json.dumps({"id": "b", "custom_id": request["custom_id"], "response": response, "error": None})
        )
    return "\n".join(lines) + "\n"


def test_a_dry_run_estimates_and_leaves_nothing(server, command, papers, tmp_path):
    done = command(*papers, "--dry-run")
    count, asked, written = (int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", done.stdout))
    assert (done.exit_code, count, server.received, list(tmp_path.iterdir())) == (0, 3, [], [])
    server.script(results())
    command(papers[0])
    assert 0.7 < (asked / 3) / (len(json.dumps(server.received[0].body)) / 4) < 1.3
    assert 8 * 40 < written / 3 < 8 * 80
    assert command(*papers, "--dry-run").stdout.startswith("2 requests to send")


def test_a_batch_gives_the_run_that_a_server_would(server, command, papers, requests, write):
    def answer(prompt):
        return results("91.3" if "Alpha" in prompt else "80.5")

    done = command(*papers, "--requests", requests)
    assert (done.exit_code, done.run, "Wrote 3 requests" in done.stderr) == (0, None, True)
    first = lines_of(requests)[0]
    assert (first["method"], first["url"], first["custom_id"][:6]) == (
        "POST",
        "/v1/chat/completions",
        "alpha-",
    )
    by_batch = command(*papers, "--replies", write("replies.jsonl", answered(requests, answer)))
    assert (by_batch.exit_code, server.received) == (0, [])
    server.answer = lambda request: answer(request.prompt)
    assert command(*papers, "--no-cache").run == by_batch.run
    assert first["body"] in [request.body for request in server.received]


@pytest.mark.parametrize("short", [completion("{", "length"), error(400, "Over the context length")])
def test_further_requests_are_written_where_a_batch_needs_them(command, papers, requests, write, short):
    command(*papers[:2], "--requests", requests)
    replies = write(
        "1.jsonl", answered(requests, lambda prompt: short if "Alpha" in prompt else results("80.5"))
    )
    done = command(*papers[:2], "--replies", replies)
    further = replies.with_name("1.next-requests.jsonl")
    assert (done.exit_code, len(lines_of(further)), str(further) in done.stderr) == (3, 2, True)
    assert "waits" in done.run["alpha.pdf"]["Run"]["failure"]
    done = command(*papers[:2], "--replies", write("2.jsonl", answered(further, lambda _: results("91.3"))))
    assert (done.exit_code, [[r["Result"] for r in p["TDMs"]] for p in done.run.values()]) == (
        0,
        [[91.3], [80.5]],
    )


def test_a_parameter_that_a_batch_refuses_is_left_out_of_the_next(command, paper, requests, write):
    command(paper, "--requests", requests)
    refusal = error(400, "Unsupported value", param="temperature")
    command(
        paper, "--requests", requests, "--replies", write("1.jsonl", answered(requests, lambda _: refusal))
    )
    assert "temperature" not in lines_of(requests)[0]["body"]
    done = command(paper, "--replies", write("2.jsonl", answered(requests, lambda _: results("91.3"))))
    assert done.run["alpha.pdf"]["Run"]["settings"] == {"response_format": "json_schema"}


def test_expired_and_missing_replies_are_asked_again(command, papers, requests, write):
    command(*papers, "--requests", requests)
    alpha, beta, _ = (line["custom_id"] for line in lines_of(requests))
    expired = {
        "custom_id": beta,
        "response": None,
        "error": {"code": "batch_expired", "message": "Too late."},
    }
    good = {"custom_id": alpha, "response": {"status_code": 200, "body": results("91.3")}}
    files = ["--replies", write("out.jsonl", good), "--replies", write("errors.jsonl", expired)]
    done = command(*papers, *files, "--requests", requests)
    assert (done.exit_code, "beta.pdf: the server answered with an error: Too late." in done.stderr) == (
        3,
        True,
    )
    assert [line["custom_id"].split("-")[0] for line in lines_of(requests)] == ["beta", "gamma"]


def test_wrong_files_of_replies_are_named(command, paper, requests, write):
    command(paper, "--requests", requests)
    text = answered(requests, lambda _: results("91.3"))
    replies = write("replies.jsonl", text)
    for arguments, code, cause in [
        (["--replies", requests], 1, "line 1 is a request, not a reply"),
        (["--replies", write("cut.jsonl", text[:-20])], 1, "cut.jsonl: line 1 is not a whole JSON object"),
        (["--replies", write("empty.jsonl", "")], 1, "empty.jsonl: it holds no reply"),
        (["--replies", replies.with_name("none")], 1, "No such file"),
        (["--replies", replies, "--model", "other"], 1, "answers none of this run's requests"),
        (["--replies", replies, "--requests", replies], 2, "would be overwritten"),
    ]:
        done = command(paper, *arguments)
        assert (done.exit_code, done.run, cause in done.stderr) == (code, None, True), cause
    assert command(paper, "--replies", write("windows.jsonl", f"\r\n{text}".encode("utf-16"))).exit_code == 0
