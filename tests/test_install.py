"""An installed copy does the main job from outside the checkout, with the files that it ships."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import EXAMPLE, ROOT

PIP = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-compile"]


def wheel(folder):
    """Built from the source archive, so that this is checked too."""
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_an_installed_copy_ranks_and_queries(origin, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "--target", site, origin(tmp_path)], check=True, capture_output=True)
    environment = {**os.environ, "PYTHONPATH": str(site), "METALEAD_KG_STORE": "store"}

    def output(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE
        ).stdout

    assets = output(sys.executable, "-c", "from metalead_kg.assets import ASSETS; print(ASSETS)")
    assert assets.decode().startswith(str(site))
    command = site / "bin" / "metalead-kg"
    output(command, "ingest", EXAMPLE)
    assert json.loads(output(command, "leaderboard", "conll 2003 f1", "-f", "json"))[0]["score"] == 94.3
    assert len(json.loads(output(command, "query", "cross-domain", "-f", "json"))) == 8
