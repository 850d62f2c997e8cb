"""The CPU time and the size of `publish site`, and the time of a board's page against the board's size."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2

from benchmarks.generate import write_results
from benchmarks.measure import command_cost

ROUNDS = 5


def site(scratch: Path, results: int) -> None:
    store, folder = scratch / f"store-{results}", scratch / f"site-{results}"
    write_results(scratch / "results.json", results)
    command_cost(store, "ingest", scratch / "results.json")
    cost = command_cost(store, "publish", "site", folder, "--base-iri", "https://example.org/kg/")
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    print(
        f"publish site, {results:,} results: {cost.cpu_seconds:.1f} s of CPU, {cost.peak_megabytes:,.0f} MB of memory,"
        f" {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB, the largest {max(sizes) / 1e6:,.0f} MB"
    )


def board_page(scratch: Path, results: int) -> None:
    """Each round starts a server, so that no cache helps. The data page warms it up."""
    store, listing = scratch / f"board-{results}", scratch / "boards.json"
    write_results(scratch / "results.json", results, one_board=True)
    command_cost(store, "ingest", scratch / "results.json")
    command_cost(store, "leaderboards", "--format", "json", output=listing)
    path = json.loads(listing.read_text())[0]["board"].partition("/resource/")[2]
    command = [sys.executable, "-m", "metalead_kg", "--store", store, "serve", "--port", "0"]
    times = []
    for _ in range(ROUNDS):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = server.stderr.readline().split()[1]
                with httpx2.Client(base_url=url, timeout=600, trust_env=False) as client:
                    client.get("data").raise_for_status()
                    start = time.perf_counter()
                    client.get(path).raise_for_status()
                    times.append(time.perf_counter() - start)
            finally:
                server.terminate()
    print(f"the page of a board of {results:,} results: {statistics.median(times):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, nargs="*", default=[5000, 155_000], metavar="RESULTS")
    parser.add_argument("--boards", type=int, nargs="*", default=[200, 20_000], metavar="RESULTS")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for size in arguments.sites:
            site(Path(folder), size)
        for size in arguments.boards:
            board_page(Path(folder), size)
