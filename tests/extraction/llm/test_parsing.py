"""Finding JSON in a reply, and the addresses of a grid."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.extraction.llm.client.parsing import Unfinished, Unreadable, json_values
from metalead_kg.extraction.llm.grid import sheets_of
from metalead_kg.extraction.llm.splitting import halves
from metalead_kg.model.document import Box, Cell, Number, PaperTable, Row

_WORDS = st.text('ab{}[]"\\,:`', max_size=8)
_ANSWERS = st.lists(st.dictionaries(_WORDS, _WORDS, min_size=1), min_size=1, max_size=4).map(
    lambda r: {"results": r}
)


@given(_ANSWERS, st.sampled_from(["@", "```json\n@\n```", "See [2] {x}: @ Done.", '<think>{"a"</think>@']))
def test_an_answer_is_found_in_any_wrapping(answer, wrapping):
    assert json_values(wrapping.replace("@", json.dumps(answer, indent=1))) == [answer]


@given(_ANSWERS, st.data())
def test_no_start_of_an_answer_passes_for_one(answer, data):
    text = json.dumps(answer)
    with pytest.raises(Unfinished):
        json_values(text[: data.draw(st.integers(2, len(text) - 1))])


@given(st.text('{}[]",:1 \n`\\a'))
def test_any_text_gives_values_or_a_reason(text):
    with suppress(Unreadable):
        assert all(isinstance(value, dict | list) for value in json_values(text))


@pytest.mark.parametrize(
    ("reply", "values"),
    [
        ('{"Result": 92.50}', [{"Result": "92.50"}]),
        ("```json\n[]\n```", [[]]),
        ('{"a": [1], "a": [2]}', [{"a": ["1", "2"]}]),
        ('{"a": "\\ud800"}', [{"a": "\ufffd"}]),
    ],
)
def test_values_are_kept_as_written(reply, values):
    assert json_values(reply) == values


@pytest.mark.parametrize(
    "reply",
    ["I would return [] if I could.", '{"results": [{"a": 1} {"a": 2}]}', '{"a":' * 9999, '<think>{"a": 1}'],
)
def test_these_are_no_answers(reply):
    with pytest.raises(Unreadable):
        json_values(reply)


@given(st.lists(st.text("ab", min_size=1), min_size=2))
def test_halves_lose_nothing(items):
    first, second = halves(items, len, lambda item: [item[:1], item[1:]] if item[1:] else [])
    assert (bool(first and second), "".join(first + second)) == (True, "".join(items))


def test_every_score_of_a_cell_has_its_own_column():
    box = Box(0, 0, 1, 1)
    slashed = Cell("44.1/-/40.9", box, 1, 1, ("R-1/2/L",), (Number("44.1"), Number("40.9", 2)), slots=3)
    numbers = (Number("28.4"), Number("1.2", delta=True), Number("27.0", bracketed=True))
    row = Row(
        1, (Cell("Ours", box, 1, 0),), (slashed, Cell("28.4 +1.2 (27.0)", box, 1, 2, ("BLEU",), numbers))
    )
    table = PaperTable("A.1", "Scores.", 1, box, box, (), 1, (row,))
    first, second = sheets_of([table, table])
    assert [(spot.column, spot.place.number.text) for spot in first.spots] == list(
        enumerate(["44.1", "40.9", "28.4", "27.0"], 1)
    )
    assert "c2: R-1/2/L [number 3 of 3 in the cell]" in first.text()
    assert (first.name, second.spots[0][:3]) == ("TA1", ("TA1x2", 2, 5))
