"""The form of labels: its file, and the way from meanings to labels and on to records."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from metalead_kg.extraction.labels.condensing import condensed
from metalead_kg.extraction.labels.expanding import meanings_of
from metalead_kg.extraction.labels.file import labels_json, read_labels
from metalead_kg.extraction.labels.records import outcome_of
from metalead_kg.extraction.labels.spots import Mark
from metalead_kg.model.labels import Label, Meaning, PaperLabels, TableLabels
from metalead_kg.names.folding import Names

# Cells are 50 by 12 points, so 61.5 is in the box (50, 12, 90, 22).
PAPER = """
# Zork
Table 1: Results.
| Model || A | B
| Quux || 61.5 | 20.1/30.2
| Zork || 63.5 | 22.3/33.4
"""
TABLE, COLUMN_B, LAST_ROW = (0, 0, 500, 200), (100, 0, 140, 200), (0, 24, 500, 34)

names = st.sampled_from(["", "a", "b"])
meanings = st.builds(
    lambda **fields: Meaning(**fields),
    test=names,
    metric=names,
    system=names,
    conditions=st.sampled_from([(), (("shots", "5"),), (("horizon", "96"), ("shots", "0"))]),
    confidence=st.sampled_from([0.25, 0.9]),
) | st.just(Meaning(skip="size", confidence=0.5))


@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 2), st.sampled_from([0, 9]), st.data())
def test_meanings_come_back_from_a_file_of_labels(tmp_path_factory, rows, columns, slots, overlap, data):
    marks = [
        Mark((50 * x, 12 * y, 50 * x + 40, 12 * y + 10 + overlap), slot, y, (x, slot))
        for y in range(rows)
        for x in range(columns)
        for slot in range(slots)
    ]
    wanted = data.draw(st.lists(meanings, min_size=len(marks), max_size=len(marks)))
    file = tmp_path_factory.mktemp("labels") / "labels.json"
    paper = PaperLabels(paper="é.pdf", sha256="0", tables=(condensed("Table 1", 1, marks, wanted),))
    file.write_text("".join(labels_json([paper, paper])), encoding="utf-8")
    found = meanings_of(read_labels(file)[1].tables[0], marks)
    assert [m.skip or m for m in found] == [m.skip or m for m in wanted]


def test_a_regular_table_needs_a_label_for_each_row_and_column():
    cells = [(y, x) for y in range(5) for x in range(3)]
    marks = [Mark((50 * x, 12 * y, 50 * x + 40, 12 * y + 10), 0, y, x) for y, x in cells]
    wanted = [Meaning(test="Toy", metric=f"m{x}", system=f"s{y}") for y, x in cells]
    assert len(condensed("Table 1", 1, marks, wanted).labels) == 1 + 3 + 5


@pytest.fixture
def apply(document):
    def outcome(*labels, confidence=()):
        base = Label(box=TABLE, test="Toy", metric="F1", system="Quux")
        table = TableLabels(table="Table 1", page=1, labels=(base, *labels), confidence=confidence)
        return outcome_of(document(PAPER), PaperLabels(paper="paper.pdf", sha256="0", tables=(table,)))

    return outcome


def test_a_later_label_overrides_field_by_field(apply):
    outcome = apply(
        Label(box=COLUMN_B, number=0, split="dev", subset="Hard", train="same", conditions={"shots": "5"}),
        Label(box=COLUMN_B, number=1, subset="German", train="same"),
        Label(box=LAST_ROW, system="Zork", conditions={"shots": ""}),
    )
    assert [(r.printed, r.method, r.train, r.test, r.conditions) for r in outcome.records] == [
        ("61.5", "Quux", None, "Toy", {}),
        ("20.1", "Quux", "Toy", "Toy Dev (Hard)", {"shots": "5"}),
        ("30.2", "Quux", "Toy (German)", "Toy (German)", {}),
        ("63.5", "Zork", None, "Toy", {}),
        ("22.3", "Zork", "Toy", "Toy Dev (Hard)", {}),
        ("33.4", "Zork", "Toy (German)", "Toy (German)", {}),
    ]


@pytest.mark.parametrize("subset", ["Hard", "336", "1/16", "Smile(+)", "En-De", "v2", "F1 (%)"])
def test_a_benchmarks_own_training_data_is_never_another_domain(apply, subset):
    record = apply(Label(box=TABLE, subset=subset, train="same")).records[0]
    assert Names().board(None, record.train, record.test, "F1").relation in ("same", "subset")


def test_what_is_more_likely_wrong_waits_for_a_person(apply):
    confidence = ((70, 17, 0, 0.49), (70, 29, 0, 0.5))
    outcome = apply(Label(box=COLUMN_B, skip="sizes"), confidence=confidence)
    assert [(r.printed, r.confidence) for r in outcome.records] == [("63.5", 0.5)]
    assert [(each.printed, each.meaning.metric) for each in outcome.unplaced] == [("61.5", "F1")]
    accepted = apply(Label(box=COLUMN_B, skip="sizes"), Label(box=TABLE, checked=True), confidence=confidence)
    assert [(r.printed, r.confidence) for r in accepted.records] == [("61.5", 1), ("63.5", 1)]


@pytest.mark.parametrize(
    ("label", "cause"),
    [({"box": [1, 2, 3, 4], "metirc": "F1"}, "labels/0/metirc"), ({"box": [1, 2]}, "labels/0/box")],
)
def test_a_faulty_label_is_named(write, label, cause):
    paper = {"paper": "a.pdf", "sha256": "0", "tables": [{"table": "Table 1", "page": 1, "labels": [label]}]}
    with pytest.raises(InputError, match=cause):
        read_labels(write("labels.json", json.dumps({"format": "metalead-kg labels 1", "papers": [paper]})))
