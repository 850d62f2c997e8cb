"""Times reading a PDF, and extracting its results, against pymupdf4llm on the same pages and one core.

    python -m benchmarks.pdf_speed [FOLDER] [--every N]

The papers are those of the corpus (METALEAD_KG_CORPUS) unless a folder is given. Each program is warmed up
on one paper, so imports and the loading of models are not counted. Times are CPU seconds.
"""

import argparse
import contextlib
import importlib.util
import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

TARGET = 10.0
OURS = ("read", "extract")


def keep_to_one_core() -> None:
    """The peer's layout model is given one thread too: more would spin, and make it look slower than it is."""
    import onnxruntime

    class OneThread(onnxruntime.SessionOptions):
        def __init__(self) -> None:
            super().__init__()
            self.intra_op_num_threads = self.inter_op_num_threads = 1

    onnxruntime.SessionOptions = OneThread
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def programs() -> dict[str, Callable[[Path], object]]:
    import pymupdf4llm

    from metalead_kg import extract
    from metalead_kg.read.pdf.document import read_document

    def with_model(path: Path) -> object:
        pymupdf4llm.use_layout(True)
        return pymupdf4llm.to_markdown(str(path), use_ocr=False)

    def without_model(path: Path) -> object:
        pymupdf4llm.use_layout(False)
        return pymupdf4llm.to_markdown(str(path))

    return {
        # The peer reads the appendix, so these do too.
        "read": lambda path: read_document(path, appendix=True),
        "extract": lambda path: extract(path, appendix=True, cache=False).to_json(),
        "pymupdf4llm": with_model,
        "pymupdf4llm, no layout model": without_model,
    }


def measure(papers: list[Path], warm_up: Path) -> dict[str, float]:
    """The programs take turns on each paper, so that a busy machine slows them alike."""
    runs = programs()
    seconds = dict.fromkeys(runs, 0.0)
    with contextlib.redirect_stdout(io.StringIO()):
        for run in runs.values():
            run(warm_up)
        for paper in papers:
            for name, run in runs.items():
                start = time.process_time()
                run(paper)
                seconds[name] += time.process_time() - start
    return seconds


def main() -> int:
    corpus = Path(os.environ.get("METALEAD_KG_CORPUS", "../shared/data"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=corpus / "papers")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="time only every Nth paper")
    options = parser.parse_args()
    found = sorted(options.folder.glob("*.pdf"))
    if len(found) < 2:
        parser.error(f"{options.folder} holds fewer than two PDFs. Give a folder, or set METALEAD_KG_CORPUS.")
    if importlib.util.find_spec("pymupdf4llm") is None:
        parser.error("the peer is missing: pip install pymupdf4llm")
    keep_to_one_core()

    import pymupdf

    papers = found[1 :: options.every]
    pages = sum(pymupdf.open(paper).page_count for paper in papers)
    seconds = measure(papers, warm_up=found[0])
    print(f"{len(papers)} papers, {pages} pages, PyMuPDF {pymupdf.__version__}")
    for name, spent in seconds.items():
        ratios = "".join(f"  {spent / seconds[ours]:5.1f} x {ours}" for ours in OURS if name not in OURS)
        print(f"{name:30}{1000 * spent / pages:7.1f} ms a page{ratios}")
    ratio = seconds["pymupdf4llm"] / seconds["extract"]
    print(
        f"Target, extract {TARGET:.0f} times faster than pymupdf4llm: {'met' if ratio >= TARGET else 'MISSED'}"
    )
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
