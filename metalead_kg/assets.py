"""Finds the folders that ship with the package: ontology, queries and data."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_IN_WHEEL = _PACKAGE / "_shipped"

ASSETS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent
