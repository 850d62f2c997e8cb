"""A tool's id of a task or a metric, as papers name the same thing."""

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from metalead_kg.assets import ASSETS
from metalead_kg.errors import InputError
from metalead_kg.model.records import Scale
from metalead_kg.names.conditions import take_conditions
from metalead_kg.names.folding import listed_metric
from metalead_kg.names.headings import is_listed_dataset, only_metric
from metalead_kg.read.scores import parse_score

_LONGEST_ID = 200
_SHARE = re.compile(r"(?<![a-z])(?:acc|accuracy|match|f1|pass|correctness|mc[12])(?![a-z])", re.IGNORECASE)


@cache
def known_ids() -> dict[str, dict[str, Any]]:
    return tomllib.loads((ASSETS / "data" / "harness.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def benchmark_of(task: str) -> tuple[str, Mapping[str, str]]:
    """("GSM8K", {"prompting": "chain of thought"}) for gsm8k_cot. No part of an id is dropped unread."""
    if len(task) > _LONGEST_ID:
        return task, {}
    if is_listed_dataset(
        task
    ):  # a tool's id comes first: minerva_math is MATH, not the benchmark Minerva Math
        return (task.islower() and _listed(_id(task))) or task, {}
    name, conditions = take_conditions(task)
    rest = _id(name)
    for word, meaning in known_ids()["words"].items():
        rest, count = re.subn(rf"_{word}(?=_|$)", "", rest)
        for key, value in meaning.items() if count else ():
            conditions[key] = f"{conditions[key]}, {value}" if conditions.get(key, value) != value else value
    listed = _listed(rest)
    return (listed, conditions) if listed else (task, {})


def _id(task: str) -> str:
    return re.sub(r"[\s:-]+", "_", task.casefold())


def _listed(task: str) -> str:
    suites = known_ids()["suites"]
    if name := known_ids()["benchmarks"].get(task) or suites.get(task):
        return str(name)
    if is_listed_dataset(task):
        return task
    prefix = max((prefix for prefix in suites if task.startswith(f"{prefix}_")), key=len, default="")
    return with_part(suites[prefix], task.removeprefix(prefix)) if prefix else ""


def with_part(benchmark: str, part: str) -> str:
    """Every part is named, English too: in a tool's file it stands beside the whole and the other parts."""
    part = " ".join(part.replace("_", " ").split())
    if not part:
        return benchmark
    return f"{benchmark[:-1]}, {part})" if benchmark.endswith(")") else f"{benchmark} ({part})"


def metric_of(key: str, benchmark: str, higher_is_better: object = None) -> str:
    """A share of right answers has the name that the benchmark's papers give it."""
    name = str(known_ids()["metrics"].get(key, key))
    term = listed_metric(name)
    if term and term in (listed_metric("Accuracy"), listed_metric("Exact Match")):
        usual = only_metric(benchmark) or ""
        if usual.casefold() in ("accuracy", "pass@1"):
            name = usual
    # Tools say "higher" by default, even of TER, so only "lower" counts against the vocabulary.
    if higher_is_better is False and not (term and term.direction == "lower"):
        return f"{name} ↓"
    return f"{name} ↑" if higher_is_better is True and not term else name


def scale_of(metric: str, value: Any) -> Scale | None:
    """Tools write shares as fractions; a value over 1 is from one of the few tasks that multiply by 100."""
    term = listed_metric(metric)
    number = number_in(value)
    if number is None or not (term.percentage if term else _SHARE.search(metric)):
        return None
    return "fraction" if abs(number) <= 1 else "percent"


def number_in(value: Any) -> Decimal | None:
    try:
        return parse_score(value).value if isinstance(value, str) else None
    except InputError:
        return None
