"""A joint's `at` puts it on a feature of the CAD."""

import math

import numpy as np
import pytest

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.diff import diff
from support.bench import box_file
from support.drawn_arm import circle, drilled, rod
from support.grippers import PAD, PIVOT, gripper_blocks
from support.projects import commit_all, emit, write_description
from support.step_assembly import StepAssembly
from support.step_shapes import box, cut, save
from support.step_text import at


@pytest.fixture(scope="module")
def step(tmp_path_factory):
    """Two plates, 4 mm thick, each with a 6 mm bore, and 30 mm from it a circle of four holes. The second stands up."""
    folder = tmp_path_factory.mktemp("anchors")
    plate = drilled(cut(box((-10, -20, 0), (50, 20, 4)), rod(6, 0, 4)), [(30 + x, y) for x, y in circle(14, 4)], 0, 4)
    assembly, file = StepAssembly("rig"), save(plate, folder / "plate.step")
    assembly.add("plate:1", file, at(0.1, 0, 0))
    assembly.add("plate:2", file, at(0.1, 0.2, 0.3, rpy=(math.pi / 2, 0, 0)))
    return assembly.save(folder / "rig.step")


def joints(folder, step, first, second=None, frames=None, **cad):
    def link(name, parent, joint):
        return {"joint": {"name": name, "parent": parent, "type": "continuous", "axis": [0, 0, 1]} | joint}

    links = {"a": {"frame_only": True}, "b": link("j1", "a", first), "c": link("j2", "b", second or {})}
    parts = {name: {"select": f"plate:{n}", "link": name, "mass": 0.1} for n, name in ((1, "b"), (2, "c"))}
    cads = {"rig": {"file": step, "frames": frames or {"a": {}}, **cad}}
    return derive(
        load_description(write_description(folder, name="rig", cad=cads, parts=parts, links=links))
    ).description.joints


def test_a_bore_and_a_circle_give_place_and_axis_in_the_parents_frame(tmp_path, step):
    first = {"at": {"part": "plate:1", "bore": "6 mm"}, "axis": [0.3, 0, -1], "xyz": [0, 0, "2 mm"]}
    second = {"at": {"part": "plate:2", "circle": "14 mm"}, "axis": [-1, 0, 0]}
    found = joints(tmp_path, step, first, second, {"a": {"xyz": [0.01, 0, 0]}}, saved_at={"j1": "90 deg"})
    assert np.allclose([found["j1"].xyz, found["j1"].axis], [(0.09, 0, 0.004), (0, 0, -1)])
    # In the file the circle is (30, 198, 296) mm from j1, whose link has turned by 90° about −Z.
    assert np.allclose([found["j2"].xyz, found["j2"].axis], [(-0.198, 0.03, 0.296), (-1, 0, 0)])


def test_an_anchor_is_no_change_against_a_revision_that_has_it_too(tmp_path, step):
    joints(tmp_path, step, {"at": {"part": "plate:1", "bore": "6 mm"}, "xyz": [0, 0, "2 mm"]})
    emit(tmp_path / "robot.yaml", tmp_path)
    commit_all(tmp_path)
    assert not diff("HEAD", tmp_path / "robot.yaml").changed


@pytest.mark.parametrize(
    ("joint", "frames", "words"),
    [
        ({"at": {"part": "plate:1", "circle": "16 mm"}}, None, "has no bolt circle of 16 mm; it has 14 mm"),
        ({"at": {"part": "plate:1", "bore": "3 mm"}}, None, "has 4 such bores; pick one with `near`"),
        ({"at": {"part": "plate:2", "bore": "6 mm"}}, None, "`axis` must point roughly along the bore"),
        ({"at": {"part": "plate:1", "bore": "6 mm", "circle": "14 mm"}}, None, "not both"),
        ({"at": {"part": "plate:1", "cad": "rug"}}, None, "rig"),
        ({"at": {"part": "plate:1"}}, {"c": {}}, "where is a in the CAD"),
    ],
)
def test_an_anchor_that_cannot_be_placed_says_why(tmp_path, step, joint, frames, words):
    with pytest.raises(InputError, match=words):
        joints(tmp_path, step, joint, frames=frames)


def test_an_anchored_jaw_has_the_lever_of_its_anchor(tmp_path):
    blocks, pin = gripper_blocks("jaw"), box_file(tmp_path / "pin.obj", [0.004] * 3, (0, *PIVOT))
    blocks["cad"] = {"pin": {"file": pin, "unit": "m", "frames": {"hand": {}}, "ignore": ["*"]}}
    blocks["links"]["left_finger"]["joint"] |= {"at": {"part": "*"}, "xyz": [0, 0, 0]}
    gripper = derive(load_description(write_description(tmp_path, **blocks))).gripper
    assert gripper.pad_force(2, 0) == pytest.approx(2 / math.hypot(PIVOT[0], PAD - PIVOT[1]))
