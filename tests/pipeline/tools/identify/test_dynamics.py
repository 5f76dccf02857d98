"""The arm's dynamics and the forms of mass, against MuJoCo and against their own laws."""

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError
from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.tools.identify.arm import find_arms, parameters
from openarm_pipeline.tools.identify.masses import RefinedLink
from openarm_pipeline.tools.identify.replay import simulated
from openarm_pipeline.tools.identify.signals import correlation_time
from openarm_validation.readers.any_format import read_model

BODY = '<inertial pos=".02 -.03 .1" mass="{}" fullinertia=".02 .03 .04 .001 .002 -.003"/>'
SKEW = f"""<mujoco><option gravity="1 -2 -9"/><worldbody>
<body pos=".1 0 .2" euler="10 20 30"><joint name="a" axis="1 2 2" pos=".05 0 .02"/>{BODY.format(2)}
  <body pos="0 .2 0" euler="0 50 0">{BODY.format(0.5)}
    <body pos=".1 0 0"><joint name="b" type="slide" axis="0 1 0"/>
      <joint name="c" axis="1 0 0" pos="0 .1 0"/>{BODY.format(1)}
      <body pos="0 0 .1"><joint name="held" range="20 50"/>{BODY.format(0.3)}</body></body></body>
  <body pos="0 -.2 0"><joint name="branch"/>{BODY.format(0.7)}</body>
</body></worldbody></mujoco>"""


@pytest.fixture
def skew(tmp_path):
    (tmp_path / "skew.xml").write_text(SKEW)
    return read_model(tmp_path / "skew.xml")


def inverse_dynamics(model, q, v, a):
    data, torques = mujoco.MjData(model), np.zeros(model.nv)
    data.qpos, data.qvel = q, v
    mujoco.mj_forward(model, data)
    data.qacc = a
    mujoco.mj_rne(model, data, 1, torques)
    return torques


def test_torques_are_mujocos_with_a_slide_a_branch_and_a_held_joint(skew):
    (arm,) = find_arms(skew, ["a", "b", "c", "branch"])
    q, v, a = np.random.default_rng(0).uniform(-1, 1, (3, 1, 4))
    whole = (np.insert(x, 3, held) for x, held in ((q, np.radians(20)), (v, 0), (a, 0)))
    expected = np.delete(inverse_dynamics(skew.engine.model, *whole), 3)
    assert arm.rigid_torques(q, v, a)[0] == pytest.approx(expected, abs=1e-10)
    assert arm.regressor(q, v, a)[0] @ arm.bodies.ravel() == pytest.approx(expected, abs=1e-10)


def test_the_replayed_model_has_the_arms_dynamics(one_arm):
    (arm,) = find_arms(one_arm.model, one_arm.model.joints)
    model = simulated(arm, arm.figures * [1, 1, 0], arm.bodies, arm.gains)
    q, v, a = np.random.default_rng(0).uniform(-1, 1, (3, 1, 3))
    assert inverse_dynamics(model, q[0], v[0], a[0]) == pytest.approx(arm.rigid_torques(q, v, a)[0], abs=1e-10)


def test_a_missing_joint_within_an_arm_is_refused(skew):
    with pytest.raises(InputError, match="c hangs on b, which has no positions"):
        find_arms(skew, ["a", "c"])


def test_a_refined_link_is_physical_for_any_unknowns(skew):
    (arm,) = find_arms(skew, ["a"])
    member = arm.members[1]
    link = RefinedLink(member, 0.3, np.full(3, 0.03), 0.3, 0.1)
    assert link.change(np.zeros(10)) == pytest.approx(0, abs=1e-14)
    for theta in 5 * np.random.default_rng(0).standard_normal((50, 10)):
        new = link.inertial(theta)
        assert SpatialInertia(new.mass, new.com, new.tensor).impossibility() is None
        before, after = (parameters(each.moved(member.X_JL)) for each in (member.inertial, new))
        assert link.change(theta) == pytest.approx(after - before)


def test_correlation_time_of_a_moving_average():
    noise = np.convolve(np.random.default_rng(0).standard_normal(400_000), np.ones(8), "valid")
    assert correlation_time(noise, np.arange(len(noise))) == pytest.approx(8, rel=0.1)
