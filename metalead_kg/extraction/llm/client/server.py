"""Sending requests to OpenAI, Azure OpenAI or a compatible server, through the openai package."""

import json
import os
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from metalead_kg.errors import ModelError, UsageError
from metalead_kg.extraction.llm.client.messages import Refusal
from metalead_kg.extraction.llm.client.options import Model
from metalead_kg.read.fields import is_web_link
from metalead_kg.version import VERSION

if TYPE_CHECKING:
    import openai

_OPENAI = "https://api.openai.com/v1"
_KEYS = ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    is_azure: bool

    @classmethod
    def of(cls, model: Model) -> "Endpoint":
        azure = os.environ.get("AZURE_OPENAI_ENDPOINT")
        if model.api_version:
            if not (url := model.base_url or azure):
                raise UsageError(
                    "An API version is for Azure. Give --base-url, or set AZURE_OPENAI_ENDPOINT."
                )
        else:
            url = model.base_url or os.environ.get("OPENAI_BASE_URL") or azure or _OPENAI
        if not is_web_link(url) or not _has_valid_port(url):
            raise UsageError("The base URL is not a web address. Write it as http://localhost:8080/v1.")
        return cls(url.rstrip("/"), bool(model.api_version) or url == azure)

    def __str__(self) -> str:
        """Without a password or a query, where a key may be."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


class Server:
    """The client retries rate limits, time-outs and server errors, with back-off and `Retry-After`."""

    def __init__(self, model: Model, endpoint: Endpoint) -> None:
        self._model, self._endpoint = model, endpoint
        self._client = _client(model, endpoint)
        self._has_answered = False
        self._closed: Future[None] = Future()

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
            response = self._client.chat.completions.with_raw_response.create(**body)
        except openai.APIStatusError as error:
            self._has_answered = True
            refusal = Refusal.from_body(error.status_code, json.loads(_without_keys(json.dumps(error.body))))
            if remedy := self._remedy(refusal):
                raise ModelError(f"At {self._endpoint}, {refusal}. {remedy}") from None
            return refusal
        except openai.APITimeoutError:
            raise TimeoutError(
                f"{self._endpoint} timed out after {self._model.timeout:g} s. Try again, or raise --timeout"
            ) from None
        except openai.APIConnectionError as error:
            cause = _without_keys(str(error.__cause__ or error)).rstrip(".")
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
        if refusal.status == 401:
            return f"Check {'AZURE_' * self._endpoint.is_azure}OPENAI_API_KEY."
        if refusal.status in (404, 405):
            return "Check the model's name and the base URL, which usually ends in /v1."
        if refusal.status == 402 or "insufficient_quota" in refusal.code:
            return "Check the account's credit."
        return None


def _client(model: Model, endpoint: Endpoint) -> "openai.OpenAI":
    import openai

    options: dict[str, Any] = {
        "timeout": openai.Timeout(model.timeout, connect=min(model.timeout, 10)),
        "max_retries": model.retries,
        "default_headers": {"User-Agent": f"metalead-kg/{VERSION} openai/{openai.__version__}"},
    }
    key, azure_key, azure_token = (os.environ.get(name, "").strip() for name in _KEYS)
    if not (key + azure_key + azure_token).isascii():
        raise ModelError("The API key holds a character that no key has. Copy it again.")
    if not endpoint.is_azure:
        if not key and endpoint.url == _OPENAI:
            raise ModelError("OPENAI_API_KEY is not set. Set it, or name your own server with --base-url.")
        # The client insists on a key, which a local server doesn't need.
        return openai.OpenAI(base_url=endpoint.url, api_key=key or "none", **options)
    if not (version := model.api_version or os.environ.get("OPENAI_API_VERSION")):
        raise ModelError("Azure needs an API version. Give --api-version, or set OPENAI_API_VERSION.")
    if not (azure_key or azure_token):
        raise ModelError("Azure needs a key. Set AZURE_OPENAI_API_KEY or AZURE_OPENAI_AD_TOKEN.")
    options |= {"azure_ad_token": azure_token} if azure_token else {"api_key": azure_key}
    return openai.AzureOpenAI(azure_endpoint=endpoint.url, api_version=version, **options)


def _has_valid_port(url: str) -> bool:
    try:
        return urlsplit(url).port != 0
    except ValueError:
        return False


def _without_keys(text: str) -> str:
    """Some servers quote the key that they turn down."""
    for name in _KEYS:
        if len(key := os.environ.get(name, "").strip()) >= 8:
            text = text.replace(key, "[key]")
    return text
