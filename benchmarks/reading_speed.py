"""What reading a table and a Papers with Code archive costs, beside a peer on the same results.

python -m benchmarks.reading_speed [--results N]
"""

import argparse
import csv
import gzip
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.generate import write_results
from benchmarks.measure import Cost, python_cost

READ = """
import pathlib, sys
from metalead_kg.read import read_file
items = (item for reading in read_file(pathlib.Path(sys.argv[1])) for item in reading.items)
assert sum(1 for item in items if getattr(item, "record", None)) == int(sys.argv[2])
"""
LOAD = "import gzip, json, sys; json.load(gzip.open(sys.argv[1]))"
FIELDS = ("Task", "Train-Dataset", "Test-Dataset", "Metric", "Result", "Experiment-Type")


def write_other_formats(original: Path) -> None:
    rows = [
        (paper, row) for paper, about in json.loads(original.read_text()).items() for row in about["TDMs"]
    ]
    with original.with_suffix(".csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("Paper", *FIELDS), *((p, *map(r.get, FIELDS)) for p, r in rows)])
    tables = defaultdict(list)
    for number, (paper, row) in enumerate(rows):
        url = f"https://arxiv.org/abs/{paper}"
        entry = {"model_name": f"Net {number}", "paper_url": url, "metrics": {row["Metric"]: row["Result"]}}
        tables[row["Task"], row["Test-Dataset"]].append(entry)
    with gzip.open(original.with_suffix(".gz"), "wt") as stream:
        tasks = [
            {"task": task, "subtasks": [], "datasets": [{"dataset": dataset, "sota": {"rows": entries}}]}
            for (task, dataset), entries in tables.items()
        ]
        json.dump(tasks, stream)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=200_000)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        write_results(options.write, options.results)
        write_other_formats(options.write)
        return
    with tempfile.TemporaryDirectory() as scratch:
        original = Path(scratch) / "results.json"
        # In a process of its own, or the others would inherit its peak memory.
        python_cost("-m", __spec__.name, "--results", options.results, "--write", original)
        costs: dict[str, Cost] = {
            name: python_cost("-c", READ, original.with_suffix(suffix), options.results)
            for name, suffix in (("METALEAD JSON", ".json"), ("CSV", ".csv"), ("Papers with Code", ".gz"))
        }
        costs["json.load of that archive"] = python_cost("-c", LOAD, original.with_suffix(".gz"))
    for name, cost in costs.items():
        ratio = cost.cpu_seconds / costs["METALEAD JSON"].cpu_seconds
        print(f"{name:26} {cost.cpu_seconds:6.1f} CPU s  {ratio:4.1f}x  {cost.peak_megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
