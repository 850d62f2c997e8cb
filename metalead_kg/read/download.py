"""The published data sets that `fetch` knows, and their download."""

import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from metalead_kg.errors import InputError, UsageError, not_found
from metalead_kg.read.fields import is_web_link
from metalead_kg.version import USER_AGENT

MAX_DOWNLOAD_BYTES = 256 * 2**20
TIMEOUT_SECONDS = 30


class Published(NamedTuple):
    url: str
    licence: str
    credit: str


PUBLISHED = {
    "metalead": Published(
        "https://raw.githubusercontent.com/RoelTim/metalead/main/annotations/metalead_annotations.json",
        "CC BY-NC 4.0",
        "METALEAD, annotated by Timmer, Bölücü and Wan (CSIRO Data61)",
    )
}


def published(name: str) -> Published:
    if name not in PUBLISHED:
        raise not_found("published data set", name, PUBLISHED)
    return PUBLISHED[name]


def download(url: str, target: Path) -> None:
    if not is_web_link(url):
        raise UsageError(
            f"'{url}' is not an http or https address. For a file on this machine, use `ingest`."
        )
    request = urllib.request.Request(url, headers={"User-Agent": USER_AGENT})
    try:
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MAX_DOWNLOAD_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        cause = error if hasattr(error, "code") else getattr(error, "reason", error)
        raise InputError(
            f"Can't download {url}: {cause}. Get the file another way and `ingest` it, or give --url."
        ) from None
    if len(content) > MAX_DOWNLOAD_BYTES:
        raise InputError(f"{url} is larger than the limit of {MAX_DOWNLOAD_BYTES // 2**20} MiB.")
    target.write_bytes(content)
