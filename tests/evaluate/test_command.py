"""What a user of `evaluate` sees: scope, notes, listings, formats and plots."""

import csv
import io
import json

import pytest

from metalead_kg import KnowledgeGraph
from metalead_kg.errors import InputError, NotFoundError, UsageError
from tests.support import columns, row

FIRST, SECOND, THIRD = "2001.00001", "2001.00002", "2001.00003"
GOLD = [
    row(90),
    row(80, type="baseline"),
    row(30, task="Translation", metric="BLEU"),
    row(70, SECOND),
    row(60, THIRD),
]
# F1 by paper: 2 * 2 / (3 + 3), 100, and 0.
RUN = [row(90), row(80, type="baseline"), row(5, task="Parsing"), row(70, f"arXiv:{SECOND}v2")]


@pytest.fixture
def store(tmp_path):
    """Files need no store, so these tests never start a server."""
    return tmp_path / "absent"


@pytest.fixture
def files(write):
    return write("run.json", RUN), write("gold.json", GOLD)


def test_files_are_scored_without_a_store(cli, files, store):
    result = cli("evaluate", files[0], "--gold", files[1], "--format", "json")
    scores = json.loads(result.stdout)
    assert (scores["papers"], scores["tuples"]["f1"], scores["papers_missing"]) == (3, 55.5556, [THIRD])
    assert f"lacks 1 of the gold's 3 papers, and scores 0 there: {THIRD}" in result.stderr
    assert not store.exists()


def test_breakdowns(kg, files):
    evaluation = kg.evaluate(*files)
    assert columns(evaluation.by_paper(), "paper", "gold_tuples", "run_tuples", "matched", "f1") == [
        (FIRST, 3, 3, 2, 66.6667),
        (SECOND, 1, 1, 1, 100),
        (THIRD, 1, 0, 0, 0),
    ]
    assert columns(evaluation.by_task(), "task", "papers", "f1") == [
        ("NER", 3, 66.6667),
        ("Translation", 1, 0),
    ]


def test_a_subset_can_be_named_in_every_way(kg, files, write):
    folder = write(f"pdfs/{FIRST}.pdf", "").parent
    write(f"pdfs/{SECOND}v3.PDF", ""), write("pdfs/2001.09999.pdf", "")
    for papers in (
        f"{FIRST}.pdf, https://arxiv.org/abs/{SECOND}",
        [folder / f"{FIRST}.pdf", SECOND],
        write("list.txt", f"\ufeff# held out\r\n{FIRST}\r\n\r\n{SECOND}.pdf\r\n"),
        folder,
        files[0],
    ):
        (scores,) = kg.evaluate(*files, papers=papers)
        assert (scores["papers"], scores["tuples"]["f1"], scores["leaderboards"]["gold_boards"]) == (
            2,
            83.3333,
            3,
        )


def test_a_subset_is_never_quietly_smaller(kg, files):
    with pytest.raises(NotFoundError, match=f"2001.00007.*Nearest: {FIRST}"):
        kg.evaluate(*files, papers=[FIRST, "2001.00007"])
    with pytest.raises(UsageError, match="none of the gold's papers"):
        kg.evaluate(*files, papers=[])


def test_gold_tasks_only_is_stated(cli, files):
    result = cli("evaluate", files[0], "--gold", files[1], "--gold-tasks-only")
    assert "gold tasks only" in result.stdout.splitlines()[0]
    assert "66.67  55.56  60.00" in result.stdout
    assert "--gold-tasks-only left out 1 result." in result.stderr


def test_each_cause_of_error(kg, write):
    gold = [row(score) for score in range(81, 88)] + [row(40, metric="ROGUE-1")]
    run = [
        row(81),
        row(82, type="baseline"),
        row(83, test="Other", type="baseline"),
        row(84, metric="Accuracy"),
        row(85, task="Parsing"),
        row(86.1),
        row(40, metric="ROUGE-1"),
    ]
    errors = kg.evaluate(write("run.json", run), write("gold.json", gold)).errors()
    assert sorted(columns(errors, "gold_score", "cause", "differs")) == [
        (40, "spelling only", ["metric"]),
        (82, "wrong type", ["type"]),
        (83, "wrong dataset", ["test", "type"]),
        (84, "wrong metric", ["metric"]),
        (85, "wrong task", ["task"]),
        (86, "missed", []),
        (86, "score not in gold", ["score"]),
        (87, "missed", []),
    ]


def test_a_wrong_tuple_is_paired_with_the_likest_gold_tuple_that_is_still_open(kg, write):
    gold = [row(90, test="Alpha"), row(90, test="Beta"), row(50, test="OntoToy v5")]
    run = [row(90, test="Alpha"), row(90, test="Alphas"), row(89, test="Ontotoy (news)")]
    errors = kg.evaluate(write("run.json", run), write("gold.json", gold)).errors()
    assert columns(errors, "test", "gold_test") == [
        ("Alphas", "Beta"),
        ("Ontotoy (news)", "OntoToy v5"),
        (None, "OntoToy v5"),
    ]


def test_what_bends_a_score_is_said(cli, write):
    found = {key: value for key, value in row(90).items() if key != "paper"}
    run = {
        FIRST: {"Run": {"seen_gold": True}, "TDMs": [found, found | {"score": "n/a"}]},
        SECOND: {"Run": {"failure": "the server refused"}, "TDMs": []},
        "2009.00009": {"TDMs": [found]},
    }
    result = cli("evaluate", write("run.json", run), "--gold", write("gold.json", [*GOLD, row(1, None)]))
    assert result.exit_code == 0
    assert "run [gold's names, 1 unfinished]" in result.stdout
    for said in (
        f"could not finish 1 paper, and what it lacks there counts as missed: {SECOND}",
        "made with the gold's own names",
        "1 record can't be read",
        "1 paper that the gold lacks can't be scored: 2009.00009",
        "gold: 1 result without a paper",
    ):
        assert said in result.stderr


def test_a_run_that_leaves_some_types_out_has_a_column_for_them(kg, write):
    run = write("run.json", [row(1), row(2, type=None)])
    (scores,) = kg.evaluate(run, write("gold.json", [row(1), row(2)]))
    assert scores["experiment_type"]["confusion"]["proposed"] == {
        "baseline": 0,
        "proposed": 50,
        "variation": 0,
        "unknown": 50,
    }


@pytest.mark.parametrize(
    ("run", "gold", "message"),
    [
        ([row("n/a")], GOLD, "no usable result"),
        ('{"a.pdf": {"TDMs": [', GOLD, "cut off"),
        ("", GOLD, "it is empty"),
        (RUN, {}, "has no result for any paper"),
        (RUN, [row(1, None)], "has no result for any paper"),
    ],
)
def test_bad_sides_are_refused(kg, write, run, gold, message):
    with pytest.raises(InputError, match=message):
        kg.evaluate(write("run.json", run), write("gold.json", gold))


def test_wrong_usage(cli, files):
    run, gold = files
    assert "There is no file nothing.json" in cli("evaluate", "nothing.json", "--gold", gold).stderr
    for options in (["--by", "task", "--errors"], ["--errors", "--published"], ["--seed", 2**40]):
        assert cli("evaluate", run, "--gold", gold, *options).exit_code == 2


def test_runs_side_by_side_in_every_format(cli, files, write):
    odd = write("other/run.json", GOLD), write("a_b&c.json", [row(90, train=None, type=None)])
    arguments = ("evaluate", files[0], *odd, "--gold", files[1], "--published", "--format")
    results = {format: cli(*arguments, format) for format in ("json", "csv", "markdown", "latex", "table")}
    listed = json.loads(results["json"].stdout)
    assert [scores["run"] for scores in listed[:4]] == [
        str(files[0]),
        str(odd[0]),
        "a_b&c",
        "GPT-4.1 (published, closed)",
    ]
    assert [scores["published"] for scores in listed] == [False] * 3 + [True] * 19
    rows = list(csv.DictReader(io.StringIO(results["csv"].stdout)))
    assert [found["tuples.f1"] for found in rows[:4]] == ["55.5556", "100.0", "16.6667", "40.21"]
    assert [found["leaderboards.average_overlap"] for found in rows[3:]] == [""] * 19
    assert "| Gemini-2.5-Pro (published, closed) | 46.55 | 52.34 | 48.89 |" in results["markdown"].stdout
    assert r"a\_b\&c {[}4 fields] & 33.33 & 11.11 & 16.67" in results["latex"].stdout
    assert "AxCell (published, closed) [in doubt]" in results["table"].stdout
    assert "don't compare with the published ones: 3 papers are scored, not 43" in results["table"].stderr


def test_listings_for_people(cli, files):
    arguments = ("evaluate", files[0], "--gold", files[1], "--format", "markdown")
    assert "| Translation | 1 | 1 | 0 | 0 | 0.00 | 0.00 | 0.00 |" in cli(*arguments, "--by", "task").stdout
    assert (
        f"| {FIRST} | 3 | 3 | 2 | 66.67 | 66.67 | 66.67 | 100.00 |" in cli(*arguments, "--by", "paper").stdout
    )
    assert (
        f"| {THIRD} | missed | NER / ToyNER / ToyNER / F1 / 60 / proposed |"
        in cli(*arguments, "--errors").stdout
    )


def test_plots_show_the_figures(cli, files, write, tmp_path):
    import matplotlib

    scores, confusion = tmp_path / "scores.svg", tmp_path / "confusion.svg"
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        cli("evaluate", files[0], "--gold", files[1], "--plot", scores, "--plot-confusion", confusion)
    assert scores.read_text().count(">55.6<") == 3
    assert confusion.read_text().count(">100.0<") == 2
    untyped = write("untyped.json", [row(90, type=None)])
    assert (
        "no experiment types"
        in cli("evaluate", untyped, "--gold", files[1], "--plot-confusion", confusion).stderr
    )


def labelled(pairs, number=1):
    keys = [f"Experimental-type-ann{annotator}-round{number}" for annotator in (1, 2)]
    return [row(100 * number + i) | dict(zip(keys, pair, strict=True)) for i, pair in enumerate(pairs)]


# Observed agreement 0.7; by chance 0.5 * 0.6 + 0.5 * 0.4 = 0.5; so kappa is 0.4.
LABELS = [("baseline",) * 2] * 4 + [("proposed method",) * 2] * 3
LABELS += [("baseline", "proposed method"), *[("proposed method", "baseline")] * 2]


def test_kappa_between_two_sources(kg, write):
    sides = [
        write(f"{side}.json", [row(i, type=pair[side]) for i, pair in enumerate(LABELS)]) for side in (0, 1)
    ]
    assert columns(kg.agreement(*sides), "cores", "agreement", "kappa") == [(10, 70, 40)]


def test_kappa_between_annotators(cli, write):
    rounds = labelled([*LABELS, ("baseline", None), ("unsure", "baseline")]) + labelled(LABELS[:4], 2)
    result = cli("agreement", write("gold.json", rounds), "--format", "json")
    assert columns(json.loads(result.stdout), "round", "cores", "agreement", "kappa") == [
        (1, 10, 70, 40),
        (2, 4, 100, None),
    ]
    assert "1 label can't be read" in result.stderr
    assert "Kappa is undefined" in result.stderr


def test_kappa_needs_labels(store, files, write):
    with pytest.raises(InputError, match="no labels by two annotators"):
        KnowledgeGraph(store).agreement(files[1])
    with pytest.raises(InputError, match=r"untyped\.json has no experiment types"):
        KnowledgeGraph(store).agreement(files[1], write("untyped.json", [row(90, type=None)]))
