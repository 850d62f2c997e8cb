import re

import matplotlib
import pytest

from metalead_kg.errors import UsageError
from metalead_kg.show.plots.queries import has_plot
from tests.support import row

# query -> words that its plot of the example must show
SHOWN = {
    "ablation-spread": "90.28 / 80.76 / 91.21",
    "accuracy-on-the-line": "F1: n = 5, slope 0.726, r = 0.9932",
    "coverage": "Text Chunking",
    "datasets-by-year": "Gigaword",
    "gains": "93.5 / 94.3",
    "generalisation-gap": "1911.10390: ROUGE-1, Gigaword → Newsroom (same test set)",
    "metrics-by-year": "BERTScore",
    "negative-results": "91.85 / 91.93",
    "progress": "LUKE",
    "train-test-differences": "(cross-domain)",
    "transfer-matrix": "40.89",
    "variations-that-win": "20.24 / 20.34",
    "weak-baselines": "earlier result",
}


def texts_of(answer, path):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        answer.plot(path)
    return re.findall(r">([^<>]+)</text>", path.read_text(encoding="utf-8"))


def test_every_plot_is_tried(example):
    assert {query["name"] for query in example.queries() if has_plot(query["name"])} == SHOWN.keys()


@pytest.mark.parametrize("query", SHOWN)
def test_a_plot_shows_its_answer(example, tmp_path, query):
    few = (
        {"metric": "ROUGE-1"} if query == "transfer-matrix" else {"metric": "F1"} if "-line" in query else {}
    )
    parameters = {"progress": {"metric": "F1"}, "weak-baselines": {"lag": 1}}.get(query, few)
    assert SHOWN[query] in texts_of(example.query(query, parameters), tmp_path / "plot.svg")


def test_a_plot_says_what_it_leaves_out(kg, write, tmp_path):
    kg.ingest(write("many.json", [row(50, metric=f"$M_{n}$") for n in range(27)]))
    texts = texts_of(kg.query("metrics-by-year"), tmp_path / "plot.svg")
    assert "The 25 most used, of 27. Parameters choose others." in texts
    assert "$M_0$" in texts


def test_nothing_to_draw_is_an_error_and_no_file(kg, write, cli, tmp_path):
    kg.ingest(write("one.json", [row(50, "undated"), row(51, "undated", test="ToyNER Dev")]))
    path = tmp_path / "plot.png"
    for query in ("negative-results", "gains", "progress", "accuracy-on-the-line"):
        with pytest.raises(UsageError, match="nothing to draw"):
            kg.query(query).plot(path)
    refused = cli("query", "near-best", "--plot", path)
    assert (refused.exit_code, path.exists()) == (2, False)
    assert "These have one: ablation-spread" in refused.stderr
    assert cli("query", "coverage", "--plot", path).exit_code == 0
    assert path.read_bytes().startswith(b"\x89PNG")
