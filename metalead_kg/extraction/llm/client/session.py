"""Getting questions answered: from the cache, from batch files or from a server."""

import json
import logging
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from metalead_kg.errors import InputError, ModelError
from metalead_kg.extraction.llm.client import batch_files
from metalead_kg.extraction.llm.client.cache import Cache
from metalead_kg.extraction.llm.client.endpoint import Endpoint
from metalead_kg.extraction.llm.client.identity import ServedModel
from metalead_kg.extraction.llm.client.messages import (
    End,
    Refusal,
    Reply,
    Request,
    of_whole_prompt,
    reply_from,
)
from metalead_kg.extraction.llm.client.options import Model, Usage
from metalead_kg.extraction.llm.client.parameters import NOTICES, Refused, body_of, refused_in, settings_of
from metalead_kg.extraction.llm.client.parsing import Unfinished, Unreadable
from metalead_kg.extraction.llm.client.server import Server
from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.model.text import counted, digest
from metalead_kg.show.files import JSON_LINES, check_output

_Value = TypeVar("_Value", covariant=True)
_T = TypeVar("_T")


class Question(Protocol[_Value]):
    def request(self) -> Request: ...

    def read(self, reply: str) -> _Value:
        """Raises `Unreadable`."""

    def split(self, end: End) -> Sequence[Self]:
        """Smaller questions that cover this one, after it ended so; none where that wouldn't help."""


class Exchange(NamedTuple, Generic[_T]):
    reply: Reply
    value: _T | None = None
    """What was read from a whole reply."""
    was_split: bool = False
    question: Any = None


class Session:
    """One run's use of a model. Leaving the `with` block writes the requests that still wait."""

    def __init__(self, model: Model, inputs: Sequence[Path] = ()) -> None:
        """`inputs` are the files that the run reads, which its requests may not overwrite."""
        self.model = model
        self.usage = Usage()
        self.fatal: str | None = None
        """Why nothing more is sent."""
        endpoint = Endpoint.of(model)
        given = [model.replies] if isinstance(model.replies, str | PathLike) else model.replies
        self._reply_files = [Path(path) for path in given]
        self._requests_file = _requests_file(model, self._reply_files, inputs)
        self._answers = batch_files.read_answers(self._reply_files)
        self._server = None if model.is_offline else Server(model, endpoint)
        self._cache = Cache(model.cache, str(endpoint))
        self._served = ServedModel(self._server, model.name) if self._server and model.cache else None
        if not model.dry_run and (self._server or self._answers):
            self._cache.prepare()
        self._pool = ThreadPoolExecutor(model.concurrency)
        self._lock = threading.RLock()
        self._asked: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._waiting: dict[str, Request] = {}
        # Some other servers, such as Ollama, take `max_completion_tokens` and ignore it.
        self._refused = Refused.NOTHING if endpoint.is_hosted else Refused.MAX_COMPLETION_TOKENS
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.stop()
        self._pool.shutdown()
        if error is None:
            self._check_answers()
            self._write_requests()

    @property
    def files(self) -> list[Path]:
        """The batch files that were read or written, which no other output may overwrite."""
        return [path.absolute() for path in (*self._reply_files, self._requests_file) if path]

    def stop(self) -> None:
        self.fatal = self.fatal or "the run was stopped"
        if self._server:
            self._server.close()

    def ask(self, questions: Sequence[Question[_T]], *, splits: int) -> list[Exchange[_T]]:
        """What came of each question and, up to `splits` levels deep, of its parts, in their order."""
        asked = list(self._pool.map(lambda question: self._ask(question, splits > 0), questions))
        parts = [part for _, smaller in asked for part in smaller]
        return [exchange for exchange, _ in asked] + (self.ask(parts, splits=splits - 1) if parts else [])

    def say(self, message: str) -> None:
        with self._lock:
            if message not in self._said:
                self._said.add(message)
                (self.model.notify or logging.getLogger("metalead_kg").warning)(message)

    def _ask(self, question: Question[_T], may_split: bool) -> tuple[Exchange[_T], Sequence[Question[_T]]]:
        request = question.request()
        # The limit on tokens doesn't change a whole reply, so raising it asks again only what was cut off.
        asked = [self.model.name, self.model.temperature, self.model.reasoning_effort]
        key = digest(json.dumps([*asked, request.prompt, request.schema]))
        with self._lock:
            one_at_a_time = self._asked[key]
        with one_at_a_time:
            # A batch file that the user names outranks what an earlier one left in the cache.
            kept = None if key in self._answers else self._cache.get(key)
            if kept and self._served and not self._served.wrote(kept):
                self.say(f"Another model is now behind the name {self.model.name}, so it is asked afresh.")
                kept = None
            exchange = _read(question, kept) if kept else self._fetch(question, request, key)
            end = exchange.reply.end
            parts = question.split(end) if may_split and end is not End.WHOLE else ()
            self._count(exchange.reply, is_cached=kept is not None)
            # Failures are not kept, so that another run tries them again.
            if (end is End.WHOLE or parts) and not kept and not self.model.dry_run:
                self._cache.put(
                    key, replace(exchange.reply, listed=self._served.listed() if self._served else None)
                )
        if end is End.WAITING or (end is End.FAILED and self.model.is_offline):
            self._waiting[key] = request
        return exchange._replace(was_split=bool(parts), question=question), parts

    def _fetch(self, question: Question[_T], request: Request, key: str) -> Exchange[_T]:
        if self._server:
            return _read(question, of_whole_prompt(self._send(self._server, request), request.prompt))
        exchanges = [
            _read(question, of_whole_prompt(reply, request.prompt))
            for content, refused in self._answers.get(key, ())
            if (reply := self._reply(content, refused))
        ]
        best = min(reversed(exchanges), key=lambda each: list(End).index(each.reply.end), default=None)
        return best or Exchange(Reply(End.WAITING))

    def _send(self, server: Server, request: Request) -> Reply:
        while not self.fatal:
            refused = self._refused
            try:
                reply = self._reply(server.send(body_of(request, self.model, refused)), refused)
            except ModelError as error:
                self.fatal = str(error)
            except (TimeoutError, ConnectionError) as error:
                return Reply(End.FAILED, str(error))
            else:
                if reply:
                    return reply
        return Reply(End.FAILED, self.fatal.rstrip("."))

    def _reply(self, content: Any, refused: Refused) -> Reply | None:
        """None where the request is to be made again, without a parameter."""
        settings = settings_of(self.model, refused)
        if not isinstance(content, Refusal):
            reply, more = reply_from(content, settings), Refused.NOTHING
        elif more := refused_in(content, settings) & ~refused:
            reply = None
        else:
            reply = content.as_reply()
        with self._lock:
            self._refused |= refused | more
        if more:
            self.say(NOTICES[more])
        return reply

    def _count(self, reply: Reply, *, is_cached: bool) -> None:
        with self._lock:
            if is_cached:
                self.usage.cached += 1
            elif reply.settings or reply.model:
                self.usage.requests += 1
                self.usage.input_tokens += reply.input_tokens or 0
                self.usage.output_tokens += reply.output_tokens or 0

    def _check_answers(self) -> None:
        strangers = self._answers.keys() - self._asked.keys()
        advice = "Give the same input, model and options as when the requests were written."
        if self._waiting and strangers and len(strangers) == len(self._answers):
            raise InputError(f"{self._reply_files[0]} answers none of this run's requests. {advice}")
        if self._waiting and strangers:
            self.say(
                f"{counted(len(strangers), 'reply', 'replies')} answered no request of this run. {advice}"
            )

    def _write_requests(self) -> None:
        usage, requests = self.usage, self._waiting.values()
        usage.waiting = len(requests)
        usage.estimated_input_tokens = sum(map(_input_tokens, requests))
        usage.estimated_output_tokens = sum(request.expected_tokens for request in requests)
        if not (self._requests_file and requests):
            return
        bodies = {
            batch_files.custom_id(request.label, key, self._refused): body_of(
                request, self.model, self._refused
            )
            for key, request in self._waiting.items()
        }
        size = batch_files.write_requests(self._requests_file, bodies)
        usage.requests_file = self._requests_file
        if size > batch_files.MAX_BYTES or len(bodies) > batch_files.MAX_REQUESTS:
            self.say("OpenAI takes 50,000 requests and 200 MB in a batch, so split the file by lines.")


def _requests_file(model: Model, replies: list[Path], inputs: Sequence[Path]) -> Path | None:
    if model.dry_run or not model.is_offline:
        return None
    path = Path(model.requests) if model.requests else replies[-1].with_suffix(".next-requests.jsonl")
    check_output(path, JSON_LINES, [*replies, *inputs])
    return path


def _read(question: Question[_T], reply: Reply) -> Exchange[_T]:
    if reply.end is not End.WHOLE:
        return Exchange(reply)
    try:
        return Exchange(reply, question.read(reply.text))
    except Unfinished:
        return Exchange(replace(reply, end=End.CUT_OFF, text=""))
    except Unreadable as error:
        return Exchange(replace(reply, end=End.FAILED, text=str(error)))


def _input_tokens(request: Request) -> int:
    return estimate_tokens(request.prompt) + estimate_tokens(json.dumps(request.schema))
