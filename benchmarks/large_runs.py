"""Measures `extract` on a growing folder: its peak memory, and what ten more papers cost.

    python -m benchmarks.large_runs [FOLDER]

The papers are the wide ones of the corpus (METALEAD_KG_CORPUS) unless a folder is given. One process reads them.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.measure import python_cost

ADDED = 10


def measure(name: str, papers: list[Path], cache: Path, output: Path) -> None:
    cost = python_cost("-m", "metalead_kg", "extract", "-j1", "--cache", cache, "-o", output, *papers)
    print(f"{name:24}{len(papers):5} papers{cost.cpu_seconds:7.1f} s of CPU{cost.peak_megabytes:6.0f} MB")


def main() -> None:
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=corpus / "wide" / "papers")
    papers = sorted(parser.parse_args().folder.glob("*.pdf"))
    if len(papers) <= 2 * ADDED:
        parser.error(f"give a folder of more than {2 * ADDED} PDFs, or set METALEAD_KG_CORPUS.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = folder / "run.json"
        measure("a tenth", papers[::10], folder / "small", output)
        measure("all but ten", papers[:-ADDED], folder / "large", output)
        measure("with ten more", papers, folder / "large", output)
        measure("again", papers, folder / "large", output)
        kept = sum(file.stat().st_size for file in (folder / "large").rglob("*") if file.is_file())
        print(f"The cache holds {kept / len(papers) / 1000:.0f} kB a paper.")


if __name__ == "__main__":
    main()
