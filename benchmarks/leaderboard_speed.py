"""The whole `leaderboard` command against a script that answers the same from the Turtle export with rdflib."""

import json
import os
import statistics
import tempfile
from pathlib import Path

from benchmarks.measure import command_cost, python_cost

ROUNDS = 3
PEER = '''
import json, sys, rdflib
graph = rdflib.Graph().parse(sys.argv[1])
rows = graph.query("""
    SELECT ?score ?paper ?type ?train WHERE {
      ?board mlkg:testName "CoNLL-2003 - English" ; mlkg:metricName "F1" ; mlkg:trainName ?train .
      ?result mlkg:onLeaderboard ?board ; mlkg:score ?score ;
              mlkg:reportedIn/rdfs:label ?paper ; mlkg:experimentType/skos:notation ?type .
    } ORDER BY DESC(?score)""")
json.dump([{"score": float(row.score), "paper": str(row.paper)} for row in rows], sys.stdout)
'''


def main() -> None:
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    with tempfile.TemporaryDirectory() as scratch:
        store, turtle, ours, theirs = (Path(scratch) / name for name in ("store", "gold.ttl", "a", "b"))
        command_cost(store, "ingest", corpus / "metalead" / "gold.json")
        command_cost(store, "export", "-o", turtle)
        board = ("--test", "CoNLL-2003 English", "--metric", "F1", "--all-rows", "--format", "json")
        rounds = [
            (
                command_cost(store, "leaderboard", *board, output=ours),
                python_cost("-c", PEER, turtle, output=theirs),
            )
            for _ in range(ROUNDS)
        ]
        answers = [
            sorted((row["score"], row["paper"]) for row in json.loads(p.read_text())) for p in (ours, theirs)
        ]
    if answers[0] != answers[1] or not answers[0]:
        raise SystemExit("The two answers differ.")
    command, peer = (
        statistics.median(cost.cpu_seconds for cost in costs) for costs in zip(*rounds, strict=True)
    )
    print(
        f"{len(answers[0])} rows: leaderboard {command:.2f} s, rdflib {peer:.2f} s, {peer / command:.1f} times"
    )


if __name__ == "__main__":
    main()
