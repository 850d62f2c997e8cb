"""The look that plots share, and their saving."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from metalead_kg.errors import UsageError
from metalead_kg.show.files import PLOT, replacing

# Colours that stay apart for colour-blind readers, each with a marker of its own.
TYPE_STYLES: dict[str | None, tuple[str, str]] = {
    "baseline": ("#8c8c8c", "o"),
    "variation": ("#e69f00", "^"),
    None: ("#009e73", "s"),
    "proposed": ("#0072b2", "D"),
}
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "metalead-kg",
}


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches, saved when the block ends."""
    kind = path.suffix.lower().lstrip(".")
    if kind not in _METADATA:
        raise UsageError(f"Can't draw {path}: a plot's file ends in .png, .svg or .pdf.")
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), dpi=150, layout="constrained")
        yield figure
        with replacing(path, PLOT) as stream:
            figure.savefig(stream, format=kind, metadata=_METADATA[kind])
