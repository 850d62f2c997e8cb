import pytest

from metalead_kg.errors import InputError
from tests.support import columns, row

PAPER = "2401.00001"
SCORES = {
    ("Ant [3]", "Alpha / F1"): 50,
    ("Ant [3]", "Beta / F1"): 60,
    ("Bee", "Alpha / F1"): 60,
    ("Bee", "Beta / F1"): 70,
}
ADDED = {"paper": PAPER, "method": "Cat", "task": "NER", "test": "Alpha", "metric": "F1", "score": "80"}


def extraction(scores=SCORES, paper=PAPER, **labels):
    """Table 2 of a paper, as an engine gives it."""
    records = []
    for (system, heading), score in scores.items():
        left, top = 100 * (heading[0] == "B"), 20 * "ABC".index(system[0])
        place = {"page": 3, "table": "Table 2", "row": system, "column": heading}
        fields = {"method": system, "train": None, "test": heading.split()[0], "confidence": 0.9} | labels
        records.append(
            row(score, paper, evidence=place | {"box": [left, top, left + 30, top + 10]}, **fields)
        )
    return records


def entry(change, **where):
    action = {"exclude": True} if change is None else {"set": change}
    return {"where": {"paper": PAPER, **where}, "count": "all", "reason": "See the paper.", **action}


def cells(kg, *more):
    return sorted(columns(kg.leaderboard(all_rows=True), "method", "test", "score", *more), key=str)


@pytest.fixture
def run(kg, write):
    """Ingests records as the source "run", in the place of those before."""

    def ingest(records):
        kg.ingest(write("run.json", records), replace=True)

    ingest(extraction())
    return ingest


@pytest.mark.parametrize(
    ("where", "scores"),
    [
        ({"table": 2}, [50, 60, 60, 70]),
        ({"table": "table 2", "column": "Alpha / F1"}, [50, 60]),
        ({"column": "beta"}, [60, 70]),
        ({"page": 3, "row": "ant"}, [50, 60]),
        ({"row": "Bee", "column": "Beta"}, [70]),
    ],
)
def test_results_are_chosen_by_their_place(kg, run, where, scores):
    assert sorted(columns(kg.correct([entry(None, **where)], dry_run=True), "score")) == scores


def test_a_place_that_matches_nothing_gets_the_labels_that_there_are(kg, run):
    with pytest.raises(InputError, match="Its column is one of: Alpha / F1; Beta / F1"):
        kg.correct([entry(None, table=2, column="Gamma")])


def test_a_row_and_a_column_cross_and_each_can_be_given_again(kg, run):
    kg.correct([entry({"test": "Gama"}, column="Beta")])
    kg.correct([entry({"method": "Wasp"}, row="Bee")])
    kg.correct([entry({"test": "Gamma"}, column="Beta")])
    assert cells(kg) == [
        ("Ant", "Alpha", 50),
        ("Ant", "Gamma", 60),
        ("Wasp", "Alpha", 60),
        ("Wasp", "Gamma", 70),
    ]
    kg.correct([entry(None, row="Ant"), entry({"test": "Delta"}, column="Beta")])
    assert cells(kg) == [("Wasp", "Alpha", 60), ("Wasp", "Delta", 70)]


def test_conditions_are_set_one_by_one(kg, run):
    run(extraction(Conditions={"num_fewshot": "0", "prompting": "CoT"}))
    changed = kg.correct(
        [
            entry({"conditions": "5-shot"}, row="Ant", column="Alpha"),
            entry({"conditions": {"prompting": "unknown"}}, row="Ant", column="Beta"),
            entry({"conditions": "none"}, row="Bee", conditions={"shots": "zero"}),
        ]
    )
    assert [change.partition(" → ")[2] for change in columns(changed, "change")] == [
        "prompting=chain of thought, shots=5",
        "shots=0",
        "none",
        "none",
    ]
    assert cells(kg, "conditions")[1:3] == [("Ant", "Beta", 60, {"shots": "0"}), ("Bee", "Alpha", 60, {})]


def test_a_doubt_and_a_scale_are_settled(kg, write):
    kg.ingest(write("a.json", [row(25.2), row(0.9, "2001.00002"), row(30, "2001.00003", Doubt="not found")]))
    assert columns(kg.leaderboard(), "score") == [25.2]
    settled = ((0.9, {"scale": "fraction"}), (30, {"doubt": None}))
    kg.correct({"where": {"score": score}, "set": change, "reason": "r"} for score, change in settled)
    assert columns(kg.leaderboard(), "score") == [90, 30, 25.2]


def test_a_place_is_of_one_paper_in_one_source(kg, run, write):
    kg.ingest(write("gold.json", extraction(confidence=1) + extraction(paper="2401.00002")))
    with pytest.raises(InputError, match="matches in the sources run, gold"):
        kg.correct([entry(None, table=2)])
    with pytest.raises(InputError, match="Give the `paper`"):
        kg.correct([entry(None) | {"where": {"source": "gold", "table": 2}}])
    kg.correct([entry(None, row="Ant")], sources="gold")
    kg.correct([entry(None, row="Bee", column="Beta")], sources="run", replace=True)
    assert columns(kg.corrections(), "source") == ["run", "gold", "gold"]


def test_corrections_survive_a_new_extraction(kg, run):
    one_cell = {"where": {"score": 60, "method": "Ant"}, "set": {"score": 61}, "reason": "Misread."}
    kg.correct([entry({"test": "Gamma"}, column="Beta"), one_cell, entry(None, row="Bee", column="Alpha")])
    run(extraction(SCORES | {("Cat", "Beta / F1"): 80}, f"{PAPER}v2.pdf", test="Other", confidence=0.5))
    assert cells(kg) == [
        ("Ant", "Gamma", 61),
        ("Ant", "Other", 50),
        ("Bee", "Gamma", 70),
        ("Cat", "Gamma", 80),
    ]


def test_a_correction_waits_for_its_cell_and_takes_no_other(kg, run):
    kg.correct([{"where": {"score": 60, "method": "Ant"}, "exclude": True, "reason": "An oracle."}])
    run(extraction({("Bee", "Alpha / F1"): 60}, method="Ant"))
    assert cells(kg) == [("Ant", "Alpha", 60)]
    assert columns(kg.corrections(), "row", "change") == [
        ("Ant [3]", "none: the source no longer has this result")
    ]
    run(extraction(confidence=0.7))
    assert cells(kg) == [("Ant", "Alpha", 50), ("Bee", "Alpha", 60), ("Bee", "Beta", 70)]


def test_without_a_place_a_result_is_known_by_its_method_and_score(kg, run):
    run([row(60, method="Ant", test="Alpha"), row(60, method="Ant", test="Beta"), row(70, method="Bee")])
    kg.correct({"where": w, "exclude": True, "reason": "r"} for w in ({"test": "Alpha"}, {"score": 70}))
    run([row(60, method="Ant", test="Beta", confidence=0.5), row(70, method="Bee", test="Renamed")])
    assert cells(kg) == [("Ant", "Beta", 60)]


def test_a_missing_result_is_added_once(kg, run):
    def scores():
        return columns(kg.leaderboard(test="Alpha", all_rows=True), "score")

    for score in ("8", "80"):
        (added,) = kg.correct([{"add": ADDED | {"score": score, "table": "Table 2"}, "reason": "Missed."}])
    assert (scores(), columns(kg.corrections(), "change")) == ([80, 60, 50], ["added"])
    for records in (
        extraction(paper=f"{PAPER}.pdf"),
        extraction(SCORES | {("Cat", "Alpha / F1"): 80}),
        extraction(),
    ):
        run(records)
        assert scores() == [80, 60, 50]
    kg.remove_corrections(added["id"])
    assert scores() == [60, 50]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "Bee", "score": 60}, "the source run has this result"),
        ({"paper": "2401.00002", "source": "run"}, "the source doesn't have this paper"),
        ({"paper": "2401.00002"}, "say which `source` gets the result: one, two"),
        ({"score": "high"}, "is not a number"),
        ({"page": "iv"}, "the page is a number"),
        ({"conditions": "hard"}, "A condition is NAME=VALUE"),
    ],
)
def test_an_addition_that_cannot_be_made_says_why(kg, run, write, change, message):
    kg.ingest([write("one.json", [row(1.5, "2401.00002")]), write("two.json", [row(2.5, "2401.00002")])])
    with pytest.raises(InputError, match=message):
        kg.correct([{"add": ADDED | change, "reason": "Missed."}])


def test_a_task_chooses_only_its_own_results_on_listed_benchmarks(kg, write):
    kg.ingest(write("a.json", [row(60, task="Exams", test="MMLU"), row(70, task="Riddles", test="GSM8K")]))
    chosen = kg.correct([{"where": {"task": "riddles"}, "count": "all", "exclude": True, "reason": "r"}])
    assert columns(chosen, "score") == [70]
