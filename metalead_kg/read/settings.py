"""Reads what a record says of its conditions and its scale, in the ways that files write them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.records import Scale
from metalead_kg.model.text import shorten, tidy
from metalead_kg.names.conditions import condition_name, fold_conditions, only_conditions

MAX_CONDITIONS = 20
MAX_CONDITION_LENGTH = 200
_SCALES: dict[str, Scale] = {
    **dict.fromkeys(("fraction", "proportion", "0-1"), "fraction"),
    **dict.fromkeys(("percent", "percentage", "per cent", "%", "0-100"), "percent"),
}
_SAYS_HOW = re.compile(r"(?:eval(?:uation)?[ _-]?)?(?:setting|setup|protocol)|scale", re.IGNORECASE)


def scale_from(value: Any) -> Scale | None:
    """None for any other scale, such as an image's ×4 or a model's 7B."""
    return _SCALES.get(tidy(value).casefold().replace("–", "-")) if isinstance(value, str) else None


def conditions_from(stated: Any, other: dict[str, Any], defaults: Mapping[str, str]) -> dict[str, str]:
    """Those under `Conditions`, and those under keys of their own, which are taken out of `other`."""
    found = _stated(stated)
    for key in list(other):
        if isinstance(other[key], Mapping | list) or not _holds_a_condition(key, other[key]):
            continue
        given = _texts({key: other.pop(key)})
        before = dict(fold_conditions(found))
        for name, value in fold_conditions(given):
            if before.get(name, value) != value:
                raise InputError(f"it gives two different values for {shorten(name)}")
        found |= given
    for key, value in defaults.items():
        if (condition := condition_name(key)) and condition not in dict(fold_conditions(found)):
            found[key] = value
    if len(found) > MAX_CONDITIONS:
        raise InputError(f"it has more than {MAX_CONDITIONS} conditions")
    if any(len(text) > MAX_CONDITION_LENGTH for pair in found.items() for text in pair):
        raise InputError(f"one of its conditions is longer than {MAX_CONDITION_LENGTH} characters")
    return found


def _holds_a_condition(key: str, value: Any) -> bool:
    if _SAYS_HOW.fullmatch(key):
        is_factor = key.casefold() == "scale" and re.fullmatch(r"[2-8]|16", str(value))
        return bool(is_factor or only_conditions(tidy(str(value))))
    return condition_name(key) is not None


def _stated(value: Any) -> dict[str, str]:
    """An object, which a cell holds as text, or a list such as "5-shot, limit=100"."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, Mapping):
        return _texts(value)
    parts = re.split(r"[,;] ", value) if isinstance(value, str) else [] if value is None else value
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise InputError('its conditions are not an object, such as {"shots": 5}')
    found: dict[str, str] = {}
    for part in map(tidy, parts):
        key, equals, text = part.partition("=")
        for name, said in (only_conditions(part) or {key if equals else "setting": text or part}).items():
            found[name] = f"{found[name]}, {said}" if name in found else said
    return _texts(found)


def _texts(conditions: Mapping[str, Any]) -> dict[str, str]:
    texts = {}
    for key, value in conditions.items():
        if isinstance(value, Mapping | list) or not tidy(key):
            raise InputError(f"its condition '{shorten(tidy(key))}' is not one name with one value")
        text = json.dumps(value) if isinstance(value, bool) else "" if value is None else tidy(str(value))
        if fold_conditions({key: text}):
            texts[tidy(key)] = text
    return texts
