"""Reads a run of HELM: the stats.json and the run_spec.json of its folder, whichever of them is named."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.text import plain
from metalead_kg.names.headings import with_split
from metalead_kg.read.harness.naming import benchmark_of, metric_of, number_in, scale_of, with_part
from metalead_kg.read.harness.runs import RunValue, run_items
from metalead_kg.read.json_stream import objects_in
from metalead_kg.read.loose import object_in, text_of
from metalead_kg.read.model import Item, Reading, ReadOptions

ORDER = 32
READS_ITS_FOLDER = True
_STATS = re.compile(r'\[\s*\{[^{}]*"name"\s*:\s*\{.{0,2000}?"sum_squared"', re.DOTALL)
_SPEC = re.compile(r'"(?:adapter|scenario)_spec"\s*:\s*\{')
_BOOKKEEPING = re.compile(
    r"(?:max_|estimated_)?num_|finish_reason_|inference_|training_|.*_annotator_success$"
    r"|(?:batch_size|prompt_truncated|max_prob|logprob(?:_per_byte)?|predicted_index|platt_coef|platt_intercept)$"
)
_OF_A_TEXT = ("perplexity", "bits_per_byte")  # in other runs they are of the model's own short answer
# The first of these that a run has is its share of right answers.
_RIGHT_ANSWERS = (
    *("chain_of_thought_correctness", "final_number_exact_match", "exact_match_indicator"),
    *("math_equiv_chain_of_thought", "math_equiv", "omni_math_accuracy", "bbq_accuracy", "quasi_exact_match"),
)
_NO_PART = re.compile(r"all|default|None|False|")


def matches(path: Path, head: str) -> bool:
    return bool(_STATS.match(head) or _is_spec(head))


def read(path: Path, options: ReadOptions) -> Iterator[Reading]:
    yield Reading("HELM", _items(path, options))


def _is_spec(head: str) -> bool:
    return head.startswith("{") and bool(_SPEC.search(head)) and '"request_states"' not in head


def _items(path: Path, options: ReadOptions) -> Iterator[Item]:
    found = list(objects_in(path, options.encoding))
    if found and "adapter_spec" in found[0]:
        spec, stats = found[0], _beside(path, "stats.json", options)
    else:
        spec, stats = next(iter(_beside(path, "run_spec.json", options)), {}), found
    yield from run_items(text_of(object_in(spec, "adapter_spec").get("model")), _values(spec, stats), options)


def _beside(path: Path, name: str, options: ReadOptions) -> list[dict[str, Any]]:
    if not path.with_name(name).is_file():
        raise InputError(
            f"it is part of a HELM run, and its {name} is not beside it. Ingest the run's folder."
        )
    try:
        return list(objects_in(path.with_name(name), options.encoding))
    except InputError as error:
        raise InputError(f"in the {name} beside it, {error}") from None


def _values(spec: Mapping[str, Any], stats: list[dict[str, Any]]) -> Iterator[RunValue]:
    method = text_of(object_in(spec, "adapter_spec").get("method"))
    benchmark, conditions = _benchmark(spec)
    conditions |= _conditions(object_in(spec, "adapter_spec"), stats)
    named = [(object_in(stat, "name"), stat) for stat in stats]
    keys = {text_of(name.get("name")) for name, _ in named}
    splits = {text_of(name.get("split")) for name, stat in named if "mean" in stat}
    candidates = (*_RIGHT_ANSWERS[:-1], "exact_match") if "multiple_choice" in method else _RIGHT_ANSWERS
    main = next((key for key in candidates if key in keys), "exact_match")
    for name, stat in named:
        key, split, part = (text_of(name.get(field)) for field in ("name", "split", "sub_split"))
        perturbation = _perturbation(object_in(name, "perturbation"))
        place, value = ", ".join(filter(None, (key, split, part, perturbation))), stat.get("mean")
        if _BOOKKEEPING.match(key) or (key in _OF_A_TEXT and method != "language_modeling"):
            yield RunValue(place, value, "it describes the run, and is no score")
            continue
        # Where only the validation split has public answers, papers report it under the bare name.
        test = with_split(with_part(benchmark, part), split if "test" in splits else None)
        metric = metric_of(
            "exact_match" if key == main else re.sub("^exact_match$", "verbatim match", key), test
        )
        fields = {
            "Test-Dataset": test,
            "Metric": metric,
            "Conditions": conditions | {"perturbation": perturbation},
            "Scale": scale_of(metric, value),
            "Uncertainty": stat.get("stddev") if (number_in(stat.get("count")) or 0) > 1 else None,
            "Evidence": {"row": text_of(spec.get("name")), "column": place},
        }
        yield RunValue(place, value, fields)


def _benchmark(spec: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A scenario's arguments choose its data, as in mmlu:subject=anatomy or commonsense:dataset=hellaswag."""
    scenario, _, listed = text_of(spec.get("name")).partition(":")
    written = dict(pair.partition("=")[::2] for pair in listed.split(","))
    arguments = {key: str(value) for key, value in object_in(spec, "scenario_spec", "args").items()}
    benchmark, said = benchmark_of(arguments.pop("dataset", written.get("dataset", scenario)))
    conditions = dict(said)
    if (written | arguments).get("use_chain_of_thought", "").casefold() == "true":
        conditions["prompting"] = "chain of thought"
    parts = (
        f"{key} {value}" if number_in(value) is not None else key if value == "True" else value
        for key, value in arguments.items()
        if not _NO_PART.fullmatch(value) and not key.startswith("use_")
    )
    return benchmark and with_part(benchmark, ", ".join(parts)), conditions


def _conditions(adapter: Mapping[str, Any], stats: list[dict[str, Any]]) -> dict[str, Any]:
    names = ((object_in(stat, "name"), number_in(stat.get("mean"))) for stat in stats)
    sizes = [
        size or 0
        for name, size in names
        if name.get("name") == "num_instances" and not name.keys() & {"perturbation", "sub_split"}
    ]
    most = number_in(adapter.get("max_eval_instances"))
    method = text_of(adapter.get("method"))
    return {
        "shots": None if method == "language_modeling" else text_of(adapter.get("max_train_instances")),
        "limit": plain(most) if most and (not sizes or sum(sizes) >= most) else None,
        "scoring": method.removeprefix("multiple_choice_") if "_separate_" in method else None,
    }


def _perturbation(given: Mapping[str, Any]) -> str:
    details = (
        f"{key} {value}" for key, value in given.items() if key not in ("name", "robustness", "fairness")
    )
    return ", ".join([text_of(given.get("name")), *sorted(details)]).replace("computed_on ", "")
