"""`init --mend` writes the nearest physical value, with the original and the reason beside it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.init import start
from openarm_pipeline.tools.init.importing.mend import nearest_tensor
from support.starting import LIMIT, built, hinge, link, shape
from support.tiny_files import inertial, mjcf, urdf

BOX = shape('<box size="0.1 0.2 0.3"/>', content='<origin xyz="0 0 0.5"/>')
LEADER = f'{LIMIT}<mimic joint="knuckle" multiplier="-1"/>'
FAULTY = {
    "near": (inertial(2, (1, 1, 2.3)) + BOX, LIMIT),
    "far": (inertial(12, (-1, 0, 1)) + BOX, LIMIT),
    "negative": (inertial(-2, (1, 1, 1)), LIMIT.replace("20", "-1")),
    "hollow": (BOX, '<limit lower="0" upper="0" effort="0" velocity="2"/>'),
    "bare": ("", '<limit lower="1" upper="-2" effort="1" velocity="1"/>'),
    "left_knuckle": (inertial(1, (1, 1, 1)), ""),
    "left_tip": (inertial(1, (1, 1, 1)), LEADER),
}


def test_each_kind_of_fault_is_mended_and_the_result_builds(tmp_path):
    links = (f'<link name="{n}">{own}</link>' + hinge(n, "base", n, limit) for n, (own, limit) in FAULTY.items())
    starter = start(tmp_path, urdf(tmp_path, link("base") + "".join(links)), mend=True)
    assert starter.problems == () and sum(note.startswith("mended ") for note in starter.notes) == 10
    built(tmp_path, starter)
    d = load_description(tmp_path / starter.description)
    bodies = {name: each.inertial.inertia for name, each in d.links.items()}
    assert bodies["near"].principal_moments() == pytest.approx([1.1, 1.1, 2.2], rel=1e-5)
    assert (bodies["far"].mass, *np.diag(bodies["far"].tensor)) == pytest.approx([12, 0.13, 0.10, 0.05])
    assert (bodies["hollow"].mass, *bodies["hollow"].com) == pytest.approx([6, 0, 0, 0.5])
    assert (bodies["negative"].mass, bodies["bare"].mass, d.joints["negative"].effort) == (2, 1e-3, 1e16)
    assert (d.joints["hollow"].range, d.joints["bare"].range) == ((-math.pi, math.pi), (-2, 1))
    assert (d.joints["hollow"].speed, d.joints["left_tip"].mimic.joint) == (2, "left_knuckle")
    text = (tmp_path / starter.description).read_text()
    assert "# MENDED: near: no real body" in text and "Was {tensor: {xx: 1, yy: 1, zz: 2.3," in text


@given(st.lists(st.floats(-1, 1), min_size=9, max_size=9).filter(lambda values: max(map(abs, values[:3])) > 0.01))
def test_no_real_tensor_lies_nearer_than_the_nearest(values):
    R = Pose.from_xyz_rpy(rpy=values[3:6]).rotation
    stated = R @ np.diag(values[:3]) @ R.T
    nearest = nearest_tensor(stated)
    assert SpatialInertia(1, tensor=nearest).impossibility(idealized=True) is None
    # Real tensors are the sums of points', so none lies nearer if no point's leads towards the stated one.
    point = SpatialInertia(1, values[6:]).tensor_about([0, 0, 0])
    assert np.sum((stated - nearest) * point) <= 1e-9 and abs(np.sum((stated - nearest) * nearest)) <= 1e-9


def test_a_link_with_no_mass_and_an_impossible_tensor_is_mended_once(tmp_path):
    tip = f'<link name="tip">{inertial(0, (1, 1, 5))}{BOX}</link>'
    starter = start(tmp_path, urdf(tmp_path, link("base") + tip + hinge("swing", "base", "tip")), mend=True)
    text = (tmp_path / starter.description).read_text()
    assert text.count("# MENDED") == 1 and "tensor: {xx: 1, yy: 1, zz: 5," in text


def test_a_driven_joints_armature_below_zero_is_mended(tmp_path):
    body = '<body name="arm"><joint name="swing" armature="-0.001"/><geom size="0.1"/></body>'
    starter = start(tmp_path, mjcf(tmp_path, body, '<actuator><motor joint="swing"/></actuator>'), mend=True)
    assert starter.problems == () and "mended swing: its `armature` is below zero. Now `armature` 0" in starter.notes
