"""Times whole commands, each in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def python_cost(*arguments: object, output: Path | None = None, checkout: Path | None = None) -> Cost:
    """What `python ARGUMENTS` takes, here or in another checkout. Its standard output goes to `output`, or nowhere."""
    start = time.perf_counter()
    with (output or Path(os.devnull)).open("wb") as stream:
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=stream, stderr=subprocess.PIPE, cwd=checkout
        )
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(map(str, arguments))} failed: {message.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def command_cost(
    store: Path, *arguments: object, output: Path | None = None, checkout: Path | None = None
) -> Cost:
    return python_cost("-m", "metalead_kg", "--store", store, *arguments, output=output, checkout=checkout)
