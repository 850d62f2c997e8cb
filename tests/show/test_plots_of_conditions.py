import matplotlib
import pytest

from tests.support import row


@pytest.mark.parametrize("query", ["progress", "gains", "transfer-matrix", None])
def test_a_plot_keeps_conditions_apart_and_needs_no_task(kg, write, tmp_path, query):
    results = [
        row(score, paper, kind, task=None, train=train, Conditions={"shots": shots})
        for shots in ("0", "5")
        for train in ("ToyNER", "Elsewhere")
        for score, paper, kind in (
            (50, "2001.00001", "proposed"),
            (40, "2001.00001", "baseline"),
            (60, "2101.00001", "proposed"),
        )
    ]
    kg.ingest(write("a.json", results))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        (kg.query(query) if query else kg.leaderboard()).plot(tmp_path / "plot.svg")
    picture = (tmp_path / "plot.svg").read_text()
    assert ("(shots=0)" in picture, "(shots=5)" in picture, "None" in picture) == (True, True, False)
