import json
from functools import partial
from types import SimpleNamespace

import httpx2
import pytest

from metalead_kg import KnowledgeGraph
from tests.web.support import ROWS, QuietFiles, hosting, path_of, serving


@pytest.fixture(scope="session")
def toy(new_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.json"
    path.write_text(json.dumps(ROWS))
    graph = KnowledgeGraph(new_store())
    graph.ingest(path, licence="CC BY 4.0", credit="The toy makers")
    return graph


@pytest.fixture(scope="session")
def board(toy):
    """The path of the board that is trained and tested on ToyNER."""
    return path_of(toy.leaderboards(train="ToyNER")[0]["board"])


@pytest.fixture(scope="session")
def live(toy):
    with serving(toy.web_app()) as url:
        yield url


@pytest.fixture(scope="session")
def client(live):
    with httpx2.Client(base_url=live, timeout=60, trust_env=False) as session:
        yield session


@pytest.fixture(scope="session")
def static(toy, tmp_path_factory):
    """The static site, below a path of a plain web host."""
    root = tmp_path_factory.mktemp("host")
    with hosting(partial(QuietFiles, directory=root)) as host:
        files = toy.publish_site(root / "kg", base_iri=f"{host}kg")
        yield SimpleNamespace(url=f"{host}kg/", folder=root / "kg", files=files)
