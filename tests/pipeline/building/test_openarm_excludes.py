"""The pairs of links that the OpenArm V1 excludes for speed cannot touch."""

from itertools import product

import mujoco
import numpy as np
import pytest

from support.projects import CHECKOUT

CLEARANCE = 5e-3  # m; a pair that comes nearer is taken to touch, which ends the search


def chain(model, upper, lower):
    """The bodies after `upper`, down to `lower`. Each has one hinge, through its origin."""
    return [] if upper == lower else [*chain(model, upper, model.body_parentid[lower]), lower]


def stay_apart(model, upper, lower):
    """Halves the box of joint positions until, in each part, the distance at its middle is more than a turn can use."""
    data, bodies = mujoco.MjData(model), chain(model, upper, lower)
    joints = model.body_jntadr[bodies]
    first, second = (np.flatnonzero((model.geom_bodyid == body) & (model.geom_contype != 0)) for body in (upper, lower))
    reach = (np.linalg.norm(model.geom_pos[second], axis=1) + model.geom_rbound[second]).max()
    lengths = np.linalg.norm(model.body_pos[bodies], axis=1)
    levers = np.array([reach + lengths[index + 1 :].sum() for index in range(len(bodies))])
    waiting = [(model.jnt_range[joints].mean(axis=1), np.ptp(model.jnt_range[joints], axis=1) / 2)]
    while waiting:
        middle, half = waiting.pop()
        data.qpos[model.jnt_qposadr[joints]] = middle
        mujoco.mj_kinematics(model, data)
        distance = min(mujoco.mj_geomDistance(model, data, a, b, 1.0, None) for a, b in product(first, second))
        if distance < CLEARANCE:
            return False
        if distance <= levers @ half:
            shift = half / 2 * (np.arange(len(half)) == np.argmax(levers * half))
            waiting += [(middle - shift, half - shift), (middle + shift, half - shift)]
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "prefix"),
    [("openarm", "openarm_"), ("openarm_bimanual", "openarm_left_"), ("openarm_bimanual", "openarm_right_")],
)
def test_no_pose_brings_them_together(file, prefix):
    model = mujoco.MjModel.from_xml_path(str(CHECKOUT / f"mjcf/openarm_v1/{file}.xml"))
    links = [model.body(f"{prefix}link{number}").id for number in range(8)]
    excluded = {divmod(int(signature), 1 << 16) for signature in model.exclude_signature}
    pairs = [(a, b) for a, b in product(range(8), repeat=2) if b > a + 1 and (links[a], links[b]) in excluded]
    found = {(a, b): stay_apart(model, links[a], links[b]) for a, b in pairs}
    assert found == {(0, 2): True, (0, 3): True, (1, 3): True, (5, 7): False}  # the last is in a fork
