from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from metalead_kg.read.scores import parse_score


@pytest.mark.parametrize(
    ("printed", "value", "uncertainty"),
    [
        ("91.62 (± 0.33)", "91.62", "0.33"),
        ("91.62+/-0.33", "91.62", "0.33"),
        (r"$\textbf{91.2} \pm 0.1$", "91.2", "0.1"),
        ("98.99%", "98.99", None),
        ("−0.12", "-0.12", None),
        ("28.4 (+1.2)", "28.4", None),
        ("91,2", "91.2", None),
        ("1,234.5", "1234.5", None),
        ("1.234,5", "1234.5", None),
        (".948", "0.948", None),
        ("1e-05", "0.00001", None),
        ("91.2¹", "91.2", None),
        ("**91.2**", "91.2", None),
        ("\ufeff 91.2†", "91.2", None),
        ("９１.２", "91.2", None),
        ("17.1(16.1 with dynamic evaluation)", "17.1", None),
        ("0", "0", None),
    ],
)
def test_a_printed_score_gives_its_value(printed, value, uncertainty):
    assert parse_score(printed) == (Decimal(value), uncertainty and Decimal(uncertainty))


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        *((missing, "missing") for missing in ("", "-", "–", "--*", "n/a", "NaN", "?")),
        ("44.1/21.3/40.9", "several numbers"),
        ("90-92", "several numbers"),
        ("90/-2", "several numbers"),
        ("257M", "a size"),
        ("<0.1", "a bound"),
        ("1,234", "could be 1.234 or 1234"),
        ("Infinity", "not a number"),
        ("1e400", "digits before the point"),
        ("1e-40", "too close to 0"),
        ("9" * 400, "over 300 characters"),
    ],
)
def test_what_is_no_score_is_refused_with_its_cause(printed, cause):
    with pytest.raises(InputError, match=cause):
        parse_score(printed)


@given(
    st.decimals(-(10**6), 10**6, places=4),
    st.sampled_from(["{}", " {} ", "{}%", "{}*", "{} ± 0.5", "{} (ours)", "**{}**"]),
)
def test_decoration_never_changes_a_value(value, pattern):
    assert parse_score(pattern.format(f"{value:f}".replace("-", "−"))).value == value


@given(st.text("0123456789.,eE+-−±%()[]/ *†\\${}²½٣", max_size=24) | st.text(max_size=24))
def test_any_text_gives_a_finite_score_or_a_reason(text):
    try:
        assert abs(parse_score(text).value) < 10**10
    except InputError as error:
        assert str(error).startswith("the score")


@pytest.mark.parametrize(
    ("printed", "value", "uncertainty"),
    [
        *(
            (printed, "0.00034", None)
            for printed in ("3.4×10^-4", "3.4 × 10⁻⁴", r"$3.4\times10^{-4}$", "3.4 (x10^-4)", "3.4 [×1e-4]")
        ),
        ("3.4·10⁴", "34000", None),
        ("10⁻³", "0.001", None),
        ("10²", "10", None),
        ("(3.4 ± 0.2)×10^-2", "0.034", "0.002"),
        ("3.4 ± 0.2 (×10⁻²)", "0.034", "0.002"),
        ("3.4×10^-2 ± 2×10^-3", "0.034", "0.002"),
        ("91.2 (lr 3×10^-4)", "91.2", None),
        ("91.2 (x10)", "91.2", None),
    ],
)
def test_a_power_of_ten_multiplies(printed, value, uncertainty):
    assert parse_score(printed) == (Decimal(value), uncertainty and Decimal(uncertainty))


@pytest.mark.parametrize("printed", ["0.5 ± 2×10^-3", "0.5 (10^-3)"])
def test_a_power_of_ten_in_doubt_is_refused(printed):
    with pytest.raises(InputError, match="power of ten"):
        parse_score(printed)


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("77.28999999999999", "77.29"),
        (repr(0.1 + 0.2), "0.3"),
        (repr(99.9 - 100), "-0.1"),
        ("99.99999999999999", "100"),
        ("7.728999999999999204e+01", "77.29"),
        *((own, own) for own in ("0.9999999999", "0.3333333333333333", "1.000000001234567")),
    ],
)
def test_only_a_doubles_noise_is_dropped(printed, value):
    assert str(parse_score(printed).value) == value
