"""Runs a query in a process of its own: Oxigraph has no time limit, and a deep query can crash it."""

import json
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from metalead_kg.errors import QueryError, QueryLimitError
from metalead_kg.store.base import Answer, Limits, solutions_of

_PACKAGE_PARENT = str(Path(__file__).parents[2])
_START = "import sys; sys.path.append(sys.argv[1]); from metalead_kg.store.worker import main; main()"


def run_in_worker(target: dict[str, Any], query: str, limits: Limits) -> Answer:
    """`target` is an embedded store's "database" and "graphs", or a server's "url" and "places"."""
    request = {**target, "query": query, "limits": asdict(limits)}
    with tempfile.TemporaryFile() as output:
        worker = subprocess.run(
            [sys.executable, "-P", "-c", _START, _PACKAGE_PARENT],
            input=json.dumps(request).encode(),
            stdout=output,
            stderr=subprocess.PIPE,
            check=False,
        )
        if worker.returncode:
            raise _failure(worker.returncode, worker.stderr.decode(errors="backslashreplace"), limits)
        output.seek(0)
        if output.read(1) == b"G":
            return [quad.triple for quad in ox.parse(output, ox.RdfFormat.N_TRIPLES)]
        answer = ox.parse_query_results(output, ox.QueryResultsFormat.JSON)
        return solutions_of(answer) if isinstance(answer, ox.QuerySolutions) else bool(answer)


def _failure(status: int, message: str, limits: Limits) -> QueryError:
    if status == -signal.SIGALRM:
        excess = f"The query ran past its time limit of {limits.seconds:g} s. Narrow it, or allow more time."
    elif status == -signal.SIGXFSZ:
        excess = f"The answer is larger than the limit of {limits.answer_bytes // 2**20:,} MiB. Add a LIMIT."
    elif status == -signal.SIGSEGV or "overflowed its stack" in message:
        return QueryError("The query is too long or nested too deeply.")
    elif status in (-signal.SIGABRT, -signal.SIGKILL) or "MemoryError" in message:
        excess = f"The query needs more than its {limits.memory_bytes // 2**20:,} MiB of memory. Narrow it."
    else:
        return QueryError(
            message.strip().rpartition("\n")[2] or f"The query's process ended with status {status}."
        )
    return QueryLimitError(excess)
