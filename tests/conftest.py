import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from metalead_kg import KnowledgeGraph
from metalead_kg.cli import root
from tests.support import EXAMPLE, ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real data, which the project doesn't ship."""
    folder = Path(os.environ.get("METALEAD_KG_CORPUS", ROOT.parent / "shared" / "data")).resolve()
    if not (folder / "metalead" / "gold.json").exists():
        pytest.skip("the real data is absent: set METALEAD_KG_CORPUS to its folder")
    return folder


@pytest.fixture(scope="session")
def gold_store(corpus, tmp_path_factory):
    """The path of a store that holds the METALEAD gold. Tests share it, so they only read it."""
    path = tmp_path_factory.mktemp("gold") / "store"
    KnowledgeGraph(path).ingest(corpus / "metalead" / "gold.json")
    return path


@pytest.fixture(scope="session")
def gold(gold_store):
    return KnowledgeGraph(gold_store)


@pytest.fixture(scope="session")
def example_store(tmp_path_factory):
    """As `gold_store`, for the example that the project ships, under the name "example"."""
    path = tmp_path_factory.mktemp("example") / "store"
    KnowledgeGraph(path).ingest(EXAMPLE, name="example")
    return path


@pytest.fixture(scope="session")
def example(example_store):
    return KnowledgeGraph(example_store)


@pytest.fixture
def store(tmp_path):
    """Where this test's own store goes; `kg` and `cli` both use it."""
    return tmp_path / "store"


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
