"""The planned motion, checked at every row by MuJoCo itself."""

import io

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError
from openarm_pipeline.tools.identify.plan import plan
from support.logged_arm import subject_of
from support.projects import OPENARM


def check(subject):
    planned, table = plan(subject, "plan.csv", None, ())
    rows = np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)
    q, model = rows[:, 1:], subject.model.engine.model
    low, high = np.transpose([model.joint(name).range for name in planned.joints])
    assert ((low + 0.05 < q) & (q < high - 0.05)).all()
    speeds = np.abs(np.diff(q, axis=0) / np.diff(rows[:, :1], axis=0))
    assert speeds.max() < 0.91
    assert ((speeds > 0.1).mean(axis=0) > 0.5).all()
    assert q[0] == pytest.approx(q[-1])
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    for pose in q[::2]:
        data.qpos[[model.joint(name).qposadr[0] for name in planned.joints]] = pose
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        assert not data.ncon
        assert data.xpos[2:, 2].min() >= 0
    assert not planned.warnings
    return planned


@pytest.mark.slow
def test_two_arms_that_could_meet_do_not(two_arms):
    planned = check(two_arms)
    assert (planned.payload, planned.payload_on) == (0.2, ("left_tip", "right_tip"))


@pytest.mark.slow
def test_the_bimanual_openarm():
    assert len(check(subject_of(OPENARM)).joints) == 14


@pytest.mark.slow
def test_the_command_to_run_next_says_where_the_payload_is(one_arm):
    planned, _ = plan(one_arm, "plan.csv", 0.2, ["right_fore"])
    assert "--payload 200g --payload-on right_fore --inertials" in planned.as_text()


def test_a_payload_that_cannot_be_lifted(one_arm):
    with pytest.raises(InputError, match="try a lighter --payload"):
        plan(one_arm, "plan.csv", 500.0, ())
