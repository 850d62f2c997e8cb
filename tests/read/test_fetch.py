import functools
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support import columns, row


@pytest.fixture
def site(tmp_path):
    server = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_fetch_states_the_licence_and_keeps_it(cli, kg, write, site):
    write("gold.json", [row(90), row(91)])
    done = cli("fetch", "metalead", "--url", f"{site}/gold.json")
    assert (done.exit_code, "CC BY-NC 4.0" in done.stderr) == (0, True)
    assert columns(kg.sources(), "name", "results", "licence") == [("metalead", 2, "CC BY-NC 4.0")]


@pytest.mark.parametrize(("path", "cause"), [("gone.json", "404"), ("", "metalead.json")])
def test_a_failed_download_makes_no_store(cli, site, path, cause):
    done = cli("fetch", "metalead", "--url", f"{site}/{path}")
    assert (done.exit_code, cause in done.stderr) == (1, True)
    assert "no store" in cli("stats").stderr
