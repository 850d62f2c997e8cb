"""What a store keeps on a server. Every graph's name starts with https://w3id.org/metalead-kg/store/NAME/.

control            the published state, the writer's lock, and a list of the graphs that the store owns
STATE/manifest     the catalogue, and the places of that state's graphs and files
STATE/graph/N      one of the graphs that queries see
STATE/file/N       one file, compressed, in numbered pieces

A graph is filled before a state names it, and never changes afterwards.
"""

import base64
import gzip
import io
import json
import shutil
import tempfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, Any

import pyoxigraph as ox

from metalead_kg.errors import StoreError
from metalead_kg.store.remote.answers import Answers, GraphScope
from metalead_kg.store.remote.server import SparqlServer

_ROOT = "https://w3id.org/metalead-kg/store"
_PIECE_BYTES = 96 * 1024
_PIECES_A_REQUEST = 32


@dataclass
class Manifest:
    catalogue: dict[str, Any] = field(default_factory=dict)
    graphs: dict[str, str] = field(default_factory=dict)  # name -> place
    files: dict[str, str] = field(default_factory=dict)


class GraphLayout:
    def __init__(self, server: SparqlServer, name: str) -> None:
        self.server = server
        self.name = name
        self.answers = Answers(server)
        self.prefix = f"{_ROOT}/{name}/"
        self.control = f"{self.prefix}control"
        self._last_manifest = "", b""

    def fact(self, key: str, value: str) -> str:
        """A triple of the control graph, as a pattern."""
        return f"GRAPH <{self.control}> {{ <{self.control}> <{_ROOT}#{key}> {value} }}"

    def values(self, key: str) -> list[str]:
        query = f"SELECT ?value WHERE {{ <{self.control}> <{_ROOT}#{key}> ?value }}"
        rows = self.answers.select(query, GraphScope([self.control])).rows
        return sorted(term.value for (term,) in rows if isinstance(term, ox.Literal))

    def add(self, key: str, value: str, *, provided: str = "") -> None:
        fact = self.fact(key, str(ox.Literal(value)))
        self.server.update(
            f"INSERT {{ {fact} }} WHERE {{ {provided} }}" if provided else f"INSERT DATA {{ {fact} }}"
        )

    def discard(self, key: str, *values: str) -> None:
        for start in range(0, len(values), 100):
            facts = (self.fact(key, str(ox.Literal(value))) for value in values[start : start + 100])
            self.server.update(f"DELETE DATA {{ {' '.join(facts)} }}")

    def state(self) -> str | None:
        """States sort by age, so adding one triple publishes the next: that is atomic on any server."""
        return max(self.values("state"), default=None)

    def manifest_place(self, state: str) -> str:
        return f"{self.prefix}{state}/manifest"

    def manifest(self, state: str) -> Manifest:
        known, content = self._last_manifest
        if known != state:
            buffer = io.BytesIO()
            self.download(self.manifest_place(state), buffer)
            content = buffer.getvalue()
            self._last_manifest = state, content
        stored = json.loads(content)
        return Manifest(stored["catalogue"], stored["graphs"], stored["files"])

    def add_statements(self, place: str, lines: Iterable[str]) -> None:
        # Virtuoso ignores the media type, and knows Turtle by its @prefix.
        self.server.add_to_graph(place, f"@prefix store: <{_ROOT}#> .\n{''.join(lines)}".encode())

    def upload(self, place: str, content: IO[bytes]) -> None:
        """gzip marks the end of the file, and its checksum covers every piece."""
        with tempfile.TemporaryFile() as packed:
            with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as packer:
                shutil.copyfileobj(content, packer)
            pieces = -(-packed.tell() // _PIECE_BYTES)
            packed.seek(0)
            for start in range(0, pieces, _PIECES_A_REQUEST):
                lines = (
                    f'<{place}#{number}> store:piece "{base64.b64encode(packed.read(_PIECE_BYTES)).decode()}" .\n'
                    for number in range(start, min(pieces, start + _PIECES_A_REQUEST))
                )
                self.add_statements(place, lines)

    def download(self, place: str, target: IO[bytes]) -> None:
        unpacker, start = zlib.decompressobj(wbits=31), 0
        damaged = StoreError(f"The store at {self.server.shown} is damaged: <{place}> is missing or altered.")
        while not unpacker.eof:
            wanted = [f"<{place}#{number}>" for number in range(start, start + _PIECES_A_REQUEST)]
            query = f"SELECT ?id ?piece WHERE {{ VALUES ?id {{ {' '.join(wanted)} }} ?id <{_ROOT}#piece> ?piece }}"
            found = {str(key): piece for key, piece in self.answers.select(query, GraphScope([place])).rows}
            for piece in map(found.get, wanted):
                if unpacker.eof:
                    break
                if not isinstance(piece, ox.Literal):
                    raise damaged
                try:
                    target.write(unpacker.decompress(base64.b64decode(piece.value)))
                except (zlib.error, ValueError):
                    raise damaged from None
            start += _PIECES_A_REQUEST
