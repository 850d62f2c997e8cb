import gzip
import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from metalead_kg.read import json_stream, read_file
from metalead_kg.read.model import Entry, SetAside

FIELDS = {
    "Task": "NER",
    "Train-Dataset": "Café",
    "Test-Dataset": "Café Dev",
    "Metric": "F1",
    "Result": 91.2,
    "Experiment-Type": "proposed method",
}
CLEAN = {"a.pdf": {"TDMs": [FIELDS]}}
TEXT = json.dumps(CLEAN, indent=1, ensure_ascii=False)
FLAT = {"Paper": "a.pdf", **FIELDS}
READ = ("a.pdf", "NER", "Café", "Café Dev", "F1", Decimal("91.2"), "proposed")


def items(path):
    return [item for reading in read_file(path) for item in reading.items]


def results(path):
    entries = [item for item in items(path) if isinstance(item, Entry) and item.record]
    return [
        (paper and paper.key, r.task, r.train, r.test, r.metric, r.score, r.experiment_type)
        for paper, r in entries
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        {"a.pdf": [FIELDS]},
        [FLAT],
        FLAT,
        {"results": [FLAT]},
        {"papers": CLEAN},
        [{"paper": "a.pdf", "results": [FIELDS]}],
        [{key.upper().replace("-", "_"): value for key, value in FLAT.items()}],
        [FLAT | {"Experiment-Type": " Proposed_Method ", "Result": "91.2 %", "Task": " NER\u00a0"}],
        [FLAT | {"Experiment-Type": "propsed", "Test-Dataset": ["Cafe\u0301  Dev"]}],
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        f"\n\n  {TEXT}\n\n",
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=lambda _: "",
)
def test_every_shape_and_encoding_gives_the_clean_result(write, content):
    assert results(write("run.json", content)) == [READ]


def test_json_lines_with_blank_lines(write):
    line = json.dumps(FLAT)
    assert results(write("run.jsonl", f"{line}\n\n{line}\r\n")) == [READ, READ]


def test_a_paper_key_that_comes_twice_keeps_both_lists(write):
    member = f'"a.pdf": {json.dumps(CLEAN["a.pdf"])}'
    assert results(write("run.json", f"{{{member}, {member}}}")) == [READ, READ]


def test_a_number_keeps_its_printed_zeros(write):
    [_, entry] = items(write("run.json", TEXT.replace("91.2", "92.50")))
    assert entry.record.printed == "92.50"


def test_keys_of_the_published_gold_are_kept(write):
    more = {"Method": "LUKE", "Method Varation": "large", "Notes": "a", "Experimental-type-ann1-round1": "b"}
    [entry] = items(write("run.json", [FLAT | more]))
    assert (entry.record.method, entry.record.notes) == ("LUKE", "a")
    assert entry.record.other_fields == {"Experimental-type-ann1-round1": "b", "Method Varation": "large"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Result": None}, "the score is missing"),
        ({"Result": float("nan")}, "the score is missing"),
        ({"Result": True}, "not a text or a number"),
        ({"Result": [1, 2]}, "several values"),
        ({"Metric": "N/A"}, "no Metric"),
        ({"Experiment-Type": "oracle"}, "not baseline, proposed or variation"),
        ({"result": 5}, "two different values"),
        ({"Task": "x" * 2000}, "longer than 1,000"),
    ],
)
def test_a_bad_record_is_set_aside_with_its_place(write, change, reason):
    path = write("run.json", {"a.pdf": {"TDMs": [FIELDS, FIELDS | change]}})
    [aside] = [item for item in items(path) if isinstance(item, SetAside)]
    assert aside.place == "a.pdf, record 2"
    assert reason in aside.reason
    assert results(path) == [READ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT[:100], "cut off at line 7"),
        (TEXT[:-1], "cut off"),
        (TEXT.replace('"F1"', "F1"), "not valid JSON at line 8"),
        (TEXT.encode("cp1252"), "Save the file as UTF-8"),
        (gzip.compress(TEXT.encode())[:-20], "gzip data is cut off"),
        ("[" * 100_000, "nested deeper"),
        ('[{"Task": "\\ud800"}]', "surrogate"),
        ("%PDF-1.5", "metalead-kg extract"),
        (" \n", "empty"),
        ("#" * 200 + "\nprose", ""),
    ],
    ids=lambda _: "",
)
def test_a_bad_file_is_named_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=rf"run\.json: .*{cause}"):
        items(write("run.json", content))


@pytest.mark.parametrize("block", [1, 2, 7, 64])
def test_the_size_of_a_block_changes_nothing(write, monkeypatch, block):
    monkeypatch.setattr(json_stream, "_BLOCK", block)
    assert results(write("run.json", [FLAT] * 3)) == [READ] * 3


KEYS = st.sampled_from([*FLAT, "TDMs", "results", "Run", "Evidence", "Date", "PaperURL", "Authors", "x"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=6) | st.just(FLAT),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(JSON, KEYS)
def test_any_json_is_read_or_refused(tmp_path_factory, value, key):
    path = tmp_path_factory.mktemp("fuzz") / "run.json"
    path.write_text(json.dumps([FLAT, FLAT | {key: value}, value]))
    assert results(path)[0] == READ


@given(st.integers(0, len(TEXT) - 1), st.binary(max_size=3), st.integers(0, 3))
def test_a_damaged_file_is_refused_or_gives_at_most_its_one_result(tmp_path_factory, at, noise, lost):
    path = tmp_path_factory.mktemp("fuzz") / "run.json"
    path.write_bytes(TEXT.encode()[:at] + noise + TEXT.encode()[at + lost :])
    try:
        assert len(results(path)) <= 1
    except InputError as error:
        assert str(error).startswith(f"{path}: ")
