import pytest

from metalead_kg.model.metalead_json import record_fields
from metalead_kg.read.fields import record_from


def record(train):
    return record_from(
        {"task": "T", "test": "Toy", "metric": "F1", "score": "1", "train": train, "notes": "n"}
    )


@pytest.mark.parametrize(
    "phrase", ["not stated", "Not given", "none (zero-shot)", "zero-shot", "0-shot", "N/A (pretrained on C4)"]
)
def test_a_phrase_is_no_train_dataset(phrase):
    found = record(phrase)
    assert (found.train, found.notes) == (None, f"n; train dataset given as '{phrase}'")
    assert record_from(record_fields(found)) == found


@pytest.mark.parametrize(
    ("written", "train"),
    [
        *((same, "Toy") for same in ("same", "Same as test", "in-domain", "ditto", "〃", '"')),
        (["same", "Web"], "Toy + Web"),
        *((name, name) for name in ("SAMSum", "Web (zero-shot)", "ZeroShot-RE")),
    ],
)
def test_same_is_the_test_dataset(written, train):
    assert (record(written).train, record(written).notes) == (train, "n")
