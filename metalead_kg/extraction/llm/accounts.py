"""What a run records of its requests, and why a paper failed."""

from collections.abc import Sequence
from typing import Any

from metalead_kg.extraction.llm.client.messages import End
from metalead_kg.extraction.llm.client.options import WAITING, Model
from metalead_kg.extraction.llm.client.session import Exchange
from metalead_kg.extraction.llm.prompts import Prompt


def provenance(model: Model, prompt: Prompt, exchanges: Sequence[Exchange[Any]]) -> dict[str, Any]:
    """The same whether a reply is fresh or from the cache, so that a repeated run is the same file."""
    replies = [exchange.reply for exchange in exchanges if exchange.reply.end is not End.WAITING]
    versions = sorted({reply.model for reply in replies if reply.model})
    answered = [reply for reply in replies if reply.model or reply.settings]
    settings: list[dict[str, Any]] = []
    for reply in answered:
        if dict(reply.settings) not in settings:
            settings.append(dict(reply.settings))
    return {
        "model": model.name,
        **({"model_version": ", ".join(versions)} if versions else {}),
        **({"settings": settings[0] if len(settings) == 1 else settings} if settings else {}),
        "prompt_version": prompt.version,
        "requests": len(replies),
        "input_tokens": _total([reply.input_tokens for reply in answered]),
        "output_tokens": _total([reply.output_tokens for reply in answered]),
    }


def failure_of(exchanges: Sequence[Exchange[Any]]) -> str | None:
    """One part without a whole reply fails them all."""
    replies = [each.reply for each in exchanges if each.reply.end is not End.WHOLE and not each.was_split]
    if not replies:
        return None
    reply = next((reply for reply in replies if reply.end is not End.WAITING), replies[0])
    if reply.end is End.CUT_OFF:
        return (
            "the reply was cut off, even for a small part. Raise --max-tokens, or the server's context size."
        )
    if reply.end is End.TOO_LONG:
        return f"even a small part is too long for the model; {reply.text}. Use a larger context."
    return WAITING if reply.end is End.WAITING else f"{reply.text}."


def _total(counts: list[int | None]) -> int | None:
    """Unknown where the server didn't count."""
    return None if None in counts else sum(count or 0 for count in counts)
