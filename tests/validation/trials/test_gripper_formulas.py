import math

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid

from openarm_validation.trials.friction import FrictionBudget, shortest_move
from openarm_validation.trials.gripper.hand import gripper_of
from openarm_validation.trials.gripper.linkage import crank_slider
from openarm_validation.trials.gripper.wrench import capacity, contact_wrenches, quality
from openarm_validation.trials.motion import minimum_jerk
from openarm_validation.trials.subject import Subject
from support.projects import openarm_model

PINCH = np.array([[0, 0.02, 0], [0, -0.02, 0]]), np.array([[0.0, -1, 0], [0, 1, 0]])


def test_the_friction_budget_gives_the_known_values():
    light, heavy = FrictionBudget(7.83, 1.5, 1.0), FrictionBudget(10, 1.2, 1.5)
    found = light.force, light.static_capacity, light.upward, light.sideways, shortest_move(0.1, light.upward)
    assert found == pytest.approx((23.49, 2.39, 13.68, 21.34, 0.21), abs=0.005)
    assert (heavy.upward, heavy.sideways) == pytest.approx((6.19, 12.64), abs=0.005)


def test_a_mass_too_heavy_to_hold_has_no_acceleration():
    budget = FrictionBudget(7.83, 1.5, 2.4)
    assert (budget.upward, budget.sideways) == (None, None)
    assert budget.used(0, 0, 0) > 1


def test_minimum_jerk_rates_integrate_to_the_move_and_peak_at_the_budget():
    duration = shortest_move(0.2, 15.0)
    times = np.linspace(0, duration, 4001)
    way, speed, acceleration = 0.2 * np.array([minimum_jerk(time, duration) for time in times]).T
    assert cumulative_trapezoid(acceleration, times, initial=0) == pytest.approx(speed, abs=1e-6)
    assert cumulative_trapezoid(speed, times, initial=0) == pytest.approx(way, abs=1e-6)
    assert (way[-1], acceleration.max()) == pytest.approx((0.2, 15.0), rel=1e-6)


def test_the_jacobian_is_the_slope_of_the_travel_and_gives_the_published_forces():
    gripper = gripper_of(Subject.from_path(openarm_model("robot.json").parent))
    for q in np.linspace(0.001, 0.043, 8):
        turn = crank_slider(gripper).turn(q + 1e-6) - crank_slider(gripper).turn(q - 1e-6)
        assert crank_slider(gripper).jacobian(q) == pytest.approx(2e-6 / abs(turn), rel=1e-6)
    forces = [7 / crank_slider(gripper).jacobian(q) for q in (0, crank_slider(gripper).extremes()[1])]
    assert forces == pytest.approx([221.758, 150.752], abs=5e-4)


def test_quality_is_the_inscribed_radius_of_a_cross_polytope():
    assert quality(np.vstack([np.eye(6), -np.eye(6)])) == pytest.approx(1 / math.sqrt(6))


def test_full_rank_is_not_force_closure():
    from_above = np.array([[0.02, 0, 0.02], [-0.02, 0.02, 0.02], [-0.02, -0.02, 0.02]])
    wrenches = contact_wrenches(from_above, np.tile([0.0, 0, -1], (3, 1)), 0.8, 0.01, 0.02)
    assert np.linalg.matrix_rank(wrenches) == 6
    assert quality(wrenches) == 0


def test_a_pinch_needs_torsion_to_close():
    assert quality(contact_wrenches(*PINCH, 1.0, 0.0, 0.02)) == 0
    assert quality(contact_wrenches(*PINCH, 1.0, 0.01, 0.02)) > 0


@pytest.mark.parametrize(("slope", "closed"), [(0.45, True), (0.55, False)])
def test_a_pinch_closes_only_if_the_line_between_the_contacts_is_inside_both_cones(slope, closed):
    points = np.array([[0.02 * slope, 0.02, 0], [-0.02 * slope, -0.02, 0]])
    assert (quality(contact_wrenches(points, PINCH[1], 0.5, 0.002, 0.02)) > 0) == closed


def test_a_centred_pinch_carries_coulombs_force():
    wrenches = contact_wrenches(*PINCH, 0.7, 0.01, 0.02)
    assert capacity(wrenches, np.abs(wrenches[:, 1]), np.eye(6)[2]) == pytest.approx(0.7)
