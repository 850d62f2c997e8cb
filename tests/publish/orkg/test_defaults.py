"""What an upload keeps back, keeps apart and reuses without being told to."""

import pytest

from metalead_kg.errors import InputError
from tests.publish.orkg.data import TAGGERS, TITLED
from tests.support import columns, row


def scores(orkg):
    return sorted(result[5] for result in orkg.graph.results())


def test_the_library_writes_only_when_told_to(orkg, kg, write):
    kg.ingest(write("toy.json", TITLED))
    plan = kg.publish_orkg(orkg.url)
    kg.publish_orkg(orkg.url, confirm=lambda plan: False)
    kg.publish_orkg(orkg.url, confirm=lambda plan: True, dry_run=True)
    assert (plan.count("to create"), orkg.writes, "dry_run=False" in plan.notes[-1]) == (2, [], True)
    assert kg.publish_orkg(orkg.url, confirm=lambda plan: True).count("created") == 2


@pytest.mark.parametrize(
    ("licence", "is_sent"),
    [
        ("CC BY-NC 4.0", False),
        ("cc_by_sa_4.0", False),
        ("https://creativecommons.org/licenses/by-nc-sa/4.0/", False),
        ("Creative Commons Attribution-NonCommercial", False),
        ("ODbL-1.0", False),
        ("Ask Ann first", False),
        ("CC-BY-4.0", True),
        ("CC0-1.0", True),
        ("Apache-2.0", True),
    ],
)
def test_a_restrictive_source_stays_back_unless_it_is_named(orkg, kg, write, licence, is_sent):
    kg.ingest(write("theirs.json", [row(70, title=TAGGERS)]), licence=licence)
    kg.ingest(write("mine.json", [row(80, title=TAGGERS, method="Mine")]))
    report = kg.publish_orkg(orkg.url, dry_run=False)
    assert scores(orkg) == [70] * is_sent + [80]
    assert any(f"theirs ({licence})" in note for note in report.notes) != is_sent
    kg.publish_orkg(orkg.url, dry_run=False, sources=["mine", "theirs"])
    assert scores(orkg) == [70, 80]


def test_papers_with_code_is_share_alike_though_its_files_dont_say_so(orkg, kg, write):
    rows = [{"model_name": "Net", "paper_title": TAGGERS, "metrics": {"F1": "70"}}]
    datasets = [{"dataset": "ToyNER", "sota": {"metrics": ["F1"], "rows": rows}}]
    kg.ingest(write("pwc.json", [{"task": "NER", "datasets": datasets, "subtasks": []}]))
    with pytest.raises(InputError, match="CC BY-SA"):
        kg.publish_orkg(orkg.url, dry_run=False, types="all")


@pytest.mark.parametrize(
    ("paper", "doi"), [("1810.04805", "10.48550/arXiv.1810.04805"), ("N18-1202", "10.18653/v1/N18-1202")]
)
def test_a_paper_is_found_by_a_doi_with_capitals(orkg, kg, write, paper, doi):
    there = orkg.graph.add("resource", "Its Published Title", ["Paper"], dois=[doi])
    kg.ingest(write("a.json", [row(90, paper, title=TAGGERS)]))
    assert columns(kg.publish_orkg(orkg.url, dry_run=False).papers, "status", "orkg_id") == [
        ("extended", there)
    ]
