import json
import shlex

import pytest

from metalead_kg.curate.audit.checks import CHECKS
from metalead_kg.errors import NotFoundError
from tests.support import columns, row

A, B, C = "2001.00001", "2002.00002", "2003.00003"


def test_clean_results_give_no_finding(kg, cli, write):
    kg.ingest(write("clean.json", [row(90), row(85, type="baseline"), row(20, metric="Perplexity")]))
    result = cli("audit")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "Nothing suspect was found.\n")
    assert cli("audit", "--format", "json").stdout == "[]\n"
    with pytest.raises(NotFoundError, match="Nearest: mixed-scales"):
        kg.audit("mixed-scale")


def test_scales(kg, write):
    accuracy = {"metric": "Accuracy"}
    rows = [row("0.9", A, **accuracy), row("25.2", B, **accuracy), row("0.951", C), row(90, B)]
    kg.ingest(write("scales.json", rows))
    found = kg.audit("mixed-scales")
    assert columns(found, "paper", "metric") == [(A, "Accuracy"), (C, None)]
    assert found[0]["reason"].startswith("1 score (0.9) not ranked")
    assert "1 score of 2003.00003 (0.951) taken for fractions" in found[1]["reason"]
    kg.correct(write("fix.yaml", found[0]["entry"]))
    assert columns(kg.leaderboard(metric="Accuracy"), "score") == [90, 25.2]


def test_each_finding_has_all_its_results_and_an_entry_that_settles_it(kg, cli, write):
    suspects = {
        "mixed-scales": [row(score, "2004.00004", test="Scales") for score in ("0.9", "0.8")],
        "in-doubt": [
            row(70, test="Doubts", Doubt="not in the PDF"),
            row(71, test="Doubts", Doubt="not in the PDF"),
        ],
        "near-duplicate-names": [row(50, test="Gigawrod"), row(51, train="Gigawrod Dev")],
        "doubtful-cross-domain": [row(score, train="Zork", test="Zork Attic") for score in (50, 51)],
        "assumed-direction": [row(score, metric="-log p") for score in (3, 4)],
    }
    others = [row(50, B, test="Scales"), row(52, test="Gigaword"), row(80, C, test="Both")]
    twice = [row(120, test="Range"), row(99, B, "baseline", test="Gigaword")]
    kg.ingest(write("one.json", [*others, *twice, *(r for rows in suspects.values() for r in rows)]))
    kg.ingest(write("two.json", [*twice, row(81, C, test="Both")]))
    found = kg.audit()
    assert [(f["check"], len(f["ids"])) for f in found] == [(check, 2) for check in CHECKS]
    assert cli("corrections", "apply", write("all.yaml", cli("audit", "--entries").stdout)).exit_code == 0
    for entry in columns(found, "entry"):
        assert not entry.startswith("metalead-kg") or cli(*shlex.split(entry)[1:]).exit_code == 0
    assert columns(kg.audit(), "subject") == ["source one"]  # its fractions are now converted


def test_conditions_and_methods_are_honoured_and_a_task_may_be_unknown(kg, write):
    zero, five = ({"task": None, "Conditions": {"shots": shots}} for shots in ("0", "5"))
    ours = [row(60, **zero), row(70, **five), row(65, type="baseline", method="BERT-large [3]", **five)]
    theirs = [row(70, **five), row(75, type="baseline", method="BERTLARGE", **five)]
    kg.ingest([write("ours.json", ours), write("theirs.json", theirs)])
    place = "2001.00001: F1 on ToyNER, shots=5"
    assert columns(kg.audit(), "check", "subject") == [
        ("baseline-on-top", place),
        ("sources-disagree", place),
    ]


def test_a_new_initial_makes_a_new_name(kg, write):
    names = [
        "MMLU",
        "CMMLU",
        "JMMLU",
        "QMMLU",
        "xmmlu",
        "ZorkQA",
        "mZorkQA",
        "ZorkQAg",
        "ZorkQB",
        "Quuxly",
        "QuuxlyX",
    ]
    kg.ingest(write("names.json", [row(50, test=name) for name in names]))
    assert kg.audit("near-duplicate-names") == []


def test_a_part_of_a_dataset_that_passes_for_another_domain(kg, cli, write):
    pairs = [("Zork", "Zork Attic"), ("Quux Small", "Quux"), ("Zork", "Zorkmid"), ("Zork", "Zork German")]
    kg.ingest(write("parts.json", [row(80, train=train, test=test) for train, test in pairs]))
    found = kg.audit("doubtful-cross-domain")
    assert columns(found, "subject") == ["dataset Quux Small", "dataset Zork Attic"]
    for remedy in columns(found, "remedy"):
        assert cli(*shlex.split(remedy.partition("metalead-kg")[2])).exit_code == 0
    assert columns(kg.query("cross-domain"), "test") == ["Zork German", "Zorkmid"]
    assert kg.audit("doubtful-cross-domain") == []


def test_ranges(kg, write):
    scores = {
        "F1": (101, -2, 100, 0),
        "Perplexity": (0.5, 1, 250),
        "WER": (-1, 140),
        "Spearman": (-30, -101),
        "NLL": (-4,),
        "PSNR": (-3, 300),
    }
    rows = [row(score, metric=metric) for metric, values in scores.items() for score in values]
    kg.ingest([write("ranges.json", rows), write("again.json", rows[:1])])
    found = kg.audit("out-of-range")
    assert columns(found, "score") == [101, 0.5, -101]
    assert len(kg.audit("in-doubt")) == 2  # an F1 of -2 and a WER of -1 are taken for differences
    assert (found[0]["reason"], len(found[0]["ids"])) == ("The score is 101, and F1 is from 0 to 100.", 2)
    assert columns(kg.leaderboard(metric="F1"), "score") == [101, 100, 0]


def test_a_baseline_on_top_follows_the_direction(kg, write):
    rows = [
        *(row(90, A), row(92, B), row(91, A, "baseline"), row(92, A, "baseline"), row(95, A, "variation")),
        row(96.4, B, "baseline", method="Oracle"),
        *(
            row(score, A, kind, metric="PPL")
            for score, kind in ((23, "proposed"), (20, "baseline"), (40, "baseline"))
        ),
        row(99, A, "baseline", test="Nothing proposed"),
    ]
    kg.ingest(write("top.json", rows))
    assert columns(kg.audit("baseline-on-top"), "reason") == [
        "The baseline 96.4 (Oracle) beats the board's best proposed result, 92.",
        "The baseline 20 beats the board's best proposed result, 23.",
    ]


def test_the_remedy_of_an_assumed_direction_can_be_pasted(kg, cli, write):
    metric = {"metric": "Bob's drift"}
    rows = [row(3, **metric), row(5, type="baseline", **metric), row(1, metric="Cost ↓"), row(90)]
    kg.ingest([write("drift.json", rows), write("again.json", rows[:1])])
    [found] = kg.audit("assumed-direction")
    assert found["reason"] == (
        "That higher is better is a guess, and it ranks 2 results."
        " Proposed results are above the baselines in 0 of 1 comparison."
    )
    assert cli(*shlex.split(found["remedy"].partition("metalead-kg")[2])).exit_code == 0
    assert columns(kg.leaderboard(metric="Bob's drift"), "score") == [3, 5]
    assert kg.audit("assumed-direction") == []


def test_near_duplicate_names(kg, cli, write):
    alike = [
        ("test", "Gigaword", "Gigawrod"),
        ("test", "Hotel Reviews", "Hotel Review"),
        ("test", "Legal Case Notes", "LCN"),
        ("test", "ToyNER English", "ToyNER"),
        ("task", "Detection of Spam", "Spam Detection of"),
        ("metric", "Precision", "Precison"),
    ]
    apart = {
        "test": [
            "CoNLL-2000",
            "CoNLL-2001",
            "XNLI",
            "YNLI",
            "Talks EN-DE",
            "Talks DE-EN",
            "Talks DE",
            "Gigaword Dev",
        ],
        "task": ["Text to Image", "Image to Text"],
        "metric": [
            "Macro Overlap",
            "Micro Overlap",
            "chrF",
            "chrF++",
            "ROUGE-L",
            "ROUGE-S",
            "Hits@10",
            "Hits@100",
        ],
    }
    rows = [row(50, **{field: name}) for field, *names in alike for name in names]
    kg.ingest(
        write("names.json", rows + [row(50, **{f: name}) for f, names in apart.items() for name in names])
    )
    commands = [
        shlex.split(found["remedy"].partition("metalead-kg")[2]) for found in kg.audit("near-duplicate-names")
    ]
    assert {frozenset(command[3:]) for command in commands} == {frozenset(names) for _, *names in alike}
    assert commands[-1] == ["names", "alias", "metric", "Precison", "Precision"]
    assert cli(*commands[-1]).exit_code == 0
    assert len(kg.audit("near-duplicate-names")) == len(alike) - 1


def test_sources_that_disagree(kg, write):
    bare = {"type": None, "train": None}
    cases = {
        "Differs": ([row(91.71), row(91.2, type="baseline")], [row(91.24, **bare)]),
        "Named": ([row(80, type="baseline", method="CRF")], [row(81, type="baseline", method="crf")]),
        "Swapped": (
            [row(1.5, method="X"), row(2.5, method="Y")],
            [row(2.5, method="X"), row(1.5, method="Y")],
        ),
        "Zeros": ([row("38.90")], [row("38.94")]),
        "Rounded": ([row(92.6)], [row(92.61, **bare)]),
        "Fraction": ([row("0.926", metric="Recall")], [row(92.61, metric="Recall")]),
        "Fewer": ([row(90), row(91)], [row(91)]),
        "Variation": ([row(90), row(89, type="variation")], [row(89, **bare)]),
        "Baselines": ([row(70, type="baseline")], [row(71, type="baseline")]),
        "Training": ([row(90)], [row(93, train="Other")]),
        "Papers": ([row(90, B)], [row(93, C)]),
    }
    for side, name in enumerate(("ours.json", "theirs.json")):
        kg.ingest(write(name, [r | {"test": test} for test, sides in cases.items() for r in sides[side]]))
    found = kg.audit("sources-disagree")
    assert columns(found, "test") == ["Differs", "Named", "Swapped", "Zeros"]
    assert (found[0]["reason"], len(found[0]["ids"])) == ("ours has 91.71, and theirs has 91.24.", 2)
    assert kg.audit("sources-disagree", sources="ours") == []


def test_sources_that_disagree_on_a_type(kg, write):
    cases = {
        "Named": ([row(91, method="Mine")], [row(91.04, type="baseline", method="mine")]),
        "Unnamed": ([row(91)], [row(91, type="variation")]),
        "Tied": ([row(91), row(91, type="baseline")], [row(91, type="baseline")]),
        "Systems": ([row(91, method="X")], [row(91, type="baseline", method="Y")]),
        "Unknown": ([row(91, method="X")], [row(91, type=None, method="X")]),
    }
    for side, name in enumerate(("ours.json", "theirs.json")):
        kg.ingest(write(name, [r | {"test": test} for test, sides in cases.items() for r in sides[side]]))
    assert columns(kg.audit("sources-disagree"), "test", "reason") == [
        ("Named", "ours has 91 (Mine) as proposed, and theirs has 91.04 (Mine) as baseline."),
        ("Unnamed", "ours has 91 as proposed, and theirs has 91 as variation."),
    ]


def test_the_report(kg, cli, write):
    kg.ingest(write("odd.json", [row(120, task="Tagging", train="Wiki")]))
    [found] = json.loads(cli("audit", "--format", "json").stdout)
    result = cli("audit", "--check", "out-of-range")
    assert result.stdout.splitlines()[:4] == [
        "out-of-range: 1 finding",
        "  2001.00001: F1 on ToyNER, trained on Wiki (Tagging)",
        "      The score is 120, and F1 is from 0 to 100.",
        f"      id: {found['ids'][0]}",
    ]
    assert (result.exit_code, result.stderr) == (0, "1 finding: 1 out-of-range.\n")


def test_the_known_faults_of_the_gold(gold):
    found = gold.audit()
    assert set(columns(found, "check")) == {"mixed-scales", "baseline-on-top"}
    assert (found[0]["paper"], found[0]["reason"][:9]) == ("1812.09471", "37 scores")
    misfiled = {("1809.08370", 96.4), ("1908.08345", 31.24), ("2008.07772", 42.2), ("2002.03184", 20.5)}
    assert misfiled <= set(columns(found, "paper", "score"))
    assert 48.79 not in columns(found, "score")  # a low outlier, and a real ablation


def test_where_papers_with_code_disagrees_with_the_gold(kg, corpus, write):
    papers = ("1905.03197", "1709.04109", "1809.08370")
    gold = json.loads((corpus / "metalead" / "gold.json").read_bytes())
    some = write("gold.json", {name: paper for name, paper in gold.items() if name.startswith(papers)})
    kg.ingest([some, corpus / "pwc" / "nlp-progress.json"])
    reasons = {(f["paper"], f["metric"]): f["reason"] for f in kg.audit("sources-disagree")}
    assert "38.45" in reasons["1905.03197", "ROUGE-1"] and "has 38.9 " in reasons["1905.03197", "ROUGE-1"]
    assert "91.71" in reasons["1709.04109", "F1"] and "has 91.24 " in reasons["1709.04109", "F1"]
    assert ("1809.08370", "F1") not in reasons  # 92.6 and 92.61
