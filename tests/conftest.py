import json
import os
import secrets
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from metalead_kg import KnowledgeGraph
from metalead_kg.cli import root
from tests.store import servers
from tests.support import EXAMPLE, ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# `make test-remote` leaves these out. They use a store only to look at what a reader, an engine, an upload
# or a picture did, or ask again on more data what other tests ask.
NOTHING_NEW_FOR_A_SERVER = (
    "tests/read/own_data/",
    "tests/extraction/",
    "tests/read/pdf/",
    "tests/curate/test_enrich.py",
    "tests/publish/orkg/test_upload.py",
    "tests/publish/orkg/test_rdf.py",
    "tests/query/analyses/test_plots.py",
    "tests/query/analyses/test_corpus_figures.py::test_papers_with_code_rows_pair_validation_with_test",
    "tests/query/analyses/test_catalogue.py::test_rows_with_scores_give_their_direction_and_notes_say",
    "tests/query/analyses/test_catalogue.py::test_the_answers_hold_under_either_layer_of_names",
    "tests/web/test_browser.py",
    *(f"tests/graph/test_updates.py::test_step_by_step_equals_at_once[{seed}]" for seed in range(2, 6)),
)

# The quick tests leave these out, as they do those that are marked `slow` where they stand.
SLOW = (
    "tests/graph/test_updates.py",
    "tests/store/test_faults.py",
    "tests/store/test_remote.py",
    "tests/test_install.py",
    "tests/web/test_browser.py",
    "tests/web/test_site.py",
)


def pytest_addoption(parser):
    parser.addoption(
        "--backend",
        choices=("embedded", *servers.SERVERS),
        default="embedded",
        help="Where the tests' stores are kept. A server is started on loopback.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Marks each test that gets a store from `new_store` with `store`, unless it says `embedded_only`."""
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("slow")
        if item.get_closest_marker("embedded_only"):
            if config.getoption("backend") != "embedded":
                item.add_marker(pytest.mark.skip(reason="only for the embedded store"))
        elif "new_store" in item.fixturenames and not item.nodeid.startswith(NOTHING_NEW_FOR_A_SERVER):
            item.add_marker("store")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    """Gives the query endpoint of "oxigraph" or "virtuoso", and starts that server the first time."""
    urls = {}
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:

        def url_of(server):
            if server not in urls:
                if not servers.program_of(server):
                    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
                    give_up(f"{server} is not installed: {servers.INSTALL[server]}")
                urls[server] = stack.enter_context(servers.running(server, tmp_path_factory.mktemp(server)))
            return urls[server]

        for name in ("TOKEN", "UPDATE_URL", "GRAPH_URL"):
            patch.delenv(f"METALEAD_KG_STORE_{name}", raising=False)
        for name, value in servers.LOGIN.items():
            patch.setenv(name, value)
        yield url_of


@pytest.fixture(scope="session")
def new_store(request, server_url, tmp_path_factory):
    """Gives the location of a store that doesn't exist yet, on the backend that --backend names."""
    backend = request.config.getoption("backend")
    if backend == "embedded":
        return lambda: tmp_path_factory.mktemp("store") / "store"
    url = server_url(backend)
    return lambda: f"{url}#{secrets.token_hex(4)}"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real data, which the project doesn't ship."""
    folder = Path(os.environ.get("METALEAD_KG_CORPUS", ROOT.parent / "shared" / "data")).resolve()
    if not (folder / "metalead" / "gold.json").exists():
        pytest.skip("the real data is absent: set METALEAD_KG_CORPUS to its folder")
    return folder


@pytest.fixture(scope="session")
def gold_store(corpus, new_store):
    """The location of a store that holds the METALEAD gold. Tests share it, so they only read it."""
    path = new_store()
    KnowledgeGraph(path).ingest(corpus / "metalead" / "gold.json")
    return path


@pytest.fixture(scope="session")
def gold(gold_store):
    return KnowledgeGraph(gold_store)


@pytest.fixture(scope="session")
def example_store(new_store):
    """As `gold_store`, for the example that the project ships, under the name "example"."""
    path = new_store()
    KnowledgeGraph(path).ingest(EXAMPLE, name="example")
    return path


@pytest.fixture(scope="session")
def example(example_store):
    return KnowledgeGraph(example_store)


@pytest.fixture
def store(new_store):
    """Where this test's own store goes; `kg` and `cli` both use it."""
    return new_store()


@pytest.fixture
def kg(store):
    return KnowledgeGraph(store)


@pytest.fixture
def cli(store):
    """Runs a command in this process, and gives Click's result: exit_code, stdout, stderr."""

    def run(*arguments, store=store, input=None):
        words = ["--store", str(store), *map(str, arguments)]
        return CliRunner().invoke(root.cli, words, input=input, catch_exceptions=False)

    return run


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or anything else as JSON into a file, and gives its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file
