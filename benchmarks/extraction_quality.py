"""Scores the `tables` engine on papers that it was not trained on.

    python -m benchmarks.extraction_quality [--labels FILE]

Recent papers are scored cell by cell, by the corpus's own scorer. METALEAD's papers are in the training set, so
they are scored only with FILE from `python -m training --save-labels FILE`, in which each paper is labelled by
models that never saw it. A closed-domain run is given the gold's three lists of names, and nothing else of it.
The corpus is found through METALEAD_KG_CORPUS. Figures are means over papers, in percent.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from metalead_kg import KnowledgeGraph, extract

COLUMNS = ("precision", "recall", "f1", "score_f1")
JOBS = os.cpu_count() or 1


def score_recent_papers(corpus: Path, run: Path) -> None:
    labels = corpus / "wide" / "labels"
    papers = [corpus / "wide" / "papers" / f"{file.stem}.pdf" for file in sorted(labels.glob("*.json"))]
    extract(papers, jobs=JOBS).write(run)
    subprocess.run([sys.executable, corpus.parent / "tools" / "score_cells.py", labels, run], check=True)


def score_metalead(corpus: Path, labels: Path, run: Path) -> None:
    gold, graph = corpus / "metalead" / "gold.json", KnowledgeGraph(run.with_name("unused.store"))
    print(f"\n{'domain':8}{'names':11}" + "".join(f"{column:>10}" for column in COLUMNS))
    for domain, vocabulary in (("closed", gold), ("open", None)):
        extract(corpus / "papers", vocabulary=vocabulary, labels=labels, jobs=JOBS).write(run)
        for names in ("canonical", "exact"):
            rows = graph.evaluate(run, gold, names=names, papers=run, resamples=100).by_paper()
            figures = (mean(row[column] or 0 for row in rows) for column in COLUMNS)
            print(f"{domain:8}{names:11}" + "".join(f"{figure:10.1f}" for figure in figures))


def main() -> None:
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--labels", type=Path, metavar="FILE", help="cross-validated labels")
    options = parser.parse_args()
    if not (corpus / "wide").exists():
        parser.error(f"{corpus} holds no papers. Set METALEAD_KG_CORPUS to the folder of the corpus.")
    with tempfile.TemporaryDirectory() as folder:
        score_recent_papers(corpus, Path(folder, "recent.json"))
        if options.labels:
            score_metalead(corpus, options.labels, Path(folder, "metalead.json"))


if __name__ == "__main__":
    main()
