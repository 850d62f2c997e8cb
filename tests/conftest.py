import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpus():
    """The folder of real data, which the project doesn't ship."""
    folder = Path(os.environ.get("METALEAD_KG_CORPUS", ROOT.parent / "shared" / "data")).resolve()
    if not (folder / "metalead" / "gold.json").exists():
        pytest.skip("the real data is absent: set METALEAD_KG_CORPUS to its folder")
    return folder
