"""Keeps the pages that are open in a browser from reading a server, unless their origin or host name is allowed."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from metalead_kg.errors import UsageError
from metalead_kg.model.text import shorten

ANY = "*"
_HOST = r"(?P<name>[\w.-]+|\[[0-9a-f:.]+\])(?::\d+)?"


@dataclass(frozen=True)
class Allowed:
    origins: frozenset[str]
    hosts: frozenset[str]

    @classmethod
    def of(cls, origins: str | Iterable[str], hosts: str | Iterable[str]) -> "Allowed":
        return cls(frozenset(map(_origin, _listed(origins))), frozenset(map(_host, _listed(hosts))))


class Gate:
    """ASGI middleware. A browser says which page a request comes from; other clients say nothing, and pass."""

    def __init__(self, app: ASGIApp, allowed: Allowed) -> None:
        self._app = app
        self._allowed = allowed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = scope["type"] == "http" and (self._foreign_host(scope) or self._foreign_origin(scope))
        await (PlainTextResponse(f"{refusal}\n", 403) if refusal else self._app)(scope, receive, send)

    def _foreign_host(self, scope: Scope) -> str | None:
        """Anyone can point a name of theirs at 127.0.0.1, and their page then has this server's origin."""
        listening_at, _ = scope.get("server") or ("", None)
        host = Headers(scope=scope).get("host", "localhost")
        name = _name_in(host) or host
        if not is_loopback(listening_at) or is_loopback(name) or self._allowed.hosts & {ANY, name}:
            return None
        return f"This server answers only as localhost. To allow that name: --allow-host {shorten(name)}"

    def _foreign_origin(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if origin:
            is_own = site == "same-origin" or origin.partition("://")[2] == headers.get("host")
        else:  # a link may lead here from anywhere, but a picture or a script may not be embedded there
            is_own = site not in ("cross-site", "same-site") or headers.get("sec-fetch-mode") == "navigate"
        if is_own or self._allowed.origins & {ANY, origin}:
            return None
        return (
            f"Other sites may not read this server. To allow one: --allow-origin {shorten(origin or 'URL')}"
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


def _listed(values: str | Iterable[str]) -> Iterable[str]:
    return [values] if isinstance(values, str) else values


def _name_in(host: str) -> str | None:
    match = re.fullmatch(_HOST, host.lower())
    return match and match["name"]


def _host(text: str) -> str:
    if name := ANY if text == ANY else _name_in(text):
        return name
    raise UsageError(f"A host is a name such as kg.example.org, or *, not '{shorten(text)}'.")


def _origin(text: str) -> str:
    """As a browser sends it."""
    origin = text.lower().removesuffix("/")
    if origin != ANY and not re.fullmatch(f"https?://{_HOST}", origin):
        raise UsageError(f"An origin is an address such as https://example.org, or *, not '{shorten(text)}'.")
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")
