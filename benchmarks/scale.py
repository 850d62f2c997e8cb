"""How time and memory grow with the store, on generated data. Prints Markdown tables as it goes."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.generate import dataset_name, write_results
from benchmarks.measure import Cost, command_cost, python_cost
from metalead_kg import KnowledgeGraph
from metalead_kg.namespaces import BASE
from metalead_kg.publish.formats import FORMATS

PARTS = ("ingest", "quick", "compact", "exports", "queries")
BULK_LOAD = "import sys, pyoxigraph; pyoxigraph.Store(sys.argv[1]).bulk_load(path=sys.argv[2])"
RDFLIB_LOAD = "import sys, rdflib; rdflib.Dataset().parse(sys.argv[1])"
MOST_FOR_RDFLIB = 200_000  # it keeps everything in memory
DATASET = dataset_name(0, 0, 0)  # its boards are the same at every size
ROUNDS = 7


def ingest(stores: dict[int, Path], *, compare: bool) -> None:
    header("results", "ingest", "memory", "disk", "bulk_load", "ratio", "ratio of CPU time", "rdflib")
    for size, store in stores.items():
        source, quads, floor = (store.with_suffix(suffix) for suffix in (".json", ".nq", ".floor"))
        shutil.rmtree(store, ignore_errors=True)
        write_results(source, size)
        ours = command_cost(store, "ingest", source)
        disk = sum(path.stat().st_size for path in store.rglob("*")) / 2**20
        cells = [f"{size:,}", f"{ours.seconds:.1f} s", f"{ours.peak_megabytes:.0f} MB", f"{disk:,.0f} MB"]
        if compare:
            command_cost(store, "export", "-o", quads)
            peer = python_cost("-c", BULK_LOAD, floor, quads)
            rdflib = python_cost("-c", RDFLIB_LOAD, quads) if size <= MOST_FOR_RDFLIB else None
            cells += [
                f"{peer.seconds:.1f} s, {peer.peak_megabytes:,.0f} MB",
                f"{ours.seconds / peer.seconds:.2f}",
            ]
            cells += [f"{ours.cpu_seconds / peer.cpu_seconds:.2f}"]
            cells += [f"{rdflib.seconds:.1f} s, {rdflib.peak_megabytes:,.0f} MB" if rdflib else "not run"]
            shutil.rmtree(floor)
            quads.unlink()
        line(*cells)


def quick(stores: dict[int, Path]) -> None:
    """The sizes take turns in each round, so that a busy moment slows them all."""
    small = next(iter(stores.values())).with_name("small.json")
    write_results(small, 100, seed=7)
    commands = {
        "leaderboard": ("leaderboard", DATASET, "f1"),
        "stats": ("stats",),
        "leaderboards WORD": ("leaderboards", DATASET),
        "ingest 100 results": ("ingest", small),
        "remove them": ("remove", small.stem),
    }
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(ROUNDS):
        for name, command in commands.items():
            for size, store in stores.items():
                times[name][size].append(command_cost(store, *command).seconds)
    for size, store in stores.items():
        times["a board's page"][size] = list(page_times(store))
    header("median time", *(f"{size:,}" for size in stores))
    for name, by_size in times.items():
        first, *others = map(statistics.median, by_size.values())
        line(name, f"{first:.2f} s", *(f"{other:.2f} s ({other / first:.2f})" for other in others))


def page_times(store: Path) -> Iterator[float]:
    """Each board's page is asked for once, so no cache helps; the first warms the server up."""
    boards = [row["board"].removeprefix(BASE) for row in KnowledgeGraph(store).leaderboards(DATASET)]
    with serving(store) as address:
        for number, board in enumerate(boards):
            start = time.perf_counter()
            urllib.request.urlopen(
                urllib.request.Request(address + board, headers={"Accept": "text/html"})
            ).read()
            if number:
                yield time.perf_counter() - start


@contextmanager
def serving(store: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "metalead_kg", "--store", store, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for text in server.stderr for word in text.split() if word.startswith("http://"))
        finally:
            server.terminate()


def growth(stores: dict[int, Path], title: str, commands: dict[str, tuple[str, ...]]) -> None:
    """CPU time and peak memory. In brackets: the time a result, over that at the size before."""
    header(title, *(f"{size:,}" for size in stores))
    for name, command in commands.items():
        cells, before = [], None
        for size, store in stores.items():
            cost: Cost = command_cost(store, *command)
            ratio = f" ({cost.cpu_seconds / size / before:.2f})" if before else ""
            cells.append(f"{cost.cpu_seconds:.1f} s{ratio}, {cost.peak_megabytes:,.0f} MB")
            before = cost.cpu_seconds / size
        line(name, *cells)


def header(*cells: str) -> None:
    print()
    line(*cells)
    line(*["---"] * len(cells))


def line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3_568, 155_000, 1_550_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these exports and queries")
    parser.add_argument("--folder", type=Path, help="keep the stores here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stores = {size: (options.folder or Path(scratch)) / str(size) for size in options.sizes}
        if "ingest" in options.parts:
            ingest(stores, compare=True)
        elif absent := {size: store for size, store in stores.items() if not store.exists()}:
            ingest(absent, compare=False)
        if "quick" in options.parts:
            quick(stores)
        if "compact" in options.parts:
            growth(stores, "compact", {"compact": ("compact",)})
        exports = {name: ("export", "--format", name) for name in FORMATS}
        queries = {
            row["name"]: ("query", row["name"], "--format", "csv")
            for row in KnowledgeGraph().queries()
            if all(parameter.startswith("[") for parameter in row["parameters"])
        }
        for part, commands in (("exports", exports), ("queries", queries)):
            if part in options.parts:
                growth(stores, part, {n: c for n, c in commands.items() if n in (options.only or commands)})


if __name__ == "__main__":
    main()
