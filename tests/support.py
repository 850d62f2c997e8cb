"""What tests share besides fixtures."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "data" / "example" / "results.json"
COMMAND = [sys.executable, "-m", "metalead_kg"]  # run it with cwd=ROOT


def row(score, paper="2001.00001", type="proposed", **fields):
    """A record of a flat list. A field given as None is left out."""
    defaults = {"task": "NER", "train": "ToyNER", "test": "ToyNER", "metric": "F1"}
    record = {"paper": paper, **defaults, "score": score, "type": type, **fields}
    return {key: value for key, value in record.items() if value is not None}


def columns(table, *names):
    """Each row's values in these columns, with decimals as floats; for one column, a plain list."""
    rows = [tuple(float(r[n]) if type(r[n]).__name__ == "Decimal" else r[n] for n in names) for r in table]
    return [values[0] for values in rows] if len(names) == 1 else rows
