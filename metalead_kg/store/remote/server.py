"""Requests to a SPARQL server: queries, updates and the Graph Store Protocol."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx2
from SPARQLWrapper import JSON, POST, SELECT, SPARQLWrapper

from metalead_kg.errors import StoreError, UsageError
from metalead_kg.model.text import shorten, tidy
from metalead_kg.store.remote.paths import usual_paths
from metalead_kg.version import USER_AGENT

USER, PASSWORD, TOKEN, UPDATE_URL, GRAPH_URL = (
    f"METALEAD_KG_STORE_{name}" for name in ("USER", "PASSWORD", "TOKEN", "UPDATE_URL", "GRAPH_URL")
)
CONNECT_SECONDS = 10.0
ANSWER_SECONDS = 600.0


class RefusalError(StoreError):
    """The server answered with an error status."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class SparqlServer:
    def __init__(self, url: str, seconds: float | None = ANSWER_SECONDS, *, is_store: bool = True) -> None:
        """An endpoint that is not the store gets none of the store's credentials."""
        self.url = url
        self.is_store = is_store
        self.product = ""  # known after the first answer
        self._seconds = seconds
        self._login: httpx2.Auth | None = None
        self._found: dict[str, str] = {}  # where each kind of write has been taken

    @property
    def shown(self) -> str:
        return without_secrets(self.url)

    @property
    def is_virtuoso(self) -> bool:
        return self.product == "virtuoso"

    def query(self, text: str, default: Sequence[str] = (), named: Sequence[str] = ()) -> httpx2.Response:
        """Runs a SELECT or an ASK over a dataset."""
        query = _Query(self, self._query_url)
        query.setQuery(text)
        for parameter, graphs in (("default-graph-uri", default), ("named-graph-uri", named)):
            for graph in graphs:
                query.addParameter(parameter, graph)
        response: Any = query.query().response
        assert isinstance(response, httpx2.Response)
        return response

    def update(self, text: str) -> None:
        self._write(UPDATE_URL, data={"update": text})

    def add_to_graph(self, graph: str, turtle: bytes) -> None:
        self._write(GRAPH_URL, graph, content=turtle, headers={"Content-Type": "text/turtle"})

    def drop_graphs(self, graphs: Iterable[str]) -> None:
        for graph in graphs:
            self.update(f"DROP SILENT GRAPH <{graph}>")

    def send(self, url: str, **request: Any) -> httpx2.Response:
        response = self._attempt(url, request)
        if (
            response.status_code == 401
            and not self._login
            and self.is_store
            and (user := os.environ.get(USER))
        ):
            digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
            self._login = (httpx2.DigestAuth if digest else httpx2.BasicAuth)(
                user, os.environ.get(PASSWORD, "")
            )
            response = self._attempt(url, request)
        named = response.headers.get("Server", "").partition("/")[0].lower()
        self.product = "fuseki" if "Fuseki-Request-Id" in response.headers else named
        if not response.is_success:
            raise RefusalError(
                _explained(without_secrets(url), response, self.is_store), response.status_code
            )
        return response

    @cached_property
    def _client(self) -> httpx2.Client:
        headers = {"User-Agent": USER_AGENT}
        if self.is_store and (token := os.environ.get(TOKEN, "").strip()):
            if not re.fullmatch(r"[!-~]+", token):
                raise UsageError(f"${TOKEN} holds spaces or other characters that a token can't have.")
            headers["Authorization"] = f"Bearer {token}"
        return httpx2.Client(
            headers=headers,
            timeout=httpx2.Timeout(
                self._seconds, connect=min(CONNECT_SECONDS, self._seconds or CONNECT_SECONDS)
            ),
            # An idle connection would hold one of the server's few threads.
            limits=httpx2.Limits(max_keepalive_connections=0),
        )

    @cached_property
    def _query_url(self) -> str:
        """The URL itself, or for a bare host the endpoint at one of the two usual paths."""
        parts = urlsplit(self.url)
        if parts.path.strip("/") or not self.is_store:
            return self.url
        oxigraph, virtuoso = (parts._replace(path=path).geturl() for path in ("/query", "/sparql"))
        try:
            self.send(oxigraph, data={"query": "ASK {}"})
        except RefusalError:
            return virtuoso
        return oxigraph

    def _write_urls(self, variable: str) -> list[str]:
        if url := os.environ.get(variable) or self._found.get(variable):
            return [url]
        parts = urlsplit(self._query_url)
        usual = usual_paths(parts.path, self.product)
        paths = (each.update if variable == UPDATE_URL else each.graph_store for each in usual)
        return [parts._replace(path=path).geturl() for path in dict.fromkeys(paths)]

    def _write(self, variable: str, graph: str | None = None, **request: Any) -> None:
        absent = []
        for url in self._write_urls(variable):
            try:
                self.send(str(_parsed(url).copy_add_param("graph", graph)) if graph else url, **request)
            except RefusalError as error:
                if error.status not in (404, 405):
                    raise
                absent.append(error)
            else:
                self._found[variable] = url
                return
        raise StoreError(f"{absent[0]} If the server has this service elsewhere, set ${variable}.")

    def _attempt(self, url: str, request: dict[str, Any]) -> httpx2.Response:
        try:
            return self._client.post(_parsed(url), auth=self._login or httpx2.USE_CLIENT_DEFAULT, **request)
        except httpx2.TimeoutException:
            raise StoreError(f"{without_secrets(url)} did not answer in time.") from None
        except (httpx2.ConnectError, httpx2.UnsupportedProtocol, UnicodeError) as error:
            raise StoreError(f"Can't reach {without_secrets(url)}: {error}. Is the server running?") from None
        except httpx2.HTTPError as error:
            raise StoreError(f"{without_secrets(url)} broke off its answer: {_hidden(str(error))}") from None


class _Query(SPARQLWrapper):
    """SPARQLWrapper, sending through the server's client.

    Its own transport installs Digest logins for the whole process, and takes credentials along on redirects.
    """

    def __init__(self, server: SparqlServer, endpoint: str) -> None:
        super().__init__(endpoint, returnFormat=JSON, agent=USER_AGENT)
        self._server = server
        self.setMethod(POST)
        self.setOnlyConneg(True)

    def _parseQueryType(self, query: str) -> str:
        return str(SELECT)  # its guess goes wrong where the prefixes share a line with the query

    def _query(self) -> tuple[Any, str]:
        request = self._createRequest()
        headers = dict(request.header_items())
        return self._server.send(request.full_url, content=request.data, headers=headers), JSON


def without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def _parsed(url: str) -> httpx2.URL:
    try:
        return httpx2.URL(url)
    except httpx2.InvalidURL:
        raise UsageError("The store's URL is malformed. An example is http://localhost:7878/query") from None


def _explained(url: str, response: httpx2.Response, is_store: bool) -> str:
    status = f"{url} answered {response.status_code} {response.reason_phrase}".strip()
    if is_store and response.status_code in (401, 403):
        if os.environ.get(USER) or os.environ.get(TOKEN):
            return f"{status}: it refuses the credentials in ${TOKEN if os.environ.get(TOKEN) else USER}."
        return f"{status}. Set ${USER} and ${PASSWORD}, or ${TOKEN}."
    if response.is_redirect:
        return f"{status}. Use the new address: {without_secrets(response.headers.get('Location', ''))}"
    text = response.text[:10_000]
    if "html" in response.headers.get("Content-Type", ""):
        text = re.sub(r"<[^>]*>", " ", text)
    cause = tidy(_hidden(text.strip().partition("\n")[0])).rstrip(".")
    return f"{status}: {shorten(cause, 200)}." if cause else f"{status}."


def _hidden(text: str) -> str:
    """A server may echo what it was sent."""
    for secret in filter(None, (os.environ.get(name, "").strip() for name in (PASSWORD, TOKEN))):
        text = text.replace(secret, "***")
    return re.sub(r"\b(Basic|Bearer) \S+", r"\1 ***", text)
