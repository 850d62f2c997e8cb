"""Measures `serve`, run as its own process on loopback.

load:  20 clients browse and query for a minute, beside an ingest and a runaway query. Only that query may fail.
scale: the same boards' pages, each asked for once, from a store of 155,000 results and from one of 3,568.
"""

import argparse
import http.client
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from benchmarks.generate import write_results
from metalead_kg import KnowledgeGraph
from metalead_kg.namespaces import BASE

SMALL, LARGE, ADDED = 3_568, 155_000, 500
MOST_RATIO = 2
QUERY_SECONDS = 10
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
COUNT = "SELECT (COUNT(*) AS ?n) { ?result a mlkg:Result }"


class Reply(NamedTuple):
    status: int
    text: str
    seconds: float


class Client:
    def __init__(self, address: str) -> None:
        self._connection = http.client.HTTPConnection(address, timeout=120)

    def get(self, path: str, accept: str = "*/*") -> Reply:
        started = time.perf_counter()
        try:
            self._connection.request("GET", f"/{path}", headers={"Accept": accept})
            response = self._connection.getresponse()
            return Reply(response.status, response.read().decode(), time.perf_counter() - started)
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            return Reply(0, repr(error), time.perf_counter() - started)


def sparql(query: str) -> str:
    return f"sparql?{urlencode({'query': query, 'format': 'csv'})}"


def command(store: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "metalead_kg", "--store", str(store), *map(str, arguments)]


def filled(store: Path, results: int, scratch: Path) -> Path:
    if not store.exists():
        write_results(scratch / "generated.json", results)
        KnowledgeGraph(store).ingest(scratch / "generated.json")
    return store


@contextmanager
def served(store: Path) -> Iterator[str]:
    arguments = command(store, "serve", "--port", 0, "--timeout", QUERY_SECONDS)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        with ThreadPoolExecutor(1) as reader:
            try:
                address = urlsplit(server.stderr.readline().split()[1]).netloc
                reader.submit(sys.stderr.writelines, server.stderr)
                yield address
            finally:
                server.send_signal(signal.SIGINT)


def board_paths(store: Path) -> dict[str, int]:
    return {row["board"].removeprefix(BASE): row["results"] for row in KnowledgeGraph(store).leaderboards()}


def load(scratch: Path, clients: int, seconds: float) -> bool:
    store = filled(scratch / "load", SMALL, scratch)
    write_results(scratch / "added.json", ADDED, seed=1)
    boards = list(board_paths(store))
    papers = [
        r["paper"].removeprefix(BASE) for r in KnowledgeGraph(store).query("SELECT * { ?paper a mlkg:Paper }")
    ]
    ranked = "SELECT ?score {{ ?result mlkg:onLeaderboard <{}> ; mlkg:score ?score }} ORDER BY DESC(?score)"
    requests = {
        "board": [b + filters for b in boards for filters in ("", "?type=proposed", "?best=paper")],
        "paper": papers,
        "listing": ["", "leaderboards", "leaderboards?page=2", "tasks", "papers", "task/summarization"],
        "search": [f"search.json?q={word}" for word in ("rouge", "named+f1", "ba", "1501")],
        "turtle": [f"{board}.ttl" for board in boards],
        "sparql": [sparql(ranked.format(BASE + board)) for board in boards],
    }
    replies: dict[str, list[Reply]] = defaultdict(list)

    def browse(seed: int) -> None:
        chance, client = random.Random(seed), Client(address)
        while time.monotonic() < end:
            kind = chance.choice(list(requests))
            replies[kind].append(client.get(chance.choice(requests[kind])))

    with served(store) as address, ThreadPoolExecutor(clients + 1) as pool:
        end = time.monotonic() + seconds
        browsing = [pool.submit(browse, seed) for seed in range(clients)]
        time.sleep(seconds / 6)
        runaway = pool.submit(Client(address).get, sparql(RUNAWAY))
        subprocess.run(command(store, "ingest", scratch / "added.json"), check=True)
        in_time = time.monotonic() < end
        counted = Client(address).get(sparql(COUNT)).text.split()[-1]
        for client in browsing:
            client.result()
        stopped = runaway.result()

    print(
        f"{clients} clients for {seconds:g} s, without pauses\n\n"
        f"{'':8}{'requests':>9}{'errors':>8}{'median':>10}{'95%':>10}"
    )
    for kind in requests:
        times = [1000 * reply.seconds for reply in replies[kind]]
        errors = sum(reply.status != 200 for reply in replies[kind])
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{kind:8}{len(times):9,}{errors:8}{median:7,.0f} ms{high:7,.0f} ms")
    failures = [reply for own in replies.values() for reply in own if reply.status != 200]
    print(f"\nErrors: {len(failures)}", *(f"  {f.status} {f.text[:200]}" for f in failures[:5]), sep="\n")
    print(f"The runaway query: {stopped.status} after {stopped.seconds:.1f} s. {stopped.text.strip()}")
    print(
        f"Results after the ingest: {counted} (expected {SMALL + ADDED}); "
        f"it ended {'during' if in_time else 'after'} the load"
    )
    return not failures and stopped.status == 503 and counted == str(SMALL + ADDED)


def scale(scratch: Path, stores: list[Path]) -> bool:
    stores = [filled(store, size, scratch) for store, size in zip(stores, (SMALL, LARGE), strict=True)]
    small, large = map(board_paths, stores)
    warming, *boards = [board for board, results in small.items() if large.get(board) == results][:101]
    with served(stores[0]) as first, served(stores[1]) as second:
        clients = Client(first), Client(second)
        for client in clients:  # opens the store and compiles the templates
            client.get(warming)
        pairs = [[client.get(board) for client in clients] for board in boards]
        others = {
            path: [[Client(address).get(path) for _ in range(2)] for address in (first, second)]
            for path in ("paper/arxiv-1501.00001", "", "task/summarization", "search?q=rouge")
        }
    asked = (*pairs, *(side for sides in others.values() for side in sides))
    assert all(reply.status == 200 for replies in asked for reply in replies)
    medians = [statistics.median(1000 * pair[side].seconds for pair in pairs) for side in (0, 1)]
    ratio = medians[1] / medians[0]
    print(f"{'':48}{SMALL:>14,}{LARGE:>16,}")
    print(f"{f'median of {len(boards)} boards, none cached':48}{medians[0]:11.1f} ms{medians[1]:13.1f} ms")
    for path, sides in others.items():
        cells = (" / ".join(f"{1000 * reply.seconds:,.0f}" for reply in side) for side in sides)
        print(f"{f'/{path}, first and second time':48}{next(cells):>11} ms{next(cells):>13} ms")
    print(f"\nA board's page takes {ratio:.2f} times as long in the large store (at most {MOST_RATIO}).")
    return ratio <= MOST_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=("load", "scale"), default="load")
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument(
        "--stores", type=Path, nargs=2, metavar=("SMALL", "LARGE"), help="keep and reuse scale's stores"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.part == "load":
            met = load(scratch, options.clients, options.seconds)
        else:
            met = scale(scratch, options.stores or [scratch / "small", scratch / "large"])
    sys.exit(0 if met else "The target is missed.")


if __name__ == "__main__":
    main()
