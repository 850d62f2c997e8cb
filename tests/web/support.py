"""A small graph whose answers can be worked out by eye, servers on loopback, and a reader of pages."""

import socket
import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import uvicorn

from tests.support import row

MARKUP = '<img src=x onerror="document.title=1"></script>&amp; {{ 7*7 }}'
TITLE = '<b>Cheap & "fast"</b>'
ALPHA, BETA, GAMMA = "1901.00001", "2001.00002", "2101.00003"
LM = {"task": "Language Modeling", "train": "ToyText", "test": "ToyText", "metric": "Perplexity"}
ROWS = [
    row("90.0", ALPHA, method="Alpha", title=TITLE, evidence={"page": 3, "table": "Table 2"}),
    row(85, ALPHA, "baseline", method="CRF", title=TITLE),
    row(92.5, BETA, method="Beta"),
    row(91, BETA, "variation", method="Beta small"),
    row(89, BETA, "variation", method="Beta tiny"),
    row(90, BETA, "baseline", method="Alpha"),
    row(99, GAMMA, "baseline", method="Oracle"),
    row(91.5, GAMMA, method=MARKUP, notes=MARKUP),
    row(70, GAMMA, method="Transfer", train="Élsewhere"),
    row(93, GAMMA, method="Mystery", train=None),
    row(60, ALPHA, method="Alpha", title=TITLE, **LM),
    row(50, BETA, method="Beta", **LM),
    row(1, None, None, task=f"Task {MARKUP}", train=None, test=f"Test {MARKUP}", metric=f"Metric {MARKUP}"),
]


def path_of(iri):
    return iri.removeprefix("https://w3id.org/metalead-kg/resource/")


@contextmanager
def serving(app):
    """Gives the address at which an ASGI application is served."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def read(client, path):
    response = client.get(path)
    assert response.status_code == 200, response.text
    return Page(response.text)


class Page(HTMLParser):
    """A page's links, what it loads, its ids and tags, and the text of each cell of its tables' bodies."""

    def __init__(self, text):
        super().__init__()
        self.links, self.loads, self.ids, self.tags, self.rows, self.text = [], [], set(), [], [], ""
        self._anchors, self._anchor = [], None
        self._in_body = self._in_cell = False
        self.feed(text)
        self.text = " ".join(self.text.split())
        self.rows = [[" ".join(cell.split()) for cell in cells] for cells in self.rows]

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        self.tags.append((tag, attributes))
        self.ids.add(attributes.get("id"))
        found = [attributes[name] for name in ("href", "src", "action") if name in attributes]
        (self.links if tag in ("a", "form") else self.loads).extend(found)
        if tag == "a" and found:
            self._anchors.append(anchor := [found[0], ""])
            self._anchor = anchor
        self._in_body |= tag == "tbody"
        if self._in_body and tag == "tr":
            self.rows.append([])
        elif self._in_body and tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True
        elif tag == "small":
            self.handle_data(" ")

    def handle_endtag(self, tag):
        self._anchor = None if tag == "a" else self._anchor
        self._in_body &= tag != "tbody"
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._anchor:
            self._anchor[1] += data
        if self._in_cell:
            self.rows[-1][-1] += data

    def links_of(self, text):
        return [href for href, own in self._anchors if " ".join(own.split()) == text]

    def link(self, text):
        return self.links_of(text)[0]

    def column(self, number):
        return [cells[number] for cells in self.rows]
