"""Which model to ask and how, and what that took."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from metalead_kg.errors import UsageError

StrPath = str | os.PathLike[str]
WAITING = "it waits for the replies to its requests."
"""The failure of a paper whose requests were only written or counted."""


@dataclass(frozen=True)
class Model:
    """A model on OpenAI, Azure OpenAI or a compatible server. Its key comes from the environment."""

    name: str = ""
    """On Azure, the deployment. Only a dry run can do without."""
    _: KW_ONLY
    base_url: str | None = None
    """By default $OPENAI_BASE_URL, else $AZURE_OPENAI_ENDPOINT, else OpenAI."""
    api_version: str | None = None
    """Makes `base_url` an Azure endpoint."""
    key_env: str | None = None
    """The variable that holds this server's key. Without it, OpenAI's and Azure's go only to their own."""
    temperature: float | None = 0.0
    reasoning_effort: str | None = None
    max_tokens: int | None = None
    """The limit of one reply; by default the server's."""
    passage_tokens: int | None = None
    """How much text goes with the tables, for `retrieval` and `hybrid`."""
    prompts: StrPath | None = None
    """A folder whose files replace the built-in prompts of the same names."""
    concurrency: int = 4
    retries: int = 4
    timeout: float = 600.0
    cache: StrPath | bool = True
    """A folder for the replies; True for the user's cache folder, False for none."""
    requests: StrPath | None = None
    """Write the requests to this OpenAI Batch file, and send nothing."""
    replies: StrPath | Sequence[StrPath] = ()
    """Take the answers from these OpenAI Batch output files, and send nothing."""
    dry_run: bool = False
    """Only count the requests and their tokens."""
    notify: Callable[[str], None] | None = None
    """Called with what the user should know; by default it is logged as a warning."""

    def __post_init__(self) -> None:
        if not self.name.strip() and not self.dry_run:
            raise UsageError("No model is named. Give its name on your server with --model.")
        if self.key_env is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", self.key_env):
            raise UsageError("--key-env takes a variable's name, such as GEMINI_API_KEY, and not the key.")
        least = {"concurrency": 1, "retries": 0, "max_tokens": 1, "passage_tokens": 0, "temperature": 0}
        for option, limit in least.items():
            if (value := getattr(self, option)) is not None and not limit <= value < float("inf"):
                raise UsageError(f"{option} is {value}, and must be {limit} or more.")
        if not 0 < self.timeout < 1e6:
            raise UsageError(f"timeout is {self.timeout}, and must be a number of seconds above 0.")

    @property
    def is_offline(self) -> bool:
        return bool(self.dry_run or self.requests or self.replies)


@dataclass(slots=True)
class Usage:
    """What a run asked of its model, and what it still has to ask."""

    requests: int = 0
    """Answered in this run, by the server or from batch files."""
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    """Of `requests`, as far as the server counted them."""
    waiting: int = 0
    """Requests that were only written to a file, or only counted."""
    estimated_input_tokens: int = 0
    estimated_output_tokens: int = 0
    """Of `waiting`, without a model's reasoning."""
    requests_file: Path | None = None
    """Where they were written."""
