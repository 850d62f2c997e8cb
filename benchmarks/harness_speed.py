"""What reading each evaluation tool's files costs, at a usual size and at ten times that.

python -m benchmarks.harness_speed
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import fuzz_samples as samples
from benchmarks.measure import python_cost

READ = """
import pathlib, sys, time
from metalead_kg.read import read_file
def count(path):
    return sum(1 for reading in read_file(path) for item in reading.items if getattr(item, "record", None))
count(pathlib.Path(sys.argv[1]))  # loads the reader and the vocabulary
start = time.process_time()
print(count(pathlib.Path(sys.argv[2])), time.process_time() - start)
"""


def _write(path: Path, content: object) -> Path:
    path.write_text(json.dumps(content, indent=2))
    return path


def lm_eval(folder: Path, size: int) -> Path:
    tasks = [f"suite{n // 50}_task{n}" for n in range(size)]
    groups = {f"suite{n}": tasks[50 * n : 50 * n + 50] for n in range(size // 50)}
    results = dict.fromkeys([*tasks, *groups], samples.LM_EVAL["results"]["hellaswag"])
    return _write(folder / "a.json", samples.LM_EVAL | {"results": results, "group_subtasks": groups})


def mteb(folder: Path, size: int) -> Path:
    scores = {f"{name}_at_{k}": 0.5 for name in ("ndcg", "map", "nauc_map") for k in (1, 3, 5, 10, 100)}
    for n in range(size):
        _write(folder / f"{n}.json", samples.MTEB | {"task_name": f"Toy{n}", "scores": {"test": [scores]}})
    return folder


def inspect(folder: Path, size: int) -> Path:
    sample = samples.INSPECT["samples"][0] | {"events": [{"event": "model", "text": "word " * 100}] * 20}
    return _write(folder / "a.json", samples.INSPECT | {"samples": [sample] * size})


def helm(folder: Path, size: int) -> Path:
    stats = [samples.HELM_STATS[0] | {"name": {"name": f"score_{n}", "split": "test"}} for n in range(50)]
    for n in range(size):
        (run := folder / str(n)).mkdir()
        _write(run / "run_spec.json", samples.HELM_SPEC | {"name": f"toy{n}"})
        _write(run / "stats.json", stats)
    return folder


def every_eval_ever(folder: Path, size: int) -> Path:
    records = [samples.EVERY_EVAL_EVER | {"model_info": {"id": f"toy/zork{n}"}} for n in range(size)]
    return _write(folder / "a.json", records)


def parquet(folder: Path, size: int) -> Path:
    """Tasks of 20 rows, in which each row has the keys of 1,000 metrics, and a value for one."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    metrics = pa.struct([(f"Metric{n}", pa.string()) for n in range(1000)])
    sota = pa.struct([("rows", pa.list_(pa.struct([("model_name", pa.string()), ("metrics", metrics)])))])
    datasets = pa.list_(pa.struct([("dataset", pa.string()), ("sota", sota)]))
    rows = [
        [{"model_name": f"M{m}", "metrics": {f"Metric{n % 1000}": "50"}} for m in range(20)]
        for n in range(size)
    ]
    tables = pa.array([[{"dataset": "Toy", "sota": {"rows": each}}] for each in rows], datasets)
    pq.write_table(
        pa.table({"task": [f"T{n}" for n in range(size)], "datasets": tables}), folder / "a.parquet"
    )
    return folder / "a.parquet"


FORMATS: dict[str, tuple[Callable[[Path, int], Path], int, str]] = {
    "lm-evaluation-harness": (lm_eval, 500, "tasks"),
    "MTEB": (mteb, 200, "files"),
    "Inspect": (inspect, 1000, "samples"),
    "HELM": (helm, 30, "runs"),
    "Every Eval Ever": (every_eval_ever, 1000, "records"),
    "Parquet": (parquet, 200, "tasks"),
}


def main() -> None:
    if sys.argv[1:]:  # in a process of its own, or the readers would inherit its peak memory
        print(FORMATS[sys.argv[1]][0](Path(tempfile.mkdtemp(dir=sys.argv[2])), int(sys.argv[3])))
        return
    for name, (_, usual, unit) in FORMATS.items():
        with tempfile.TemporaryDirectory() as scratch:
            output, paths = Path(scratch, "output"), []
            for size in (1, usual, 10 * usual):
                python_cost("-m", __spec__.name, name, scratch, size, output=output)
                paths.append(output.read_text().strip())
            for size, path in zip((usual, 10 * usual), paths[1:], strict=True):
                peak = python_cost("-c", READ, paths[0], path, output=output).peak_megabytes
                results, seconds = output.read_text().split()
                print(
                    f"{name:22} {size:6,} {unit:8} {int(results):7,} results {float(seconds):5.2f} CPU s {peak:4.0f} MB"
                )


if __name__ == "__main__":
    main()
