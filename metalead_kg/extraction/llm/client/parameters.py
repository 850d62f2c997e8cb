"""The body of a request, without the parameters that the server has refused."""

import re
from enum import IntFlag
from typing import Any

from metalead_kg.extraction.llm.client.messages import End, Refusal, Request
from metalead_kg.extraction.llm.client.options import Model


class Refused(IntFlag):
    """What a server doesn't take. The values are written into batch files, so they never change."""

    NOTHING = 0
    TEMPERATURE = 1
    REASONING_EFFORT = 2
    MAX_COMPLETION_TOKENS = 4
    JSON_SCHEMA = 8
    RESPONSE_FORMAT = 16
    MAX_TOKENS = 32


NOTICES = {
    Refused.TEMPERATURE: "The server refuses `temperature`, so it is left out.",
    Refused.REASONING_EFFORT: "The server refuses `reasoning_effort`, so it is left out.",
    Refused.MAX_COMPLETION_TOKENS: "The server refuses `max_completion_tokens`, so `max_tokens` is sent.",
    Refused.MAX_TOKENS: "The server refuses `max_tokens`, so `max_completion_tokens` is sent.",
    Refused.JSON_SCHEMA: "The server refuses a JSON schema in `response_format`, so JSON mode is used.",
    Refused.RESPONSE_FORMAT: "The server refuses `response_format`, so only the prompt asks for JSON.",
}


def settings_of(model: Model, refused: Refused) -> dict[str, Any]:
    takes_older = Refused.MAX_COMPLETION_TOKENS in refused and Refused.MAX_TOKENS not in refused
    limit = "max_tokens" if takes_older else "max_completion_tokens"
    output = "json_object" if Refused.JSON_SCHEMA in refused else "json_schema"
    settings = {
        "temperature": None if Refused.TEMPERATURE in refused else model.temperature,
        "reasoning_effort": None if Refused.REASONING_EFFORT in refused else model.reasoning_effort,
        limit: model.max_tokens,
        "response_format": None if Refused.RESPONSE_FORMAT in refused else output,
    }
    return {name: value for name, value in settings.items() if value is not None}


def body_of(request: Request, model: Model, refused: Refused) -> dict[str, Any]:
    """There is no system message, as some models have no such role."""
    body = {"model": model.name, "messages": [{"role": "user", "content": request.prompt}]}
    settings = settings_of(model, refused)
    if output := settings.get("response_format"):
        schema = {"json_schema": {"name": "reply", "strict": True, "schema": request.schema}}
        settings["response_format"] = {"type": output, **(schema if output == "json_schema" else {})}
    return body | settings


def refused_in(refusal: Refusal, sent: dict[str, Any]) -> Refused:
    """Which of the settings that were sent the error is about, if any."""
    if refusal.status not in (400, 422, 501, None) or refusal.as_reply().end is not End.FAILED:
        return Refused.NOTHING
    said = f"{refusal.parameter} {refusal.message}".casefold()
    blamed = refusal.parameter.casefold() or said
    if "response_format" in sent and re.search(r"response.format|json.(schema|object|mode)", blamed):
        has_json_mode = sent["response_format"] == "json_schema" and re.search("json_(schema|object)", said)
        return Refused.JSON_SCHEMA if has_json_mode else Refused.RESPONSE_FORMAT
    for name in ("temperature", "reasoning_effort", "max_completion_tokens", "max_tokens"):
        if name in sent and name in blamed:
            return Refused[name.upper()]
    return Refused.NOTHING
