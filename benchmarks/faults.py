"""Kills writers, fills the disk, runs writers beside readers and makes hundreds of small ingests.

    python -m benchmarks.faults [--kills 200] [--ingests 300] [--store URL] [kills|disk|crowd|ingests]...

It counts how often the store then opens as the old state, as the new one, or as anything else, and fails on
the last. A state is everything that can be read: each triple, the sources, the rules and the records.
"""

import argparse
import hashlib
import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from operator import methodcaller
from pathlib import Path

from benchmarks.generate import write_results
from metalead_kg import KnowledgeGraph, MetaleadError
from metalead_kg.errors import StoreBusyError
from metalead_kg.query.view import open_view
from metalead_kg.store import open_store

Change = Callable[[KnowledgeGraph], object]
# A writer has nothing left to import, so that each kill lands in the write itself. It can't be forked from
# this process, whose database threads it would lack.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        f"metalead_kg.{name}"
        for name in ("api.knowledge_graph", "graph.ingest", "graph.name_rules", "store.remote.store")
    ]
)
_REFUSED = 3
_RESULTS = "SELECT (COUNT(*) AS ?n) { ?result a <https://w3id.org/metalead-kg/ontology#Result> }"


class Workload:
    """A store with two sources, and four writes to it, each with the write that takes it back."""

    def __init__(self, folder: Path, results: int, store: str | None = None) -> None:
        self.store = store or str(folder / "store")
        kept, old, new = files = [folder / f"{name}.json" for name in ("kept", "old", "new")]
        for seed, path in enumerate(files):
            write_results(path, results * (5 if path == kept else 1), seed)
        metric = next(iter(json.loads(old.read_text()).values()))["TDMs"][0]["Metric"]
        self.changes: dict[str, tuple[Change, Change]] = {
            "ingest": (methodcaller("ingest", new), methodcaller("remove", "new")),
            "replace": (
                methodcaller("ingest", new, name="old", replace=True),
                methodcaller("ingest", old, replace=True),
            ),
            "remove": (methodcaller("remove", "old"), methodcaller("ingest", old)),
            "names": (
                methodcaller("set_alias", "metric", metric, "Blip"),
                methodcaller("set_alias", "metric", metric, None),
            ),
        }
        self._scratch = folder
        KnowledgeGraph(self.store).ingest([kept, old])
        self.before = state(self.store)
        self.after: dict[str, str] = {}
        self.seconds: dict[str, float] = {}
        for name, (change, undo) in self.changes.items():
            start = time.perf_counter()
            change(KnowledgeGraph(self.store))
            self.seconds[name] = time.perf_counter() - start
            self.after[name] = state(self.store)
            undo(KnowledgeGraph(self.store))

    def start(self, name: str, file_limit: int | None = None) -> BaseProcess:
        """A process that is about to make a change."""
        process = _PROCESSES.Process(
            target=_write, args=(self.store, self.changes[name][0], self._scratch, file_limit)
        )
        process.start()
        return process

    def ending(self, name: str, file_limit: int | None = None) -> str:
        writer = self.start(name, file_limit)
        writer.join()
        return {0: "done", _REFUSED: "refused"}.get(writer.exitcode, "crashed")

    def outcome(self, name: str) -> str:
        """Which state the store is in. The old one is then restored, which shows that it can be written."""
        try:
            found = {self.before: "old", self.after[name]: "new"}.get(state(self.store), "mixed")
            if found == "new":
                self.changes[name][1](KnowledgeGraph(self.store))
        except MetaleadError:
            return "unusable"
        return found


def _write(location: str, change: Change, scratch: Path, file_limit: int | None) -> None:
    tempfile.tempdir = str(scratch)  # a killed writer leaves its temporary files
    if file_limit is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    try:
        change(KnowledgeGraph(location))
    except MetaleadError:
        raise SystemExit(_REFUSED) from None


def state(location: str) -> str:
    with open_view(open_store(location)) as view:
        lines = [f"{graph} {triple}" for graph in view.all_graphs for triple in view.snapshot.triples(graph)]
        lines += [repr(view.catalogue.rules), json.dumps(view.catalogue.stats)]
        for source in view.sources:
            with view.records(source) as records:
                lines += [f"{source.name} {entry!r}" for entry in records.entries()]
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()


def kills(work: Workload, count: int) -> Counter[tuple[str, str]]:
    """A writer that finishes before its moment is not counted, and the next is killed sooner."""
    chance = random.Random(0)
    outcomes: Counter[tuple[str, str]] = Counter()
    while outcomes.total() < count:
        name = list(work.changes)[outcomes.total() % len(work.changes)]
        with open_store(work.store).write():  # on a server, this waits for the last victim's lock to lapse
            pass
        writer = work.start(name)
        writer.join(chance.uniform(0, work.seconds[name]))
        writer.kill()
        writer.join()
        outcome = work.outcome(name)
        killed = writer.exitcode == -signal.SIGKILL
        work.seconds[name] *= 1.03 if killed else 0.8
        if killed or outcome != "new":
            outcomes[name, outcome if killed else "failed unprovoked"] += 1
    return outcomes


def file_size_limits(work: Workload, limits: list[int]) -> Counter[tuple[str, str]]:
    """A full disk that needs no privileges: no file may grow past a limit."""
    outcomes: Counter[tuple[str, str]] = Counter()
    for number, limit in enumerate(limits):
        name = list(work.changes)[number % len(work.changes)]
        ending = work.ending(name, limit)
        outcomes[ending, work.outcome(name)] += 1
    return outcomes


def full_disk(work: Workload, disk: Path, rooms: list[int]) -> Counter[tuple[str, str]]:
    """Each write, with this many bytes left on the store's disk. The store is read while it is still full."""
    outcomes: Counter[tuple[str, str]] = Counter()
    for room in rooms:
        for name in work.changes:
            with (disk / "ballast").open("wb") as ballast:
                os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - room)
            ending = work.ending(name)
            state(work.store)
            (disk / "ballast").unlink()
            outcomes[ending, work.outcome(name)] += 1
    return outcomes


def crowd(location: str, folder: Path, *, writers: int, readers: int, writes: int) -> Counter[str]:
    """Each writer adds sources of 20 results. Each reader checks that a state's graphs hold what it lists."""
    files = [[folder / f"w{writer}-{n}.json" for n in range(writes)] for writer in range(writers + 1)]
    for seed, path in enumerate(path for own in files for path in own):
        write_results(path, 20, seed)
    KnowledgeGraph(location).ingest(files.pop()[0])
    with _PROCESSES.Pool(writers + readers) as pool:
        reading = pool.starmap_async(_read_until, [(location, folder / "done")] * readers, chunksize=1)
        try:
            written = pool.starmap(_write_all, [(location, own) for own in files], chunksize=1)
        finally:
            (folder / "done").touch()
        counts = sum([*written, *reading.get()], Counter())
    counts["lost writes"] = 1 + writers * writes - len(KnowledgeGraph(location).sources())
    return counts


def _write_all(location: str, files: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    while counts["writes"] < len(files):
        try:
            KnowledgeGraph(location).ingest(files[counts["writes"]])
            counts["writes"] += 1
        except StoreBusyError:
            counts["writers told to wait"] += 1
    return counts


def _read_until(location: str, done: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    store = open_store(location)
    while not (done.exists() and counts):
        try:
            with open_view(store) as view:
                [(found,)] = view.snapshot.select(_RESULTS).rows
                counts["whole reads" if int(found.value) == 20 * len(view.sources) else "torn reads"] += 1
        except StoreBusyError:
            counts["reads to repeat"] += 1
        time.sleep(0.02)
    return counts


def small_ingests(folder: Path, count: int) -> dict[str, float]:
    """Sources of 50 results, one write each, against a store that got them all in one."""
    files = [folder / f"run{seed}.json" for seed in range(count)]
    stepwise, at_once = (KnowledgeGraph(folder / name) for name in ("stepwise", "at-once"))
    costs, sizes = [], []
    for seed, path in enumerate(files):
        write_results(path, 50, seed)
        costs.append(_cpu_seconds(lambda path=path: stepwise.ingest(path)))
        sizes.append(_megabytes(folder / "stepwise"))
    at_once.ingest(files)
    board = at_once.leaderboards()[0]
    names = {key: board[key] for key in ("task", "test", "metric")}
    reading = [
        min(_cpu_seconds(lambda kg=kg: kg.leaderboard(**names)) for _ in range(5))
        for kg in (stepwise, at_once)
    ]
    tenth = max(count // 10, 1)
    return {
        "CPU seconds an ingest, median of the first tenth": statistics.median(costs[:tenth]),
        "CPU seconds an ingest, median of the last tenth": statistics.median(costs[-tenth:]),
        "CPU seconds an ingest, mean": statistics.mean(costs),
        "CPU seconds an ingest, worst": max(costs),
        "MB at the end": sizes[-1],
        "MB at most": max(sizes),
        "MB when ingested at once": _megabytes(folder / "at-once"),
        "one leaderboard's time, to that in the store ingested at once": reading[0] / reading[1],
    }


def _cpu_seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_blocks * 512 for path in folder.rglob("*")) / 1e6


@contextmanager
def _small_disk(folder: Path) -> Iterator[Path | None]:
    """A 64 MB file system in memory, where this user may mount one."""
    mounted = False
    with suppress(OSError):
        command = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]
        mounted = subprocess.run(command, capture_output=True, check=False).returncode == 0
    try:
        yield folder if mounted else None
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def _run(part: str, folder: Path, options: argparse.Namespace) -> tuple[dict, bool]:
    """A part's counts, and whether all went as it should."""
    store = options.store and f"{options.store}#faults-{os.urandom(4).hex()}"
    if part == "kills":
        counts = kills(Workload(folder, 100, store), options.kills)
        return counts, all(outcome in ("old", "new") for _, outcome in counts)
    if part == "crowd":
        reads = crowd(store or str(folder / "store"), folder, writers=4, readers=4, writes=10)
        return reads, not (reads["torn reads"] or reads["lost writes"])
    if part == "ingests":
        return small_ingests(folder, options.ingests), True
    (folder / "disk").mkdir()
    with _small_disk(folder / "disk") as disk:
        work = Workload(folder, 100, str(folder / "disk" / "store"))
        if disk:
            counts = full_disk(work, disk, [0, *(int(4096 * 2 ** (n * 0.8)) for n in range(14))])
        else:
            print(
                "No file system could be mounted, so a limit on the size of files stands in for a full one."
            )
            counts = file_size_limits(work, [int(2 ** (n / 3)) for n in range(6, 66)])
    return counts, set(counts) <= {("refused", "old"), ("done", "new")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="kills, disk, crowd or ingests; by default all"
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--ingests", type=int, default=300)
    parser.add_argument(
        "--store", metavar="URL", help="a scratch server for kills and crowd; its stores stay"
    )
    options = parser.parse_args()
    known = ["kills", "crowd"] if options.store else ["kills", "disk", "crowd", "ingests"]
    if set(options.parts) - set(known):
        parser.error(f"the parts are {', '.join(known)}")
    failed = []
    for part in options.parts or known:
        with tempfile.TemporaryDirectory(prefix="metalead-kg-faults-") as folder:
            counts, passed = _run(part, Path(folder), options)
        print(part)
        for key, value in sorted(counts.items()):
            print(f"  {value:8.4g}  {key if isinstance(key, str) else ': '.join(key)}", flush=True)
        failed += [] if passed else [part]
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
