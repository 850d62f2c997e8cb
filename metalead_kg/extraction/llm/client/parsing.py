"""Finding the JSON in a reply, whatever the model wrote around it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from metalead_kg.model.text import shorten, tidy

_THINKING_ENDS = re.compile(r"</think(?:ing)?>|</thought>|\[/THINK\]", re.IGNORECASE)
_THINKING_STARTS = re.compile(r"\s*(?:<think(?:ing)?>|<thought>|\[THINK\])", re.IGNORECASE)
# An empty list counts only on a line of its own: in a sentence it may be anything.
_JSON_STARTS = re.compile(r'\{\s*"|\[\s*\{|(?:^|(?<=```)|(?<=```json))[ \t]*\[\s*\](?=[ \t`\r]*$)', re.M)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Unreadable(Exception):
    """A reply is not what was asked for. The message says how."""


class Unfinished(Unreadable):
    """A reply stops halfway, though the server didn't say so."""


def json_values(reply: str) -> list[Any]:
    """The outermost JSON values of a reply, with numbers as written. Never a piece of a broken one."""
    text = _THINKING_ENDS.split(reply)[-1]
    if _THINKING_STARTS.match(text):
        raise Unfinished("the reply ends while the model is still thinking")
    if values := list(_values(text)):
        return values
    raise Unreadable(f"the reply holds no JSON: '{shorten(_printable(text), 80)}'")


def the_answer(values: list[Any], fits: Callable[[Any], bool], what: str) -> Any:
    answers = [value for value in values if fits(value)]
    if not answers:
        raise Unreadable(f"the reply's JSON holds no {what}")
    if any(answer != answers[0] for answer in answers):
        raise Unreadable("the reply holds several answers that differ")
    return answers[0]


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, strict=False, object_pairs_hook=_object
    )
    position = 0
    while start := _JSON_STARTS.search(text, position):
        position = start.end() - len(start[0].lstrip())
        try:
            value, position = decoder.raw_decode(text, position)
        except RecursionError:
            raise Unreadable("the reply's JSON is nested too deeply") from None
        except json.JSONDecodeError as error:
            signs = _STRING.sub("", text[position:])
            if signs.count("{") + signs.count("[") > signs.count("}") + signs.count("]"):
                raise Unfinished("the reply stops in the middle of its JSON") from None
            near = shorten(_printable(text[max(error.pos - 20, 0) :]), 50)
            raise Unreadable(f"the reply's JSON is malformed near '{near}'") from None
        yield value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A list that is given twice under one key is joined, where `json` would drop the first."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if isinstance(value, list) and isinstance(members.get(key), list):
            value = members[key] + value
        members[_printable(key)] = _printable(value) if isinstance(value, str) else value
    return members


def _printable(text: str) -> str:
    return tidy(_SURROGATE.sub("\ufffd", text))
