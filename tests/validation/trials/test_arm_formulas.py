import math

import numpy as np
import pinocchio
import pytest
from scipy.spatial.transform import Rotation, Slerp

from openarm_validation.text.errors import InputError
from openarm_validation.trials.arm.gait import Gait, Walk
from openarm_validation.trials.arm.paths import between
from openarm_validation.trials.arm.support import Reaction, Support

PLATE = Support.around([(-0.2, -0.1), (0.2, -0.1), (0.2, 0.1), (-0.2, 0.1), (0, 0)], 0.0)
GAIT = Gait(4, step_length=0.25, step_time=0.6, double_support=0.2, stance=0.2, foot=(0.22, 0.1), swing_height=0.05)
OMEGA = 3.0
WALK = Walk.planned(GAIT, OMEGA)


def test_a_path_is_straight_and_turns_as_scipys_slerp():
    turns = Rotation.random(2, 1)
    start, end = (pinocchio.SE3(turn.as_matrix(), at) for turn, at in zip(turns, np.eye(3), strict=False))
    pose = between(start, end, 0.3)
    assert pose.translation == pytest.approx([0.7, 0.3, 0])
    assert pose.rotation == pytest.approx(Slerp([0, 1], turns)(0.3).as_matrix())


def test_a_block_tips_at_gravity_times_its_margin_over_its_height():
    com = np.array([0.05, 0, 0.5])
    assert PLATE.tipping_acceleration(com, np.array([1.0, 0])) == pytest.approx(9.81 * 0.25 / 0.5)
    assert PLATE.tipping_acceleration(com, np.array([-1.0, 0])) == pytest.approx(9.81 * 0.15 / 0.5)
    assert PLATE.margin(np.array([0.23, 0])) == pytest.approx(-0.03)


def test_a_support_on_one_line_is_refused():
    with pytest.raises(InputError, match="not on one line"):
        Support.around([(0, 0), (1, 1), (2, 2)], 0.0)


def test_the_zmp_of_a_point_mass_is_that_of_a_cart_on_a_table():
    com, force = np.array([0.1, 0.02, 0.9]), 4 * np.array([1.5, -0.5, 0])
    zmp = Reaction.of(4, com, force, np.cross(com, force)).zmp(floor=0.1)
    assert zmp == pytest.approx([0.1 - 1.5 * 0.8 / 9.81, 0.02 + 0.5 * 0.8 / 9.81])


def test_bolt_loads_follow_the_law_of_the_lever():
    bolts = np.array([[x, y, 0] for x in (-0.1, 0.1) for y in (-0.05, 0.05)])
    tension, shear = Reaction.of(10, np.array([0.3, 0, 1]), np.zeros(3), np.zeros(3)).on_bolts(bolts)
    assert tension[0] == pytest.approx(98.1 * np.array([0.5, 0.5, -1, -1]))
    assert shear[0] == pytest.approx(0, abs=1e-9)


def test_the_walk_obeys_the_pendulum_and_rests_at_both_ends():
    times, step = np.linspace(0.013, GAIT.duration, 50), 1e-4
    before, now, after = (WALK.com(times + shift)[0] for shift in (-step, 0, step))
    assert (before - 2 * now + after) / step**2 == pytest.approx(OMEGA**2 * (now - WALK.zmp(times)), abs=1e-3)
    position, velocity, _ = WALK.com(np.array([0, GAIT.duration]))
    assert position == pytest.approx(np.array([[0, 0], [1, 0]]), abs=1e-9)
    assert velocity == pytest.approx(0, abs=1e-9)


def test_the_zmp_stays_under_the_feet_that_are_down():
    times = np.linspace(0, GAIT.duration, 400)
    assert min(GAIT.support(time).margin(zmp) for time, zmp in zip(times, WALK.zmp(times), strict=True)) > 0.04
    assert {np.count_nonzero(GAIT.feet(time)[:, 2]) for time in times} == {0, 1}
    assert GAIT.feet(GAIT.lift_offs[1] + GAIT.swing_time / 2)[1] == pytest.approx([0.25, 0.1, GAIT.swing_height])


def test_a_push_grows_exponentially_unless_the_next_foot_moves():
    start, end, push = 1.8, 2.5, np.array([0.1, -0.05])
    (position,), (velocity,), _ = WALK.com(np.array([start]))
    replanned, shift = WALK.after_push(start, push)
    (planned,) = WALK.capture_point(np.array([end]))
    astray = WALK.integrated(start, end, position, velocity + push) - planned
    assert astray == pytest.approx(push / OMEGA * math.exp(OMEGA * (end - start)))
    assert replanned.integrated(start, end, position, velocity + push) == pytest.approx(planned + shift)
