"""HTTP with an ORKG server: its login, its pages and its errors."""

import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2

from metalead_kg.errors import MetaleadError, UsageError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.publish.orkg.ids import LOGIN
from metalead_kg.read.fields import is_web_link
from metalead_kg.read.retries import with_retries
from metalead_kg.version import USER_AGENT

JSON = "application/json"
PAPER = "application/vnd.orkg.paper.v2+json"
CONTRIBUTION = "application/vnd.orkg.contribution.v2+json"
TOKEN, TOKEN_URL, USER, PASSWORD = (
    f"METALEAD_KG_ORKG_{name}" for name in ("TOKEN", "TOKEN_URL", "USER", "PASSWORD")
)
TIMEOUT_SECONDS = 120.0
PAUSES = (0.5, 2.0, 6.0)  # in seconds, before each repeat of a request
_PAGE_SIZE = 2500
_EXPIRY_MARGIN = 0.8  # the share of a token's life after which it is renewed


class OrkgError(MetaleadError):
    """The server can't be reached, or turned a request down. `problem` is its name for the cause."""

    def __init__(self, message: str, status: int | None = None, problem: str = "") -> None:
        super().__init__(message)
        self.status, self.problem = status, problem

    @property
    def is_uncertain(self) -> bool:
        """Whether a write may have happened all the same."""
        return self.status is None or self.status >= 500


class LoginError(OrkgError):
    """No later request would fare better."""


class OrkgSession:
    def __init__(self, host: str, token_url: str | None = None) -> None:
        self.host = _checked(host, "--host").rstrip("/").removesuffix("/api")
        is_public = f".{urlsplit(self.host).hostname}".endswith(f".{LOGIN['domain']}")
        # Another host's password must not go to the public account server.
        public_url = LOGIN["token_url"] if is_public else None
        token_url = token_url or os.environ.get(TOKEN_URL)
        self._token_url = _checked(token_url, "--token-url") if token_url else public_url
        self._token = os.environ.get(TOKEN, "").strip().removeprefix("Bearer ")
        self._refresh_token = ""
        self._renew_at = float("inf")
        self._client = httpx2.Client(timeout=TIMEOUT_SECONDS, headers={"User-Agent": USER_AGENT})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def check_login(self) -> None:
        if self._token and not (self._token.isascii() and self._token.isprintable()):
            raise UsageError(f"{TOKEN} is not a token: it has a line break or a sign that is not ASCII.")
        if not self._token and not (os.environ.get(USER) and os.environ.get(PASSWORD)):
            raise UsageError(f"Writing to ORKG needs a login. Set {USER} and {PASSWORD}, or {TOKEN}.")
        if not self._token and not self._token_url:
            raise UsageError(f"The account server of {self.host} is not known. Give --token-url.")

    def get(self, path: str, media_type: str = JSON, **parameters: Any) -> Any:
        """The answer's JSON object, or None if there is no such thing."""
        url = self.host + path
        response = self._send("GET", url, params=parameters, headers={"Accept": media_type})
        if response.status_code == 404:
            return None
        if response.status_code != 200:
            raise _refusal(response)
        if not (answer := _json_object(response)):
            raise OrkgError(f"{url} doesn't answer as ORKG's API does. Check --host.")
        return answer

    def find(self, path: str, media_type: str = JSON, **parameters: Any) -> Iterator[dict[str, Any]]:
        """The items of all pages."""
        page, pages = 0, 1
        while page < pages:
            answer = self.get(path, media_type, **parameters, page=page, size=_PAGE_SIZE)
            try:
                items, pages = list(answer["content"]), int(answer["page"]["total_pages"])
            except (KeyError, TypeError, ValueError):
                raise OrkgError(f"{self.host}{path} gave no page of results. Check --host.") from None
            yield from items
            page = page + 1 if items else pages

    def create(self, path: str, body: dict[str, Any], media_type: str = JSON) -> str:
        """Gives the new thing's id."""
        if not self._token or time.monotonic() > self._renew_at:
            self._log_in()
        response = self._post(path, body, media_type)
        if response.status_code == 401:
            self._log_in()
            response = self._post(path, body, media_type)
        if response.status_code == 401:
            raise LoginError(f"{self.host} doesn't accept the login's token. Check --token-url.", 401)
        if response.status_code != 201:
            raise _refusal(response)
        if not (location := response.headers.get("Location")):
            raise OrkgError(f"{self.host}{path} didn't say what it created.")
        return str(location).rpartition("/")[2]

    def _post(self, path: str, body: dict[str, Any], media_type: str) -> httpx2.Response:
        headers = {"Content-Type": media_type, "Accept": media_type, "Authorization": f"Bearer {self._token}"}
        return self._send("POST", self.host + path, repeatable=False, json=body, headers=headers)

    def _log_in(self) -> None:
        user, password = os.environ.get(USER), os.environ.get(PASSWORD)
        if not (user and password and self._token_url):
            raise LoginError(
                f"{self.host} doesn't accept {TOKEN}; it may have expired. Set a new one, or {USER} and {PASSWORD}.",
                401,
            )
        grants = [{"grant_type": "password", "username": user, "password": password}]
        if self._refresh_token:
            grants.insert(0, {"grant_type": "refresh_token", "refresh_token": self._refresh_token})
        for grant in grants:
            try:
                response = self._send(
                    "POST", self._token_url, data={**grant, "client_id": LOGIN["client_id"]}
                )
            except OrkgError as error:
                raise LoginError(str(error), 401) from None
            answer = _json_object(response)
            if response.status_code == 200 and answer.get("access_token"):
                self._token, self._refresh_token = answer["access_token"], answer.get("refresh_token", "")
                self._renew_at = time.monotonic() + _EXPIRY_MARGIN * float(answer.get("expires_in") or "inf")
                return
        raise LoginError(
            f"{self._token_url} refused the login (HTTP {response.status_code}). Check {USER} and {PASSWORD}.",
            401,
        )

    def _send(self, method: str, url: str, *, repeatable: bool = True, **request: Any) -> httpx2.Response:
        """Tries again while the server is busy; after other failures only if a repeat can do no harm."""
        try:
            send = partial(self._client.request, method, url, **request)
            return with_retries(send, PAUSES, repeatable=repeatable)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise OrkgError(f"No answer from {url}: {str(error) or type(error).__name__}.") from None


def _checked(url: str, option: str) -> str:
    if not is_web_link(url) or "@" in urlsplit(url).netloc:
        raise UsageError(
            f"{option} needs a web address without a login in it, like https://sandbox.orkg.org."
        )
    return url


def _json_object(response: httpx2.Response) -> dict[str, Any]:
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _refusal(response: httpx2.Response) -> OrkgError:
    answer = _json_object(response)
    problem = str(answer.get("type", "")).removeprefix("orkg:problem:")
    moved = response.headers.get("Location") if response.is_redirect else None
    detail = f"it has moved to {moved}" if moved else answer.get("errors") or answer.get("detail")
    cause = shorten(tidy(": ".join(map(str, filter(None, (problem, detail))))), 300) or response.reason_phrase
    url = str(response.request.url).partition("?")[0]
    return OrkgError(
        f"{url} answered {response.status_code} ({cause.rstrip('.')}).", response.status_code, problem
    )
