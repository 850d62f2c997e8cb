"""A request to a model, and what can come of it, whether by a server or by a batch file."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from metalead_kg.model.text import shorten, tidy

_FILTERED = re.compile(r"content[_ ]?(filter|policy|management)|ResponsibleAIPolicy|invalid_prompt", re.I)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) is too long|maximum model length"
    r"|input token count.*exceeds|request too large",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Request:
    label: str
    """Whom it is about, for a person who reads a batch file."""
    prompt: str
    schema: Mapping[str, Any]
    expected_tokens: int
    """Roughly how long the reply will be."""


class End(StrEnum):
    """How a request ended."""

    WHOLE = "whole"
    CUT_OFF = "cut off"
    TOO_LONG = "too long"
    BLOCKED = "blocked"
    FAILED = "failed"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class Reply:
    end: End
    text: str = ""
    """What the model wrote; where it wrote nothing, the cause."""
    model: str | None = None
    """As the server names it."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that were really sent."""


@dataclass(frozen=True, slots=True)
class Refusal:
    """An error that a server answered with."""

    status: int | None
    message: str
    code: str = ""
    parameter: str = ""

    @classmethod
    def from_body(cls, status: int | None, body: Any) -> "Refusal":
        """Servers wrap an error in `error`, in a list or in nothing, and some give only a string."""
        for _ in range(3):
            body = body[0] if isinstance(body, list) and body else body
            body = (body.get("error") or body) if isinstance(body, Mapping) else body
        if not isinstance(body, Mapping):
            return cls(status, str(body or "no reason was given"))
        message = body.get("message") or body.get("detail") or body
        code = " ".join(str(body[key]) for key in ("code", "type") if body.get(key))
        text = message if isinstance(message, str) else json.dumps(message, default=str)
        return cls(status, text, code, str(body.get("param") or ""))

    def __str__(self) -> str:
        status = f"status {self.status}" if self.status else "an error"
        return f"the server answered with {status}: {shorten(tidy(self.message), 240).rstrip('.')}"

    def as_reply(self) -> Reply:
        said = f"{self.code} {self.message}"
        if _FILTERED.search(said):
            return Reply(End.BLOCKED, "blocked by the server's content filter")
        return Reply(End.TOO_LONG if self.status == 413 or _TOO_LONG.search(said) else End.FAILED, str(self))


def reply_from(completion: Any, settings: Mapping[str, Any]) -> Reply:
    """Reads a chat completion, trusting nothing of its shape."""
    choice = _at(completion, "choices", 0)
    if not isinstance(_at(choice, "message"), Mapping) and not _at(choice, "finish_reason"):
        if error := _at(completion, "error"):
            return Refusal.from_body(None, error).as_reply()
        return Reply(End.FAILED, "the server's answer is not a chat completion. Check the base URL")
    end, text = _content(choice)
    model = _at(completion, "model")
    counts = (_at(completion, "usage", key) for key in ("prompt_tokens", "completion_tokens"))
    asked, written = (count if isinstance(count, int) else None for count in counts)
    return Reply(end, text, model if isinstance(model, str) else None, asked, written, settings)


def _content(choice: Any) -> tuple[End, str]:
    finish = str(_at(choice, "finish_reason") or "stop").casefold()
    content = _at(choice, "message", "content")
    if isinstance(content, list):  # parts, of which some may be the model's thinking
        content = "".join(str(_at(part, "text") or "") for part in content if _at(part, "type") == "text")
    if finish in ("length", "model_length", "max_tokens"):
        return End.CUT_OFF, ""
    if _FILTERED.search(finish) or finish in ("safety", "recitation", "refusal"):
        return End.BLOCKED, "blocked by the server's content filter"
    if refusal := _at(choice, "message", "refusal"):
        return End.BLOCKED, f"blocked: the model refused ({shorten(tidy(str(refusal)), 100)})"
    if finish in ("error", "abort", "insufficient_system_resource"):
        return End.FAILED, f"the server gave up on the reply ({finish})"
    if not isinstance(content, str) or not content.strip():
        return End.FAILED, "the model's reply is empty"
    return End.WHOLE, content


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def object_schema(**properties: Any) -> dict[str, Any]:
    """An object as strict structured output wants it: every property required, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
