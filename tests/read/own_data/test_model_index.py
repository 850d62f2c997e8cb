from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from metalead_kg.read.yaml_text import load_yaml
from tests.read.own_data.reading import read
from tests.support import row

INDEX = """\
model-index:
- name: tiny-asr
  results:
  - task: &task {type: automatic-speech-recognition}
    dataset: {type: acme/voices, name: Voices, config: no, split: validation}
    metrics:
    - {type: wer, value: 7.50, verified: true}
    - {type: cer, value: null}
  - task: *task
    dataset: {type: librispeech_asr, name: librispeech_asr, config: clean}
    metrics:
    - {type: wer, name: Test WER, value: "3.1 ± 0.2"}
    source: {name: The paper, url: "https://arxiv.org/abs/2001.00001"}
"""
AS_JSON = yaml.safe_load(INDEX.replace("config: no", "config: 'no'").replace("7.50", "'7.50'"))
FORMS = {
    "index.yaml": INDEX,
    "README.md": f"---\nlicense: mit\n{INDEX}---\n# Tiny\n\nText: with [odd: YAML\n---\n",
    "windows.md": f"---\n{INDEX}---\nText".replace("\n", "\r\n").encode("utf-16"),
    "bare.yml": INDEX.removeprefix("model-index:\n"),
    "index.json": AS_JSON,
    "bare.json": AS_JSON["model-index"],
    "api.json": {"id": "acme/tiny-asr", "cardData": AS_JSON},
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form(write, name):
    found = read(write(name, FORMS[name]))
    assert found.values("method", "train", "test", "metric", "printed", "paper") == [
        ("tiny-asr", None, "Voices (no) Dev", "wer", "7.50", None),
        ("tiny-asr", None, "LibriSpeech (clean)", "WER", "3.1 ± 0.2", "https://arxiv.org/abs/2001.00001"),
    ]
    assert found.set_aside == [("tiny-asr, result 1, cer", "the score is missing")]


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        ({"type": "glue", "name": "GLUE", "args": "mrpc"}, "mrpc"),
        ({"type": "conll2003", "name": "conll2003", "config": "conll2003"}, "CoNLL-2003 - English"),
        ({"type": "cnn_dailymail", "name": "CNN/DM", "config": "3.0.0", "split": "test"}, "CNN/DM"),
        ({"type": "squad", "name": "Adversarial SQuAD", "config": "plain_text"}, "Adversarial SQuAD"),
        ({"type": "x", "name": "Voices (German)", "config": "de"}, "Voices (German)"),
        ({"type": "x", "name": "XSum", "config": "de"}, "XSum (de)"),
        ({"type": "x", "name": "Toy", "args": {"num_few_shot": 5}}, "Toy"),
        ({"type": "x", "name": "MNLI", "split": "validation_matched"}, "MNLI Dev matched"),
        ({"type": "x", "name": "Toy", "split": "hard"}, "Toy (hard)"),
    ],
)
def test_a_dataset_keeps_what_tells_it_apart(write, dataset, name):
    result = {"task": {"type": "t"}, "dataset": dataset, "metrics": [{"type": "f1", "value": 1}]}
    assert read(write("a.json", {"model-index": [{"name": "m", "results": [result]}]})).values("test") == [
        name
    ]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("---\nmodel-index: []\n---\n", "it has no model-index metadata"),
        ("---\nmodel-index:\n- name: [a\n---\n", "not valid YAML at line 4"),
        (
            "---\nmodel-index:\n- value: 1\n  value: 2\n---\n",
            "line 4 gives 'value' a second, different value",
        ),
        (f"---\n{LAUGHS}model-index: []\n---\n", "aliases over the limit"),
        (f"---\n{CHAIN}model-index: []\n---\n", "nested deeper than the limit"),
        ("---\nmodel-index: &a [*a]\n---\n", "which nothing before it defines"),
        ("---\nmodel-index: " + "[" * 100_000 + "\n---\n", "nested deeper|nesting depth"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write("README.md", content))


def test_merge_keys():
    assert load_yaml("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")[0]["b"] == {"x": "1", "y": "3"}


@given(
    st.recursive(
        st.none() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
    )
)
def test_yaml_is_read_as_it_was_written(value):
    assert load_yaml(yaml.safe_dump([value, value])) == [[value, value]]


@given(st.text("ab:-[]{},&*!?<|>'\"#%\n \t\0", max_size=30))
def test_any_text_is_loaded_or_refused(text):
    with suppress(InputError):
        assert isinstance(load_yaml(text), list)


def test_the_export_has_what_the_hub_requires(write, kg):
    fields = {
        "test": "SQuAD 1.1 dev",
        "task": "QA",
        "train": None,
        "method": "Net",
        "url": "https://example.org/p",
    }
    kg.ingest(write("a.json", [row(88.5, **fields), row("81.20", metric="EM", **fields)]))
    (model,) = yaml.safe_load(kg.export(format="model-index"))["model-index"]
    (result,) = model["results"]
    assert model["name"] == "Net"
    assert result["task"] == {"type": "question-answering", "name": "QA"}
    assert result["dataset"] == {"type": "rajpurkar/squad", "name": "SQuAD 1.1 dev", "split": "validation"}
    assert result["source"] == {"name": "2001.00001", "url": "https://example.org/p"}
    assert [(m["type"], m["name"], m["value"]) for m in result["metrics"]] == [
        ("f1", "F1", 88.5),
        ("exact_match", "EM", 81.2),
    ]
