"""The dynamics that stand in for Pinocchio's on a large tree."""

import numpy as np
import pinocchio

from openarm_validation import compare
from openarm_validation.model.kinematics import GRAVITY, TILTED_GRAVITY, sample_states
from openarm_validation.model.newton_euler import TreeEngine
from openarm_validation.readers.any_format import read_model
from support.small_robot import Joint, Link, Robot
from support.small_robot_files import write


def test_newton_euler_agrees_with_pinocchio(clean):
    model = read_model(clean["urdf"])
    names, gravities = list(model.joints)[1:], np.array([GRAVITY, TILTED_GRAVITY])
    q, v = sample_states([model.joints[name] for name in names], 5, seed=1)
    ours = TreeEngine(model).evaluate(names, q, v, gravities)
    theirs = model.engine.evaluate(names, q, v, gravities)
    for quantity in ("mass_matrix", "gravity", "coriolis"):
        np.testing.assert_allclose(getattr(ours, quantity), getattr(theirs, quantity), rtol=0, atol=1e-13)


def test_a_large_tree_needs_no_cubic_work_space_and_still_shows_one_wrong_tensor(tmp_path, monkeypatch):
    def link(n):
        hinge = Joint(f"j{n}", "revolute", (0, 1, 0), (-1, 1), 1e3)
        return Link(
            f"l{n // 3 - 1}" if n > 2 else "world", (0, 0, 0.1), (n, 0.2, 0), 1.0, (0, 0, 0.1), np.eye(3) / 100, hinge
        )

    monkeypatch.delattr(pinocchio.Model, "createData")
    tree = Robot({f"l{n}": link(n) for n in range(120)}, [])
    first = write(tree, tmp_path, "urdf")
    assert compare(first, write(tree, tmp_path, "mjcf"), tolerance=1e-9, absolute=1e-9, poses=2).passed
    tree["l119"].tensor = tree["l119"].tensor + 1e-6 * np.eye(3)
    result = compare(first, write(tree, tmp_path, "mjcf"), tolerance=1e-9, absolute=1e-9, poses=2)
    assert "mass matrices" in [measure.name for measure in result.measures if not measure.passed]
