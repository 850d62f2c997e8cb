"""Finds the folders that ship with the package (ontology, queries and data), and the user's cache."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
_IN_WHEEL = _PACKAGE / "_shipped"

ASSETS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "metalead-kg"
