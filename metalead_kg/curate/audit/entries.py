"""What settles a finding, ready to copy: an entry for a file of corrections, or a command."""

import shlex
import textwrap
from collections import defaultdict
from collections.abc import Iterable

from metalead_kg.model.things import Kind
from metalead_kg.namespaces import BASE
from metalead_kg.query.view import View

PROGRAM = "metalead-kg"
EXCLUDE = "exclude: true"


def correction(ids: Iterable[str], change: str, reason: str) -> str:
    listed = textwrap.fill(", ".join(sorted(ids)), 100, initial_indent="- id: [", subsequent_indent=" " * 7)
    return f"{listed}]\n  {change}\n  reason: {reason}"


def names_command(*words: str) -> str:
    # After "--", a name such as "-log p" is not taken for an option.
    guard = ["--"] if any(word.startswith("-") for word in words) else []
    return shlex.join([PROGRAM, "names", words[0], *guard, *words[1:]])


def results_naming(view: View, kind: Kind, labels: Iterable[str]) -> dict[str, list[str]]:
    """The ids of the results that have each task, metric or dataset family."""
    path = "family" if kind == "dataset" else kind
    things = {f"{BASE}{path}/{view.names.thing(kind, label).id}": label for label in labels}
    ids = defaultdict(list)
    for row in view.select("results-naming", thing=things):
        ids[things[row["thing"]]].append(row["id"])
    return ids
