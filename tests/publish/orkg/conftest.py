from contextlib import closing

import pytest

from metalead_kg.publish.orkg import session
from tests.publish.orkg.stand_in import PASSWORD, USER, StandIn


@pytest.fixture
def orkg(monkeypatch):
    """An empty ORKG, with its login in the environment."""
    with closing(StandIn()) as server:
        monkeypatch.setattr(session, "PAUSES", (0, 0, 0))
        monkeypatch.delenv("METALEAD_KG_ORKG_TOKEN", raising=False)
        monkeypatch.setenv("METALEAD_KG_ORKG_USER", USER)
        monkeypatch.setenv("METALEAD_KG_ORKG_PASSWORD", PASSWORD)
        monkeypatch.setenv("METALEAD_KG_ORKG_TOKEN_URL", f"{server.url}/token")
        yield server
