"""A request to a model, and what can come of it, whether by a server or by a batch file."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.model.text import shorten, tidy

_FILTERED = re.compile(r"content[_ ]?(filter|policy|management)|ResponsibleAIPolicy|invalid_prompt", re.I)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) is too long|maximum model length"
    r"|input token count.*exceeds|request too large",
    re.I,
)
# Tokenizers count 1.0 to 1.2 times our estimate of a paper's prompt, and a server that cuts keeps about half.
_LEAST_SHARE_COUNTED = 0.75
_REASONING_TO_ANSWER = 8
_REASONED_AWAY = (
    "the model's reasoning used up the reply's limit. Raise --max-tokens or the server's context size, "
    "or lower --reasoning-effort"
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
    is_ollamas: bool = False
    listed: Mapping[str, Any] | None = None
    """The model's entry in the server's list at the time."""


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
    if end is End.CUT_OFF and _went_on_reasoning(completion):
        end, text = End.FAILED, _REASONED_AWAY
    is_ollamas = _at(completion, "system_fingerprint") == "fp_ollama"
    return Reply(end, text, model if isinstance(model, str) else None, asked, written, settings, is_ollamas)


def of_whole_prompt(reply: Reply, prompt: str) -> Reply:
    """The reply, unless the server's count shows that it read only part of the prompt, as Ollama does."""
    if not (counted := reply.input_tokens) or reply.end is End.TOO_LONG:
        return reply
    # Other scripts are left out, as tokenizers differ too much on them.
    sent = estimate_tokens(prompt.encode("ascii", "ignore").decode())
    # Ollama cuts to its context or to half of it, give or take the few tokens that it keeps from the start.
    is_at_limit = reply.is_ollamas and counted > 1000 and (counted + 1) % 1024 <= 4
    if counted >= _LEAST_SHARE_COUNTED * sent and not is_at_limit:
        return reply
    cause = f"the server cut the request to {counted:,} tokens"
    return replace(reply, end=End.TOO_LONG, text=cause + " (see OLLAMA_CONTEXT_LENGTH)" * reply.is_ollamas)


def _went_on_reasoning(completion: Any) -> bool:
    """Then a smaller question would be cut off too. Gemini counts its reasoning only in the total."""
    message = _at(completion, "choices", 0, "message")
    content = _text_of(message)
    answer = estimate_tokens(re.sub(r"(?s)^.*</think>|<think>.*", "", content))
    total, asked, written = (
        count if isinstance(count := _at(completion, "usage", f"{key}_tokens"), int) else 0
        for key in ("total", "prompt", "completion")
    )
    shown = estimate_tokens(
        f"{_at(message, 'reasoning') or _at(message, 'reasoning_content') or ''}{content}"
    )
    return max(written, total - asked, shown) > _REASONING_TO_ANSWER * answer


def _text_of(message: Any) -> str:
    content = _at(message, "content")
    if isinstance(content, list):  # parts, of which some may be the model's thinking
        return "".join(str(_at(part, "text") or "") for part in content if _at(part, "type") == "text")
    return content if isinstance(content, str) else ""


def _content(choice: Any) -> tuple[End, str]:
    finish = str(_at(choice, "finish_reason") or "stop").casefold()
    content = _text_of(_at(choice, "message"))
    if finish in ("length", "model_length", "max_tokens"):
        return End.CUT_OFF, ""
    if _FILTERED.search(finish) or finish in ("safety", "recitation", "refusal"):
        return End.BLOCKED, "blocked by the server's content filter"
    if refusal := _at(choice, "message", "refusal"):
        return End.BLOCKED, f"blocked: the model refused ({shorten(tidy(str(refusal)), 100)})"
    if finish in ("error", "abort", "insufficient_system_resource"):
        return End.FAILED, f"the server gave up on the reply ({finish})"
    if not content.strip():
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
