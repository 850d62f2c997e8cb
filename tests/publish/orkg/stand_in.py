"""A stand-in for an ORKG server and its account server, on loopback."""

import json
import re
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.publish.orkg.graph import Graph, Problem, require, same

USER, PASSWORD = "ann@example.org", "open sesame"
JSON = "application/json"
PAPER = "application/vnd.orkg.paper.v2+json"
CONTRIBUTION = "application/vnd.orkg.contribution.v2+json"
HANG_UP = "hang up"


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: str


class StandIn:
    """`before` and `after` see each request, before and after it has its effect.

    Either may give a status or HANG_UP, which then takes the place of the reply.
    """

    def __init__(self):
        self.graph = Graph()
        self.requests, self.grants = [], []
        self.tokens, self.refresh_tokens = {}, set()  # a token -> how many more writes it is good for
        self.token_uses, self.expires_in, self.page_size = float("inf"), 300, 2500
        self.before = self.after = lambda request: None
        self._boards = (0, {})
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    @property
    def writes(self):
        return [r.path for r in self.requests if r.method == "POST" and r.path.startswith("/api/")]

    def answer(self, request):
        if request.path == "/token":
            return 200, self._log_in(dict(parse_qsl(request.body))), {}
        media_type = PAPER if request.path == "/api/papers" else JSON
        media_type = CONTRIBUTION if request.path.endswith("/contributions") else media_type
        require(request.headers["Accept"] == media_type, "not_acceptable", status=406)
        if request.method == "GET":
            return 200, self._read(request.path, request.query), {}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        require(self.tokens.get(token), "unauthorized", status=401)
        self.tokens[token] -= 1
        require(request.headers["Content-Type"] == media_type, "unsupported_media_type", status=415)
        kind, created = request.path.rpartition("/")[2], self._create(request.path, json.loads(request.body))
        return 201, None, {"Location": f"{self.url}/api/{kind}/{created}"}

    def _log_in(self, form):
        self.grants.append(form["grant_type"])
        if form["grant_type"] == "refresh_token":
            is_valid = form["refresh_token"] in self.refresh_tokens
        else:
            is_valid = (form["grant_type"], form["username"], form["password"]) == (
                "password",
                USER,
                PASSWORD,
            )
        require(is_valid and form["client_id"] == "orkg-client", "invalid_grant", status=401)
        token, refresh_token = secrets.token_hex(), secrets.token_hex()
        self.tokens, self.refresh_tokens = {token: self.token_uses}, {refresh_token}
        return {"access_token": token, "expires_in": self.expires_in, "refresh_token": refresh_token}

    def _create(self, path, body):
        if paper := re.fullmatch(r"/api/papers/(\w+)/contributions", path):
            return self.graph.create_contribution(paper[1], body)
        require(path in ("/api/papers", "/api/resources", "/api/predicates"), "not_found", status=404)
        return getattr(self.graph, f"create_{path.removeprefix('/api/')[:-1]}")(body)

    def _read(self, path, query):
        graph = self.graph
        match path.split("/")[1:]:
            case ["api", "resources" | "predicates" | "classes" as kinds, name]:
                thing = graph.things.get(name)
                require(thing and kinds.startswith(thing["_class"]), "thing_not_found", status=404)
                return thing
            case ["api", "resources" | "predicates" as kinds]:
                things = graph.of_class(query["include"]) if "include" in query else graph.things.values()
                items = [t for t in things if t["_class"] == kinds[:-1] and _fits(t, query["q"], query)]
            case ["api", "papers"]:
                items = [
                    paper | {"title": paper["label"], "contributions": graph.objects(paper, "P31")}
                    for paper in graph.of_class("Paper")
                    if (
                        query["doi"] in map(str.lower, paper["dois"])  # as in ORKG, the query keeps its case
                        if "doi" in query
                        else _fits(paper, query["title"], query)
                    )
                ]
            case ["api", "datasets", dataset, "problem", problem, "summary"]:
                if self._boards[0] != len(graph.things):
                    self._boards = (len(graph.things), graph.boards())
                items = self._boards[1].get((dataset, problem), [])
            case _:
                raise Problem(404, "not_found")
        if query.get("sort") != "created_at,asc":
            items = items[::-1]
        size, number = min(int(query.get("size", 20)), self.page_size), int(query.get("page", 0))
        page = {"number": number, "size": size, "total_elements": len(items)}
        return {
            "content": items[number * size :][:size],
            "page": page | {"total_pages": -(-len(items) // size)},
        }


def _fits(thing, text, query):
    return (
        same(thing["label"], text) if query.get("exact") == "true" else text.lower() in thing["label"].lower()
    )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server.stand_in, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        server.requests.append(request)
        if not (fault := server.before(request)):
            try:
                status, content, headers = server.answer(request)
            except Problem as problem:
                status, content, headers = problem.status, problem.body, {}
            fault = server.after(request)
        if fault == HANG_UP:
            self.close_connection = True
            return
        if fault:
            status, content, headers = fault, {"status": fault, "detail": "Out of order"}, {}
        data = b"" if content is None else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
