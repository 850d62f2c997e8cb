"""Scores the `tables` engine against the METALEAD gold, on the papers whose PDFs the corpus has.

    python -m benchmarks.extraction_quality [--by-paper]

The corpus is found through METALEAD_KG_CORPUS. A closed-domain run is given the gold's three lists of names,
and nothing else of it. Figures are means over papers, in percent.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from metalead_kg import KnowledgeGraph, extract

# Set aside while the rules were written, measured once, and then used too. docs/extraction.md has that measure.
SET_ASIDE = (
    *("1511.08308", "1804.09849", "1809.08370", "1812.09471", "1905.12598"),
    *("1909.02188", "2001.04063", "2203.16804", "D18-1279"),
)
TARGET = 85.0
COLUMNS = ("precision", "recall", "f1", "score_f1")


def by_paper(run: Path, gold: Path, names: str) -> dict[str, dict[str, float]]:
    graph = KnowledgeGraph(run.with_name("unused.store"))
    rows = graph.evaluate(run, gold, names=names, papers=run, resamples=100).by_paper()
    return {row["paper"].removesuffix(".pdf"): row for row in rows}


def means(rows: list[dict[str, float]]) -> list[float]:
    return [sum(row[column] or 0 for row in rows) / len(rows) for column in COLUMNS]


def show(*labels: object, figures: list[float]) -> None:
    print("{:8}{:11}{:22}".format(*labels) + "".join(f"{figure:10.1f}" for figure in figures))


def main() -> int:
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--by-paper", action="store_true", help="show each paper too")
    options = parser.parse_args()
    gold = corpus / "metalead" / "gold.json"
    if not gold.exists():
        parser.error(f"{gold} does not exist. Set METALEAD_KG_CORPUS to the folder of the corpus.")

    print(f"{'domain':8}{'names':11}{'papers':22}" + "".join(f"{column:>10}" for column in COLUMNS))
    headline = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for domain, vocabulary in (("closed", gold), ("open", None)):
            run = Path(folder, f"{domain}.json")
            extract(corpus / "papers", vocabulary=vocabulary, jobs=os.cpu_count() or 1).write(run)
            for names in ("canonical", "exact"):
                rows = by_paper(run, gold, names)
                groups = {
                    "all": list(rows.values()),
                    "tuned on first": [row for paper, row in rows.items() if paper not in SET_ASIDE],
                    "set aside": [row for paper, row in rows.items() if paper in SET_ASIDE],
                }
                for group, members in groups.items():
                    if members:
                        show(domain, names, f"{group} ({len(members)})", figures=means(members))
                for paper, row in rows.items() if options.by_paper else ():
                    show("", "", paper, figures=means([row]))
                if (domain, names) == ("closed", "canonical"):
                    headline = means(groups["all"])[COLUMNS.index("f1")]
    print(
        f"Target, tuple F1 of {TARGET:.0f}, closed and canonical: {'met' if headline >= TARGET else 'MISSED'}"
    )
    return int(headline < TARGET)


if __name__ == "__main__":
    sys.exit(main())
