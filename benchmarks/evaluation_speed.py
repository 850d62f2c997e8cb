"""The evaluation queries against the same queries on rdflib, and `evaluate` on ten times the papers."""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import pyoxigraph as ox
import rdflib

from benchmarks.generate import BASELINE, PAPERS_A_FIELD, papers
from metalead_kg import KnowledgeGraph
from metalead_kg.evaluate.metrics import measure
from metalead_kg.evaluate.options import Options
from metalead_kg.evaluate.pairing import Gold, pair
from metalead_kg.evaluate.scoring_graph import ScoringGraph
from metalead_kg.evaluate.sides import opening_sides
from metalead_kg.store import open_store
from metalead_kg.store.base import Solutions

ROUNDS = 3
MISTAKES = [{}] * 7 + [{"Experiment-Type": BASELINE}, {"Test-Dataset": "Another"}, {"Result": 55.55}]


class RdflibGraph(ScoringGraph):
    """The same triples and the same query texts, on rdflib's engine."""

    def _load(self, turtle: Iterator[str]) -> None:
        self._graph = rdflib.Graph()
        for document in turtle:
            self._graph.parse(data=document, format="turtle")

    def _solve(self, query: str) -> Solutions:
        def literal(term: rdflib.Literal | None) -> ox.Literal | None:
            if term is None:
                return None
            return ox.Literal(str(term), datatype=ox.NamedNode(term.datatype or rdflib.XSD.string))

        answer = self._graph.query(query)
        return Solutions([str(name) for name in answer.vars], [tuple(map(literal, row)) for row in answer])


def write_sides(folder: Path, copies: int = 1, *, crowded: bool = False) -> tuple[Path, Path]:
    """A run and its gold. The run finds four results in five, and gets three in ten of those wrong.

    Each copy of the 43 papers has scores of its own, and boards of its own unless `crowded`. So ten times the
    papers are exactly ten times the gold.
    """

    def copied(record: dict[str, object], copy: int) -> dict[str, object]:
        test = record["Test-Dataset"] if crowded else f"{record['Test-Dataset']} {copy}"
        return record | {"Test-Dataset": test, "Result": round(record["Result"] + copy / 1000, 3)}

    chance = random.Random(0)
    gold = {
        f"{paper[:5]}{copy}{paper[6:]}": [copied(record, copy) for record in records]
        for paper, records in islice(papers(), PAPERS_A_FIELD)
        for copy in range(copies)
    }
    run = {
        paper: [record | chance.choice(MISTAKES) for record in records if chance.random() < 0.8]
        for paper, records in gold.items()
    }
    paths = folder / f"run-{copies}.json", folder / f"gold-{copies}.json"
    for path, side in zip(paths, (run, gold), strict=True):
        path.write_text(json.dumps({paper: {"TDMs": records} for paper, records in side.items()}))
    return paths


def cpu_seconds(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def growth(folder: Path, *, crowded: bool) -> str:
    kg = KnowledgeGraph(folder / "no-store")
    sizes = [write_sides(folder, copies, crowded=crowded) for copies in (1, 10)]
    kg.evaluate(*sizes[0])  # imports would flatter the ratio
    rounds = [
        [cpu_seconds(lambda sides=sides: kg.evaluate(*sides)) for sides in sizes] for _ in range(ROUNDS)
    ]
    small, large = (statistics.median(seconds for seconds, _ in costs) for costs in zip(*rounds, strict=True))
    tuples = [evaluation[0]["counts"]["gold_tuples"] for _, evaluation in rounds[0]]
    return (
        f"{PAPERS_A_FIELD} papers ({tuples[0]:,} gold tuples) {small:.2f} s,"
        f" {10 * PAPERS_A_FIELD} papers ({tuples[1]:,}) {large:.2f} s, {large / small:.1f} times"
    )


def against_rdflib(folder: Path) -> str:
    run_file, gold_file = write_sides(folder)
    with opening_sides(open_store(folder / "no-store")) as sides:
        gold = Gold(sides.open(gold_file), Options())
        run = pair(gold, sides.open(run_file), "run", Options())
    graphs = [kind(gold.papers, gold.tuples, run.tuples) for kind in (ScoringGraph, RdflibGraph)]
    (ours, scores), (peer, peer_scores) = (
        cpu_seconds(lambda g=g: measure(g, (), "type").overall) for g in graphs
    )
    if scores != peer_scores:
        raise SystemExit(f"The two answers differ:\n{scores}\n{peer_scores}")
    return f"Oxigraph {ours:.2f} s, rdflib {peer:.1f} s, {peer / ours:.0f} times"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print("evaluate, with more boards:  ", growth(Path(scratch), crowded=False), flush=True)
        print("evaluate, with larger boards:", growth(Path(scratch), crowded=True), flush=True)
        print("The queries, on 43 papers:   ", against_rdflib(Path(scratch)))


if __name__ == "__main__":
    main()
