"""Floating bases, and inertials that MuJoCo refuses as they stand: points, rods, plates and links without mass."""

import json

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError, build
from openarm_validation import check_models
from support.projects import edit


def stated(mass=1, moments=(0.002, 0.003, 0.004), **more):
    tensor = dict(zip(("xx", "yy", "zz"), moments, strict=True), xy=0, xz=0, yz=0)
    return {"inertial": {"mass": mass, "com": [0.1, 0, 0.05], "tensor": tensor, **more}}


def hinge(name, parent, axis):
    return {"joint": {"name": name, "parent": parent, "type": "continuous", "xyz": [0, 0, 0.1], "axis": axis}}


def built(folder, middle, world="world", **mount):
    ball = {"collisions": [{"sphere": 0.15}]}
    links = {"base": stated() | ball, "middle": middle | hinge("pan", "base", [0, 0, 1])}
    links["tip"] = stated() | ball | hinge("tilt", "middle", [0, 1, 0])
    variants = {"r": {"mounts": {"arm": {"root": "base", **mount}}}}
    description = {"format": 1, "name": "r", "links": links, "world": world, "variants": variants}
    if middle.keys() != {"frame_only"}:
        description["exclude"] = [["base", "tip"]]
    (folder / "robot.yaml").write_text(json.dumps(description))
    result = build(folder / "robot.yaml", folder)
    assert result.passed, result.validation.as_text()
    return result.mjcf_folder


@pytest.mark.parametrize("rpy", [(0, 0, 0), (0.3, -0.7, 1.1)])
@pytest.mark.parametrize(
    ("mass", "moments"), [(2, (0, 0, 0)), (2, (0, 0.01, 0.01)), (0, (0.01, 0.01, 0.01)), (2, (0.1, 0.7, 0.8))]
)
def test_a_limiting_inertial_reaches_mujoco_within_a_trace(tmp_path, mass, moments, rpy):
    model = mujoco.MjModel.from_xml_path(str(built(tmp_path, stated(mass, moments, rpy=rpy, idealized=True)) / "r.xml"))
    assert model.body("middle").mass == pytest.approx(mass, abs=2e-14)
    assert np.sort(model.body("middle").inertia) == pytest.approx(moments, rel=1e-10, abs=2e-14)


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        (stated(2, (0, 0, 0)), "no real body"),
        (stated(0), "above zero"),
        (stated(2, (0, 0.01, 0.02), idealized=True), "no real body"),
        (stated(2, (-0.01, 0.02, 0.02), idealized=True), "no real body"),
    ],
)
def test_a_zero_must_be_meant_and_the_impossible_stays_refused(tmp_path, middle, cause):
    with pytest.raises(InputError, match=cause):
        built(tmp_path, middle)


def test_a_bare_link_between_joints_builds_and_its_neighbours_do_not_collide(tmp_path):
    folder = built(tmp_path, {"frame_only": True})
    assert '<exclude body1="base" body2="tip"' in (folder / "r.xml").read_text()
    edit(folder / "r.xml", 'mass="1e-14"', 'mass="1e-8"')
    assert not check_models(folder / "robot.json").passed


def test_a_floating_base_starts_at_its_mount_and_the_gate_misses_its_joint(tmp_path):
    folder = built(tmp_path, stated(), floating=True, xyz=[0, 0, 0.5], rpy=[0, 0, "90 deg"])
    model = mujoco.MjModel.from_xml_path(str(folder / "r.xml"))
    assert model.nv == 8
    assert model.key("home").qpos == pytest.approx([0, 0, 0.5, 0.5**0.5, 0, 0, 0.5**0.5, 0, 0])
    edit(tmp_path / "urdf/r/r.urdf", 'type="floating"', 'type="fixed"')
    assert not check_models(folder / "robot.json").passed


def test_a_floating_base_needs_a_world(tmp_path):
    with pytest.raises(InputError, match="needs `world: world`"):
        built(tmp_path, stated(), world=None, floating=True)
