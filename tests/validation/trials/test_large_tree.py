"""The trials on a tree that is too large for Pinocchio's work space."""

import numpy as np
import pinocchio
import pytest

from openarm_validation.trials.arm.dynamics import Dense, Large
from support.bench import bench, hinge, inertial
from support.projects import emit
from support.trials import trial


def test_newton_and_euler_agree_with_pinocchio():
    pinocchio.seed(0)
    model, rng = pinocchio.Model(), np.random.default_rng(0)
    kinds = [pinocchio.JointModelRY(), pinocchio.JointModelPX(), pinocchio.JointModelRevoluteUnaligned(0.6, 0, 0.8)]
    for number, parent in enumerate([0, 1, 2, 2, 1, 0, 6]):
        joint = model.addJoint(parent, kinds[number % 3], pinocchio.SE3.Random(), f"joint{number}")
        model.appendBodyToJoint(joint, pinocchio.Inertia.Random(), pinocchio.SE3.Identity())
    tip = model.addFrame(pinocchio.Frame("tip", 4, 0, pinocchio.SE3.Random(), pinocchio.FrameType.BODY))
    q, v, a = rng.normal(size=(3, model.nv))
    for name, arguments in {
        "jacobian": (q, tip),
        "torque": (q, v, a, np.array([1, -2, -9.0])),
        "mass_matrix": (q,),
        "momentum": (q, v, a),
    }.items():
        ours, theirs = (getattr(kind(model), name)(model, *arguments) for kind in (Large, Dense))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-11, err_msg=name)


@pytest.mark.slow
def test_gravity_holds_a_large_tree_with_no_cubic_work_space(tmp_path, monkeypatch):
    link = inertial(0.01, (0.02, 0, 0), (1e-5,) * 3)
    links = {
        f"l{n}": {"inertial": link, "joint": hinge(f"j{n}", f"l{n // 3 - 1}" if n > 2 else "arm", xyz=[0.03, 0, 0])}
        for n in range(110)
    }
    robot = emit(bench(tmp_path, {"inertial": inertial()}, links), tmp_path / "out") / "mjcf/bench"
    monkeypatch.delattr(Dense, "__init__")
    assert trial("gravity", "--poses", 2, robot=robot).failures == set()
