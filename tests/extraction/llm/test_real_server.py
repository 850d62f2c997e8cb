"""Each engine against llama.cpp with a very small model. This proves the protocol, and nothing of quality.

It needs `llama-server` on PATH and the extra `real-model`, and downloads 270 MB:
pytest -m optional tests/extraction/llm
"""

import json
import shutil
import socket
import subprocess
import time

import httpx2
import pytest

from tests.extraction.llm.small_model import write_gguf
from tests.support import row

pytestmark = pytest.mark.optional


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """The options that point a command at the server."""
    if not shutil.which("llama-server"):
        pytest.skip("llama-server is not on PATH: install llama.cpp")
    for package in ("gguf", "huggingface_hub", "safetensors"):
        pytest.importorskip(package, reason="install the extra `real-model`")
    folder = tmp_path_factory.mktemp("llama")
    write_gguf(folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # A cache of 32-bit floats is several times faster in builds without F16C.
    options = "-m model.gguf -c 4096 -t 1 -np 1 -fa off -ctk f32 -ctv f32"
    words = f"llama-server --host 127.0.0.1 --port {port} {options}".split()
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(words, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            while not _is_up(port):
                assert process.poll() is None, (folder / "log").read_text()
                time.sleep(0.2)
            yield ["--model", "smollm2", "--base-url", f"http://127.0.0.1:{port}/v1", "--concurrency", "1"]
        finally:
            process.kill()


def _is_up(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.mark.parametrize("engine", ["llm", "retrieval", "hybrid"])
def test_a_weak_models_reply_ends_as_checked_results_or_a_clear_failure(cli, llama, paper, engine):
    done = cli("extract", paper, "--engine", engine, *llama, "--max-tokens", 200)
    print(done.stderr, done.stdout)
    assert "answered (" in done.stderr, "the server answered, and counted its tokens"
    if done.exit_code:
        assert (done.exit_code, done.stdout) == (3, "")
        assert done.stderr.startswith(("alpha.pdf: the reply", "alpha.pdf: no result of the reply"))
        return
    written = json.loads(done.stdout)["alpha.pdf"]
    assert written["Run"]["settings"]["response_format"] == "json_schema"
    in_tables = {900, 8, 300, 2500, 80.5, 81.2, 87.4, 88.1, 91.3, 86.6}
    for record in written["TDMs"]:
        assert ("table" in record["Evidence"]) == (record["Result"] in in_tables)
        assert engine != "hybrid" or record["Result"] in in_tables


def test_a_request_beyond_the_context_is_recognised(cli, llama, paper, write):
    prompts = write("prompts/rules.txt", "{% for _ in range(5000) %}word {% endfor %}").parent
    done = cli("extract", paper, "--engine", "llm", *llama, "--prompts", prompts)
    assert (done.exit_code, "too long for the model" in done.stderr) == (3, True)


def test_a_weak_model_cannot_invent_a_name(cli, llama, write):
    names = write("names.json", {"tasks": ["NER"], "datasets": ["ToyNER", "Other"], "metrics": ["F1"]})
    run = write("run.json", [row(90, test="the toy data")])
    done = cli("normalise", run, "--vocabulary", names, *llama, "--max-tokens", 100)
    print(done.stderr)
    (record,) = json.loads(done.stdout)["2001.00001"]["TDMs"]
    assert "1 request answered" in done.stderr
    assert record["Test-Dataset"] in ("the toy data", "ToyNER", "Other")
