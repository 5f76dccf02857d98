import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openarm_pipeline.description.units import split_quantity, to_si


def read(text, kind="mass", decimal_comma=False):
    return to_si(*split_quantity(text, decimal_comma), (kind,))


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("312 g", "mass", 0.312),
        ("312G", "mass", 0.312),
        ("0,312 kg", "mass", 0.312),
        ("1,234.5 g", "mass", 1.2345),
        ("1.234,5 g", "mass", 1.2345),
        ("1\u00a0234,5\u00a0g", "mass", 1.2345),
        ("1'234 g", "mass", 1.234),
        ("３１２ ｇ", "mass", 0.312),
        ("16 oz", "mass", 0.45359237),
        ("−5 mm", "length", -0.005),
        ("1e-6", "length", 1e-6),
        ("2 in", "length", 0.0508),
        ("5 µm", "length", 5e-6),
        ("60°", "angle", math.pi / 3),
        ("2.7 g/cm³", "density", 2700),
        ("2000 kg·mm²", "inertia", 0.002),
        ("10 N*m/rad", "angular stiffness", 10),
        ("2 lbs", "mass", 0.90718474),
        ("2 Kilograms", "mass", 2),
        ("90 degrees", "angle", math.pi / 2),
        ("90º", "angle", math.pi / 2),
        ("3 millimetres", "length", 0.003),
        ('2"', "length", 0.0508),
        ("0.25 sec/60°", "angular speed", 4 * math.pi / 3),
        ("2 inches", "length", 0.0508),
        ("2.7 g/cc", "density", 2700),
        ("2700 kg m⁻³", "density", 2700),
        ("180 °/sec", "angular speed", math.pi),
        ("2 metres per second", "speed", 2),
        ("10 kg.cm", "torque", 0.980665),
        ("500 mNm", "torque", 0.5),
        ("1 ft-lb", "torque", 1.3558179483314004),
        ("60 rpm", "angular speed", 2 * math.pi),
    ],
)
def test_quantities_as_people_type_them(text, kind, expected):
    assert read(text, kind) == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,234 g", "ambiguous: write 1234 for thousands"),
        ("44 mm", "'mm' is not a unit of mass; choose from kg, g"),
        ("13¹", "not a number"),
        ("13¹ g", "not a number"),
        ("10⁻³ kg", "not a unit"),
        ("①3 g", "not a number"),
        ("13½ g", "not a number"),
        ("nan", "not a number"),
        ("1.2.3", "not a number"),
        ("94 95", "not a number"),
        ("1e999", "too large"),
        ("", "not a number"),
    ],
)
def test_bad_quantities_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_point_before_three_digits_is_ambiguous_among_decimal_commas():
    assert read("1.234") == 1.234
    with pytest.raises(ValueError, match="ambiguous"):
        read("1.234", decimal_comma=True)


@given(st.integers(1, 10**9))
def test_the_unit_does_not_change_a_single_bit(milligrams):
    assert read(f"{milligrams} mg") == read(f"{milligrams}e-3 g") == read(f"{milligrams}e-6")


@given(st.text(st.sampled_from("0123456789.,eE+- gk'"), max_size=12))
def test_any_text_gives_a_finite_number_or_a_message(text):
    try:
        value = read(text)
    except ValueError as error:
        assert str(error)
    else:
        assert math.isfinite(value)
