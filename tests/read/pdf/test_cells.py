"""The numbers of a cell."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.model.document import Number
from metalead_kg.read.pdf.page.glyphs import clean
from metalead_kg.read.pdf.page.numbers import parse_numbers


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("44.1/21.3/40.9", [Number("44.1"), Number("21.3", 1), Number("40.9", 2)]),
        ("44.1 / - / 40.9", [Number("44.1"), Number("40.9", 2)]),
        ("91.2 ± 0.1", [Number("91.2", uncertainty="0.1")]),
        ("91.2 (+/-.1)", [Number("91.2", uncertainty=".1")]),
        ("28.4 (+1.2)", [Number("28.4"), Number("1.2", delta=True, bracketed=True)]),
        ("28.4 (-1.2)", [Number("28.4"), Number("-1.2", delta=True, bracketed=True)]),
        ("91.2 (90.8)", [Number("91.2"), Number("90.8", bracketed=True)]),
        ("↑0.4", [Number("0.4", delta=True)]),
        ("-0.3", [Number("-0.3")]),
        ("91.8%", [Number("91.8", percent=True)]),
        ("213M", [Number("213", unit="M")]),
        ("27.3 BLEU", [Number("27.3", unit="BLEU")]),
        ("14,987", [Number("14987")]),
        ("91,25", [Number("91.25")]),
        ("90.1 [12]", [Number("90.1")]),
        ("93.1 (σ=0.2)", [Number("93.1")]),
        ("max 92.5", [Number("92.5")]),
        ("90.9 avg", [Number("90.9")]),
    ],
)
def test_numbers(text, numbers):
    assert list(parse_numbers(text).numbers) == numbers


@pytest.mark.parametrize("mark", "*†‡♣∥✓■◇")
def test_any_sign_after_a_score_is_a_mark(mark):
    parsed = parse_numbers(f"90.6{mark}")
    assert (parsed.numbers, parsed.marks) == ((Number("90.6"),), mark)


@pytest.mark.parametrize(
    "text", ["", "-", "N/A", "ResNet-50", "2 layers", "beam 5", "max 5", "1.2.3", "10-20", "[12]", "#3", "✓"]
)
def test_other_text_has_no_numbers(text):
    assert parse_numbers(text) is None


@given(
    st.lists(st.none() | st.decimals(0, 100, places=2), min_size=1, max_size=4), st.sampled_from(["/", " / "])
)
def test_slots_come_back(values, slash):
    parsed = parse_numbers(slash.join("-" if value is None else str(value) for value in values))
    found = {number.position: number.value for number in parsed.numbers} if parsed else {}
    assert found == {at: value for at, value in enumerate(values) if value is not None}


@given(st.text("0123456789.,/()[]±+-% *†eMx×↑", max_size=16))
def test_whatever_is_read_is_a_decimal(text):
    parsed = parse_numbers(text)
    for number in parsed.numbers if parsed else ():
        assert Decimal(number.text).is_finite()
        assert 0 <= number.position < parsed.slots


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ("eﬃcient ﬁne", "efficient fine"),
        ("e\x1ecient", "efficient"),
        ("−0.3", "-0.3"),
        ("Gim´enez", "Giménez"),
    ],
)
def test_glyphs(glyphs, text):
    assert clean(glyphs) == text
