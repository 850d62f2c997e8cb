"""Does many tasks: in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from operator import call
from typing import Any, TypeVar

from metalead_kg.errors import InputError, UsageError

_Result = TypeVar("_Result")
_Task = Callable[[], _Result]

# Starting a process costs about as much as reading three papers.
_TASKS_FOR_A_PROCESS = 4
_AHEAD = 4
"""How many tasks each worker is given in advance. This is all that is held in memory."""


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise UsageError(f"jobs is {self.jobs}, and must be 1 or more.")

    def run(self, tasks: Iterable[_Task[_Result]], count: int) -> Iterator[_Result | None]:
        """The results in order, with None for a task that crashes every process that it is given to."""
        if self.scheduler:
            return _on_cluster(iter(tasks), self.scheduler)
        processes = min(self.jobs, count // _TASKS_FOR_A_PROCESS)
        return _in_processes(iter(tasks), processes) if processes > 1 else map(call, tasks)


def _in_processes(tasks: Iterator[_Task[_Result]], processes: int) -> Iterator[_Result | None]:
    waiting: deque[_Task[_Result]] = deque()
    while True:
        pool = _pool(processes)
        futures: deque[Future[_Result]] = deque()
        try:
            while True:
                waiting.extend(islice(tasks, _AHEAD * processes - len(waiting)))
                if not waiting:
                    return
                futures.extend([pool.submit(task) for task in islice(waiting, len(futures), None)])
                yield futures.popleft().result()
                waiting.popleft()
        except BrokenProcessPool:
            pass
        finally:
            pool.shutdown(cancel_futures=True)
        # Any task may have taken the pool with it, so the next one is tried alone.
        yield _alone(waiting.popleft())


def _alone(task: _Task[_Result]) -> _Result | None:
    with _pool(1) as pool:
        try:
            return pool.submit(task).result()
        except BrokenProcessPool:
            return None


def _pool(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _end_with_parent)


def _end_with_parent() -> None:
    """A parent that is killed can't stop its workers, so each watches it. Ctrl-C is left to the parent."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(tasks: Iterator[_Task[_Result]], scheduler: str) -> Iterator[_Result | None]:
    """Dask gives the tasks of a worker that dies to another."""
    with _connected(scheduler) as client:
        from distributed import KilledWorker

        futures: deque[Any] = deque()
        while True:
            try:
                room = _AHEAD * max(1, sum(client.nthreads().values())) - len(futures)
                futures.extend(client.submit(call, task, pure=False) for task in islice(tasks, max(0, room)))
                if not futures:
                    return
                result = futures.popleft().result()
            except KilledWorker:
                result = None
            except (CancelledError, OSError) as error:
                raise InputError(
                    f"The scheduler at {scheduler} was lost. Run this again to go on where it stopped."
                ) from error
            yield result


def _connected(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A cluster needs Dask. Install it with: pip install 'metalead-kg[dask]'") from None
    try:
        return Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Give its address, such as tcp://host:8786."
        ) from error
