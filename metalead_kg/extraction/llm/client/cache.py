"""Replies on disk, one file each, so that a stopped run goes on and nothing is paid for twice."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from metalead_kg.assets import user_cache
from metalead_kg.errors import InputError
from metalead_kg.extraction.llm.client.messages import Reply
from metalead_kg.extraction.llm.client.options import StrPath
from metalead_kg.model.text import digest
from metalead_kg.show.files import JSON, replacing

_REPLY = TypeAdapter(Reply)


class Cache:
    """Each server has a folder of its own, as two servers may give one name to different models."""

    def __init__(self, place: StrPath | bool, server: str) -> None:
        if isinstance(place, bool):
            self._folder = user_cache() / "replies" / digest(server, 12) if place else None
        else:
            self._folder = Path(place) / digest(server, 12)

    def prepare(self) -> None:
        """Finds out that replies can't be kept before any is paid for."""
        if not self._folder:
            return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            cause = None if os.access(self._folder, os.W_OK) else "Permission denied"
        except OSError as error:
            cause = error.strerror
        if cause:
            raise InputError(f"Can't keep replies in {self._folder.parent}: {cause}. Give another --cache.")

    def get(self, key: str) -> Reply | None:
        if not self._folder:
            return None
        try:
            return _REPLY.validate_python(json.loads((self._folder / f"{key}.json").read_bytes()))
        except (OSError, ValueError):
            return None

    def put(self, key: str, reply: Reply) -> None:
        if self._folder:
            with replacing(self._folder / f"{key}.json", JSON) as stream:
                stream.write(json.dumps(asdict(reply)).encode())
