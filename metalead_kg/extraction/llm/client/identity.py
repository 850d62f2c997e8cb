"""Which model is behind a name now, so that the cache serves no other model's replies."""

import threading
from contextlib import suppress
from functools import cached_property
from typing import Any

from metalead_kg.errors import ModelError
from metalead_kg.extraction.llm.client.messages import Refusal, Reply, reply_from
from metalead_kg.extraction.llm.client.server import Server

# What a server's list of models says of the weights: vLLM's `root`, llama.cpp's `meta`, Ollama's `created`.
_TELLING = ("id", "root", "meta", "created")


class ServedModel:
    """The server is asked at most once a run, and where it can't say, the replies are trusted."""

    def __init__(self, server: Server, name: str) -> None:
        self._server, self._name = server, name
        self._lock = threading.Lock()

    def listed(self) -> dict[str, Any] | None:
        with self._lock:
            return self._entry

    def wrote(self, reply: Reply) -> bool:
        then, now = reply.listed, self.listed()
        # Servers other than Ollama may give the time of the request as `created`.
        fields = _TELLING if reply.is_ollamas else _TELLING[:-1]
        if then and now and any(then.get(field) != now.get(field) for field in fields):
            return False
        with self._lock:
            return not reply.model or reply.is_ollamas or self._version in (None, reply.model)

    @cached_property
    def _entry(self) -> dict[str, Any] | None:
        models = self._server.models()
        named = [each for each in models if each.get("id") in (self._name, f"{self._name}:latest")]
        if len(found := named or models) != 1:
            return None
        return {field: found[0][field] for field in _TELLING if field in found[0]}

    @cached_property
    def _version(self) -> str | None:
        """Only a reply names what is behind one of OpenAI's aliases or Azure's deployments."""
        question = {"model": self._name, "messages": [{"role": "user", "content": "Say OK."}]}
        with suppress(ModelError, TimeoutError, ConnectionError):
            for limit in ("max_tokens", "max_completion_tokens"):
                if not isinstance(answer := self._server.send({**question, limit: 16}), Refusal):
                    return reply_from(answer, {}).model
        return None
