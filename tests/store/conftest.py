import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote_plus

import pytest


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def text(self):
        return unquote_plus(f"{self.path} {self.body.decode()}")


@pytest.fixture
def endpoint():
    """Serves a function on loopback. It takes a Request, and gives (status, headers, body) or None to hang up."""
    running = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                requests.append(request := Request(self.path, headers, body))
                if reply := answer(request):
                    status, headers, body = reply
                    self.send_response_only(status)
                    for name, value in {**headers, "Content-Length": len(body)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            do_GET = do_POST

        requests = []
        running.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}", requests

    yield serve
    for server in running:
        server.shutdown()
        server.server_close()
