import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.evaluate.statistics import holm, intervals, paired_p_value
from tests.support import columns, row


def test_an_interval_is_the_binomial_one_for_scores_of_0_and_100():
    # The mean of 100 draws from half 0 and half 100 is Binomial(100, 0.5), whose central 95% is 40 to 60.
    assert intervals([[0, 100] * 50, [7] * 100], 20_000, seed=0) == [(40, 60), (7, 7)]


def test_the_seed_alone_decides_an_interval():
    values = [[number**0.5 for number in range(43)]]
    assert intervals(values, 500, seed=1) == intervals(values, 500, seed=1) != intervals(values, 500, seed=2)


def test_one_paper_has_no_interval():
    assert intervals([[50]], 500, seed=0) == [None]


@pytest.mark.parametrize(
    ("gaps", "p_value"),
    [([], 1), ([0, 0], 1), ([5] * 5 + [0] * 30, 2 / 32), ([1, 2, -3], 1), ([0.1, 0.2, 0.3, -0.1], 6 / 16)],
)
def test_few_differences_give_the_exact_p_value(gaps, p_value):
    assert paired_p_value(gaps, 10_000, seed=0) == p_value


def test_many_equal_differences_give_the_sign_test():
    # 15 or more of 20 on either side: 2 * 21,700 / 2**20.
    assert paired_p_value([1] * 15 + [-1] * 5, 50_000, seed=0) == pytest.approx(0.04139, abs=0.003)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_a_small_gap_is_called_noise_and_a_steady_one_is_not(write, tmp_path):
    gold = [row(score, f"2001.{paper:05}") for paper in range(1, 11) for score in (80, 90)]
    runs = [write("half.json", gold[::2]), write("all.json", gold), write("most.json", gold[1:])]
    evaluation = KnowledgeGraph(tmp_path / "absent").evaluate(runs, write("gold.json", gold))
    assert columns(evaluation.comparisons(), "run", "other", "f1_difference", "p_value", "significant") == [
        ("all", "most", 3.3333, 1, False),
        ("all", "half", 33.3333, 2 / 2**10, True),
        ("most", "half", 30, 2 / 2**9, True),
    ]
    assert any(
        "With 10 papers, 1 of the 3 differences in tuple F1 may be noise" in n for n in evaluation.notes
    )
    assert evaluation[0]["intervals"]["tuples"]["recall"] == [50, 50]
