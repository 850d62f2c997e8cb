"""The pages and the endpoint over HTTP, as an ASGI application."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import anyio
import pyoxigraph as ox
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from metalead_kg.errors import MetaleadError, NotFoundError, QueryLimitError, StoreError
from metalead_kg.store.base import Store
from metalead_kg.web import protocol
from metalead_kg.web.access import Allowed, Gate
from metalead_kg.web.edition import Edition, Editions
from metalead_kg.web.linked_data import RDF_SUFFIXES
from metalead_kg.web.links import Target
from metalead_kg.web.protocol import GRAPH_TYPES, ProtocolRefusal
from metalead_kg.web.request import Frame, PageRequest, Site
from metalead_kg.web.routes import asset, has_rdf, may_be_slow, respond

_HTML = "text/html"
_MEDIA_TYPES = {
    "": _HTML,
    **{suffix: rdf_format.media_type for suffix, rdf_format in RDF_SUFFIXES.items()},
    ".nq.gz": "application/gzip",
    ".csv": "text/csv",
    ".json": "application/json",
    ".tex": "text/x-tex",
    ".bib": "text/x-bibtex",
    ".md": "text/markdown",
    ".svg": "image/svg+xml",
    ".css": "text/css",
    ".js": "text/javascript",
}
_SUFFIXES = {rdf_format: suffix for suffix, rdf_format in RDF_SUFFIXES.items()}
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
_PAGE_THREADS = 4


def application(store: Store, site: Site, allowed: Allowed, workers: int | None = None) -> Starlette:
    handlers = _Handlers(Editions(store), site, workers or max(4, os.cpu_count() or 1))
    cors = Middleware(
        CORSMiddleware,
        allow_origins=sorted(allowed.origins),
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
    )
    endpoint = Route("/sparql", handlers.sparql, methods=["GET", "POST", "OPTIONS"])
    return Starlette(
        routes=[endpoint, Route("/{path:path}", handlers.page)],
        middleware=[Middleware(Gate, allowed=allowed), cors, Middleware(GZipMiddleware, compresslevel=3)],
        lifespan=handlers.lifespan,
    )


class _Handlers:
    def __init__(self, editions: Editions, site: Site, workers: int) -> None:
        self._editions = editions
        self._site = site
        # Apart, so that pages stay quick while every worker is busy.
        self._pages = anyio.CapacityLimiter(_PAGE_THREADS)
        self._workers = anyio.CapacityLimiter(workers)

    @asynccontextmanager
    async def lifespan(self, app: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._editions.close()

    async def page(self, http: Request) -> Response:
        path = http.path_params["path"]
        if path.endswith("/") and (name := path.rstrip("/").rpartition("/")[2]):  # as a static site spells it
            up = "../" * (len(path) - len(path.rstrip("/")))
            return RedirectResponse(f"{up}{quote(name)}?{http.url.query}".rstrip("?"), 308)
        target = Target.of(path, {name: http.query_params.getlist(name) for name in http.query_params})
        if (file := asset(target)) is not None:  # without the store, so that an error page has its style too
            return Response(
                file, 200, {**_HEADERS, "Cache-Control": "max-age=600"}, _MEDIA_TYPES[target.suffix]
            )
        limiter = self._workers if may_be_slow(target) else self._pages
        return await self._in_thread(partial(self._page, http, target), limiter, http, target)

    async def sparql(self, http: Request) -> Response:
        if http.method == "OPTIONS":
            return Response(status_code=204, headers={"Allow": "GET, HEAD, POST, OPTIONS"})
        try:
            body = await _body(http) if http.method == "POST" else None
            asked = protocol.operation(http.scope["query_string"], http.headers.get("content-type"), body)
        except ProtocolRefusal as refusal:
            return self._failure(refusal, None)
        if asked.query is None:
            return await self._in_thread(partial(self._description, http), self._pages, http)
        return await self._in_thread(partial(self._answer, http, asked), self._workers, http)

    async def _in_thread(
        self,
        work: Callable[[Edition], Response],
        limiter: anyio.CapacityLimiter,
        http: Request,
        page: Target | None = None,
    ) -> Response:
        try:
            return await anyio.to_thread.run_sync(self._editions.use, work, limiter=limiter)
        except (MetaleadError, ProtocolRefusal) as error:
            return self._failure(error, page if _HTML in http.headers.get("accept", "") else None)

    def _page(self, http: Request, target: Target, edition: Edition) -> Response:
        headers = dict(_HEADERS)
        if has_rdf(target):
            headers["Vary"] = "Accept"
            offers = [*GRAPH_TYPES] if target.path.startswith(".well-known/") else [_HTML, *GRAPH_TYPES]
            chosen = protocol.acceptable(http.headers.get("accept"), offers)
            if chosen != _HTML:
                target = Target(target.path, _SUFFIXES[GRAPH_TYPES[chosen]])
                headers["Content-Location"] = (
                    quote(target.path.rpartition("/")[2]) or "index"
                ) + target.suffix
        reply = respond(PageRequest(self._site, target, edition, _root_of(http)))
        if isinstance(reply, Path):  # opened now, as it goes when its edition does
            headers["Content-Length"] = str(reply.stat().st_size)
            return StreamingResponse(_chunks(reply.open("rb")), 200, headers, _MEDIA_TYPES[target.suffix])
        return Response(reply, 200, headers, _MEDIA_TYPES[target.suffix])

    def _answer(self, http: Request, asked: protocol.Operation, edition: Edition) -> Response:
        body, media_type = protocol.answer(edition, asked, http.headers.get("accept"), self._site.limits)
        return Response(body, 200, {**_HEADERS, "Vary": "Accept"}, media_type)

    def _description(self, http: Request, edition: Edition) -> Response:
        accept, headers = http.headers.get("accept"), {**_HEADERS, "Vary": "Accept"}
        if protocol.preferred(accept, [*GRAPH_TYPES, _HTML]) == _HTML:
            return RedirectResponse("query", 303, headers)
        media_type = protocol.acceptable(accept, list(GRAPH_TYPES))
        endpoint = f"{_root_of(http)}sparql"
        return Response(protocol.service_description(edition, endpoint, media_type), 200, headers, media_type)

    def _failure(self, error: MetaleadError | ProtocolRefusal, page: Target | None) -> Response:
        status = error.status if isinstance(error, ProtocolRefusal) else _status_of(error)
        if page is None:
            return PlainTextResponse(f"{error}\n", status, _HEADERS)
        return Response(
            Frame(self._site, page).html("error", status=status, message=str(error)), status, _HEADERS, _HTML
        )


def _root_of(http: Request) -> str:
    """The site's address, below whatever path the application is mounted at."""
    root = http.base_url.replace(path=quote(http.scope.get("root_path", "").rstrip("/") + "/"))
    try:
        return ox.NamedNode(str(root)).value
    except ValueError:
        raise ProtocolRefusal(400, "The Host header is not a host's name.") from None


def _status_of(error: MetaleadError) -> int:
    if isinstance(error, StoreError | QueryLimitError):
        return 503
    return 404 if isinstance(error, NotFoundError) else 400


async def _body(http: Request) -> bytes:
    body = bytearray()
    async for chunk in http.stream():
        body += chunk
        if len(body) > protocol.MAX_BODY_BYTES:
            raise protocol.too_long()
    return bytes(body)


async def _chunks(file: BinaryIO) -> AsyncIterator[bytes]:
    async with anyio.wrap_file(file) as stream:
        while chunk := await stream.read(2**18):
            yield chunk
