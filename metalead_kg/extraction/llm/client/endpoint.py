"""Which server is asked, and which key it may be sent."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from metalead_kg.errors import ModelError, UsageError
from metalead_kg.extraction.llm.client.options import Model
from metalead_kg.read.fields import is_web_link

OPENAI_KEY, AZURE_KEY, AZURE_TOKEN = "OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"
_OPENAI = "https://api.openai.com/v1"
_OPENAI_ORIGIN = re.compile(r"https://([a-z]+\.)?api\.openai\.com:443")
# The path tells nothing, as other providers end theirs in /openai/v1 too.
_AZURE_ORIGIN = re.compile(r"https://[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn):443")
_AZURE_V1 = "/openai/v1"


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    is_hosted: bool
    """By OpenAI or by Azure."""
    api_version: str | None
    """Only for Azure's older API, which has a path for each deployment."""
    key_variables: tuple[str, ...]
    """The variables of the environment whose key is for this server, the preferred one first."""

    @classmethod
    def of(cls, model: Model) -> "Endpoint":
        openai, azure = os.environ.get("OPENAI_BASE_URL"), os.environ.get("AZURE_OPENAI_ENDPOINT")
        url = model.base_url or (azure if model.api_version else openai or azure or _OPENAI)
        if not url:
            raise UsageError("An API version is for Azure. Give --base-url, or set AZURE_OPENAI_ENDPOINT.")
        if not (origin := _origin(url)):
            raise UsageError("The base URL is not a web address. Write it as http://localhost:8080/v1.")
        url = url.rstrip("/")
        is_openai = bool(_OPENAI_ORIGIN.fullmatch(origin))
        is_azure = bool(model.api_version or _AZURE_ORIGIN.fullmatch(origin) or origin == _origin(azure))
        keys = [AZURE_TOKEN, AZURE_KEY] if is_azure else []
        keys += [OPENAI_KEY] if is_openai or origin == _origin(openai) else []
        version = None
        if is_azure and not url.endswith("/v1"):
            version = model.api_version or os.environ.get("OPENAI_API_VERSION")
            url += "" if version else _AZURE_V1
        return cls(url, is_openai or is_azure, version, (model.key_env,) if model.key_env else tuple(keys))

    def key(self) -> tuple[str, str] | None:
        """The variable that holds the server's key, and the key."""
        for variable in self.key_variables:
            if key := os.environ.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise ModelError(f"{variable} holds a character that no key has. Copy it again.")
                return variable, key
        return None

    def __str__(self) -> str:
        """Without a password or a query, where a key may be."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _origin(url: str | None) -> str | None:
    if not (url and is_web_link(url)):
        return None
    parts = urlsplit(url)
    try:
        port = (443 if parts.scheme == "https" else 80) if parts.port is None else parts.port
    except ValueError:
        return None
    return f"{parts.scheme}://{parts.hostname}:{port}" if port else None
