import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from openarm_pipeline import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.derive.gripper.crank_slider import Linkage
from openarm_pipeline.derive.gripper.crank_slider_cad import in_hand
from openarm_pipeline.derive.gripper.servo import round_down
from openarm_pipeline.description import load_description
from support.projects import extend_openarm

linkages = st.builds(
    Linkage,
    st.floats(0.02, 0.05),
    st.floats(0.03, 0.08),
    st.floats(-0.01, 0.02),
    st.floats(0.05, 0.07),
    st.floats(0.005, 0.025),
)


@given(linkages)
def test_angle_travel_and_jacobian_agree_with_the_geometry_and_finite_differences(linkage):
    assume(linkage.fault() is None)
    q = np.linspace(0, linkage.stroke, 2001)
    angles = np.array([linkage.angle(value) for value in q])
    pins = linkage.crank * np.column_stack([np.cos(angles), np.sin(angles)])
    assert_allclose(np.hypot(linkage.pivot(q) - pins[:, 0], linkage.offset - pins[:, 1]), linkage.rod, rtol=1e-9)
    middle, step = angles[1000], 1e-6
    assert linkage.travel(middle) == pytest.approx(q[1000], abs=1e-12)
    slope = (linkage.travel(middle - step) - linkage.travel(middle + step)) / (2 * step)
    assert linkage.jacobian(middle) == pytest.approx(slope, rel=1e-6)
    sampled = [linkage.jacobian(angle) for angle in angles]
    least, greatest = map(linkage.jacobian, linkage.extreme_angles())
    assert 0 < least <= min(sampled) + 1e-15 and greatest >= max(sampled) - 1e-15
    assert (least, greatest) == pytest.approx((min(sampled), max(sampled)), rel=1e-5)


@pytest.mark.parametrize(
    ("linkage", "message"),
    [
        (Linkage(0.04, 0.02, 0.0186, 0.0625, 0.044), "cannot reach its stroke"),
        (Linkage(0.04, 0.035, 0, 0.075, 0.044), "cannot reach its stroke"),
        (Linkage(0.02, 0.06, 0, 0.07, 0.04), "cannot reach its stroke"),
        (Linkage(0.04, 0.035, 0, 0.06, 0.05), "passes a dead centre"),
    ],
)
def test_a_linkage_that_cannot_drive_its_stroke_says_why(linkage, message):
    assert message in linkage.fault()


def test_rounding_down_is_exact_on_a_step():
    assert (round_down(0.3, 0.1), round_down(150.7599, 0.01)) == (0.3, 150.75)


def openarm_with(folder, **blocks):
    return derive(load_description(extend_openarm(folder, **blocks)))


@pytest.mark.parametrize(
    ("key", "value", "in_cad"),
    [("crank", "40.1 mm", 40), ("rod", "35.1 mm", 35), ("offset", "18.5 mm", 18.6), ("open_pivot", "62.4 mm", 62.5)],
)
def test_a_dimension_that_the_cad_contradicts_is_refused(tmp_path, key, value, in_cad):
    with pytest.raises(
        InputError, match=rf"gripper.linkage.{key}: is {value}, but the CAD's pivots .* give {in_cad} mm"
    ):
        openarm_with(tmp_path, gripper={"linkage": {key: value}})


def test_a_wrong_saved_opening_and_an_unreachable_stroke_are_refused(tmp_path):
    with pytest.raises(InputError, match="if the CAD is saved at 0 mm"):
        openarm_with(tmp_path, cad={"robot": {"saved_at": {"finger_joint1": 0}}})
    with pytest.raises(InputError, match=r"robot.yaml:\d+: gripper.linkage: the linkage cannot reach its stroke"):
        openarm_with(tmp_path, gripper={"linkage": {"rod": "20 mm"}})


def test_posing_puts_bearings_and_rods_where_the_closed_form_does(tmp_path):
    derivation = openarm_with(tmp_path)
    hand, finger = (derivation.bodies[name].pieces for name in ("hand", "left_finger"))
    pin, rod = hand["left_crank_bearing"].com[:2], hand["left_rod"]
    pivot = finger["left_slider_bearing"].com[:2] + np.array([0, 0.005 + 0.022])
    assert_allclose(pivot, (-0.0186, 0.0405), atol=1e-8)
    assert (math.hypot(*pin), math.dist(pin, pivot)) == pytest.approx((0.04, 0.035), abs=1e-8)
    assert pin[0] < pivot[0]
    assert_allclose(rod.com[:2], (pin + pivot) / 2, atol=1e-7)
    along = np.linalg.eigh(rod.tensor[:2, :2])[1][:, 0]
    assert abs(along @ (pivot - pin)) == pytest.approx(0.035, rel=1e-6)
    assert_allclose(finger["left_rod"].com + np.array([0, 0.027, 0.015]), rod.com, atol=1e-15)
    whole = in_hand(derivation.parts["left_rod"], "hand").scaled(derivation.allocation.masses["left_rod"])
    assert_allclose(rod.principal_moments() + finger["left_rod"].principal_moments(), whole.principal_moments())
