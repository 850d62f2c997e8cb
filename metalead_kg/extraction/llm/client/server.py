"""Sending requests to OpenAI, Azure OpenAI or a compatible server, through the openai package."""

import json
import os
import re
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING, Any

from metalead_kg.errors import ModelError
from metalead_kg.extraction.llm.client.endpoint import AZURE_TOKEN, OPENAI_KEY, Endpoint
from metalead_kg.extraction.llm.client.messages import Refusal
from metalead_kg.extraction.llm.client.options import Model
from metalead_kg.version import VERSION

if TYPE_CHECKING:
    import httpx2
    import openai

# Gemini gives both of these in the body: a wrong key has the status 400, and a rate limit no Retry-After.
_WRONG_KEY = re.compile(r"valid API key|API key (not valid|expired)|Missing .*Authorization header", re.I)
_RETRY_DELAY = re.compile(rb'(?:"retryDelay":\s*"|retry in )(\d+(?:\.\d+)?)s')
_SHORT_SECONDS = 10


class Server:
    """The client retries rate limits, time-outs and server errors, with back-off and `Retry-After`."""

    def __init__(self, model: Model, endpoint: Endpoint) -> None:
        self._model, self._endpoint = model, endpoint
        self._key_variable, self._key = endpoint.key() or ("", "")
        if not self._key and (endpoint.is_hosted or model.key_env):
            wanted = " or ".join(sorted(endpoint.key_variables))
            raise ModelError(f"{endpoint} needs a key. Set {wanted}, or name another server with --base-url.")
        self._client = self._new_client()
        self._has_answered = False
        self._closed: Future[None] = Future()

    def models(self) -> list[dict[str, Any]]:
        """What the server lists, if anything. The lists of OpenAI and Azure don't say what is behind a name."""
        import openai

        if self._endpoint.is_hosted:
            return []
        once = self._client.with_options(max_retries=0, timeout=_SHORT_SECONDS)
        try:
            answer = once.models.with_raw_response.list(extra_headers=self._headers())
            return [dict(entry) for entry in json.loads(answer.content)["data"]]
        except (openai.APIError, ValueError, LookupError, TypeError):
            return []

    def send(self, body: dict[str, Any]) -> Any:
        """The decoded answer, or a `Refusal`. Raises `ModelError` where no other request would do better."""
        answer: Future[Any] = Future()

        def post() -> None:
            try:
                answer.set_result(self._post(body))
            except Exception as error:
                answer.set_exception(error)

        # A blocked read can't be interrupted, and Ctrl-C mustn't wait minutes for a reply.
        threading.Thread(target=post, daemon=True).start()
        wait([answer, self._closed], return_when=FIRST_COMPLETED)
        if not answer.done():
            raise ConnectionError("the run was stopped")
        return answer.result()

    def _post(self, body: dict[str, Any]) -> Any:
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                **body, extra_headers=self._headers()
            )
        except openai.APIStatusError as error:
            self._has_answered = True
            refusal = Refusal.from_body(
                error.status_code, json.loads(self._without_key(json.dumps(error.body)))
            )
            if remedy := self._remedy(refusal):
                raise ModelError(f"At {self._endpoint}, {refusal}. {remedy}") from None
            return refusal
        except openai.APITimeoutError:
            raise TimeoutError(
                f"{self._endpoint} timed out after {self._model.timeout:g} s. Try again, or raise --timeout"
            ) from None
        except openai.APIConnectionError as error:
            cause = self._without_key(str(error.__cause__ or error)).rstrip(".")
            if self._has_answered:
                raise ConnectionError(f"the connection to {self._endpoint} failed: {cause}") from None
            raise ModelError(f"{self._endpoint} can't be reached: {cause}. Check the base URL.") from None
        self._has_answered = True
        try:
            return json.loads(response.content)
        except (ValueError, RecursionError):
            return None

    def close(self) -> None:
        if not self._closed.done():
            self._closed.set_result(None)
            self._client.close()

    def _remedy(self, refusal: Refusal) -> str | None:
        if refusal.status == 401 or (refusal.status in (400, 403) and _WRONG_KEY.search(refusal.message)):
            if self._key:
                return f"Check {self._key_variable}."
            return "No key was sent. Name the variable that holds this server's with --key-env."
        if refusal.status in (301, 302, 307, 308, 404, 405):
            return "Check the model's name and the base URL, which usually ends in /v1."
        if refusal.status == 402 or "insufficient_quota" in refusal.code:
            return "Check the account's credit."
        return None

    def _new_client(self) -> "openai.OpenAI":
        import openai

        model, endpoint = self._model, self._endpoint
        options: dict[str, Any] = {
            "timeout": openai.Timeout(model.timeout, connect=min(model.timeout, _SHORT_SECONDS)),
            "max_retries": model.retries,
            "default_headers": {"User-Agent": f"metalead-kg/{VERSION} openai/{openai.__version__}"},
            "http_client": openai.DefaultHttpxClient(
                follow_redirects=not endpoint.api_version,  # Azure's `api-key` header would go along
                event_hooks={"response": [_state_delay]},
            ),
        }
        if not endpoint.api_version:
            # Without a key of ours the client would take OPENAI_API_KEY. This one is never sent.
            return openai.OpenAI(base_url=endpoint.url, api_key=self._key or "none", **options)
        options["azure_ad_token" if self._key_variable == AZURE_TOKEN else "api_key"] = self._key
        return openai.AzureOpenAI(azure_endpoint=endpoint.url, api_version=endpoint.api_version, **options)

    def _headers(self) -> dict[str, Any]:
        """Keeps what the client takes from OpenAI's variables away from other servers."""
        import openai

        headers: dict[str, Any] = {}
        if OPENAI_KEY not in self._endpoint.key_variables:
            custom = re.findall(r"(?m)^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
            headers = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.Omit())
        if not self._endpoint.api_version:
            headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.Omit()
        return headers

    def _without_key(self, text: str) -> str:
        """Some servers quote the key that they turn down."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _state_delay(response: "httpx2.Response") -> None:
    """Puts a delay that is only in the body where the client's retries look for it."""
    if response.status_code == 429 and (delay := _RETRY_DELAY.search(response.read())):
        response.headers.setdefault("Retry-After", delay[1].decode())
