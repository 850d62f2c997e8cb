"""Reads a file of corrections: a YAML (or JSON) list, each entry with its results, its change and its reason."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from metalead_kg.errors import InputError
from metalead_kg.model.text import plain, shorten, tidy
from metalead_kg.read.fields import MAX_NAME_LENGTH, RECORD_KEYS, experiment_type_from, squash
from metalead_kg.read.files import open_text
from metalead_kg.read.scores import parse_score

MAX_CHARACTERS = 16 * 2**20
_KEYS = ("id", "where", "count", "set", "exclude", "reason")
_FIELDS = ("task", "train", "test", "metric", "score", "experiment_type", "method")
_MAY_BE_UNKNOWN = ("train", "experiment_type", "method")
_UNKNOWN = ("unknown", "null", "~")
_NOT_YAML = re.compile(r"^(?:```\w*|//.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Correction:
    place: str
    reason: str
    ids: tuple[str, ...]  # the results, or else those that match `where`
    where: Mapping[str, Any]
    count: int  # how many results `where` must match in a source
    changes: Mapping[str, Any]  # fields of a record; none where the results are excluded

    @property
    def rule(self) -> dict[str, Any]:
        """As `Rules.corrections` keeps it."""
        return {"reason": self.reason, **({"set": dict(self.changes)} if self.changes else {"exclude": True})}


class _Loader(yaml.BaseLoader):
    """Every value stays text, so that 1809.08370 keeps its zero; and no key quietly replaces another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            problem = "a key is given twice (each correction starts with a dash)"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        return mapping


def read_corrections(path: Path) -> list[Correction]:
    try:
        with open_text(path) as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"it is longer than the limit of {MAX_CHARACTERS // 2**20} MiB.")
        text = _NOT_YAML.sub("", text).replace("\u00a0", " ")  # as it is pasted from a page or a chat
        is_json = text.lstrip()[:1] in ("[", "{")  # JSON may be indented with tabs, and YAML may not
        loader = _Loader(text.replace("\t", " ") if is_json else text)
        document = loader.get_single_node()
        nodes = document.value if isinstance(document, yaml.SequenceNode) else [document] if document else []
        entries = [(node.start_mark.line + 1, loader.construct_document(node)) for node in nodes]
        if not entries:
            raise InputError("it holds no correction.")
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: this is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path}: this is not a YAML or JSON list of corrections.") from None
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return [_correction(entry, f"{path}, line {line}") for line, entry in entries]


def corrections_from(entries: Iterable[Mapping[str, Any]]) -> list[Correction]:
    return [_correction(entry, f"Correction {number}") for number, entry in enumerate(entries, 1)]


def _correction(entry: object, place: str) -> Correction:
    try:
        keys = _mapping(entry, "a correction", {key: key for key in _KEYS})
        if ("id" in keys) == ("where" in keys):
            raise InputError("choose the results with either `id` or `where`")
        excluded = _text(keys.get("exclude", "false"), "exclude").lower()
        if excluded not in ("true", "yes", "false", "no") or (excluded in ("true", "yes")) == ("set" in keys):
            raise InputError("give either `set` or `exclude: true`")
        count = _text(keys.get("count", "1"), "count").removesuffix(".0")
        if not re.fullmatch(r"[1-9][0-9]{0,8}", count) or ("count" in keys and "id" in keys):
            raise InputError("`count` is the number of results that `where` matches, 1 or more")
        return Correction(
            place,
            _text(keys.get("reason"), "reason"),
            _ids(keys["id"]) if "id" in keys else (),
            _where(keys["where"]) if "where" in keys else {},
            int(count),
            _changes(keys["set"]) if "set" in keys else {},
        )
    except InputError as error:
        raise InputError(f"{place}: {error}.") from None


def _mapping(value: object, what: str, spellings: Mapping[str, str]) -> dict[str, Any]:
    known = ", ".join(dict.fromkeys(spellings.values()))
    if not isinstance(value, Mapping) or not value:
        raise InputError(f"{what} is written as `key: value` pairs, with keys among {known}")
    found = {}
    for written, item in value.items():
        key = spellings.get(squash(str(written)))
        if key is None or key in found:
            problem = f"gives {key} twice" if key else f"has no key '{shorten(str(written))}'. It has {known}"
            raise InputError(f"{what} {problem}")
        found[key] = item
    return found


def _fields(value: object, what: str, *more: str) -> dict[str, str | None]:
    """Fields go by any spelling that a file of results may use."""
    spellings = {key: key for key in more} | {
        key: field for key, field in RECORD_KEYS.items() if field in _FIELDS
    }
    fields: dict[str, str | None] = {}
    for field, item in _mapping(value, what, spellings).items():
        unknown = item is None or (isinstance(item, str) and item.strip().lower() in _UNKNOWN)
        if unknown and field not in _MAY_BE_UNKNOWN:
            raise InputError(f"the {field} can't be unknown")
        fields[field] = None if unknown else _text(item, field)
        if field == "experiment_type":
            fields[field] = experiment_type_from(fields[field])
    return fields


def _where(value: object) -> dict[str, str | Decimal | None]:
    fields = _fields(value, "`where`", "source", "paper")
    return {**fields, **({"score": parse_score(score).value} if (score := fields.get("score")) else {})}


def _changes(value: object) -> dict[str, str | None]:
    fields = _fields(value, "`set`")
    if printed := fields.get("score"):
        score = parse_score(printed)
        uncertainty = None if score.uncertainty is None else plain(score.uncertainty)
        fields |= {"score": plain(score.value), "printed": printed, "uncertainty": uncertainty}
    return fields


def _ids(value: object) -> tuple[str, ...]:
    """Ids as `audit` prints them, or the IRIs that end in them."""
    words = [
        word for item in (value if isinstance(value, list) else [value]) for word in _text(item, "id").split()
    ]
    if not words:
        raise InputError("the id is missing")
    return tuple(dict.fromkeys(word.rpartition("/")[2] for word in words))


def _text(value: object, what: str) -> str:
    if isinstance(value, Mapping | list | tuple):
        raise InputError(f"the {what} must be one value")
    # JSON escapes some characters as two halves, which YAML's reader leaves apart.
    text = (
        ""
        if value is None
        else tidy(str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    )
    if not text:
        raise InputError(f"the {what} is missing")
    if len(text) > MAX_NAME_LENGTH:
        raise InputError(f"the {what} is longer than {MAX_NAME_LENGTH:,} characters")
    return text
