"""Joints, frames and parts that do not fit the CAD are warned of, and those that do are not."""

import shutil

import numpy as np
import pytest

from openarm_pipeline import build
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.derive.cad_fit import CadFit, check_cad_fit
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.geometry.contact import fit
from support.drawn_arm import Stage, draw_arm
from support.projects import CHECKOUT, OPENARM, copy_openarm, edit, write_description
from support.so101 import BENT, so101_assembly
from support.step_text import at

FRAMES = "frames: {base: {xyz: [0, 0, 0]}}"


def checked(description):
    return check_cad_fit(derive(load_description(description), assets=True))


def found(description):
    return [(warning.rule, warning.subject) for warning in checked(description).warnings]


@pytest.fixture
def desk(tmp_path):
    """The desk arm with its part table and meshes, but without its STEP file."""
    shutil.copytree(CHECKOUT / "examples/desk_arm", tmp_path / "desk", ignore=shutil.ignore_patterns("*.step"))
    return tmp_path / "desk/robot.yaml"


def test_the_desk_arm_and_the_openarm_fit(desk):
    assert checked(OPENARM) == CadFit()
    assert checked(desk).warnings == ()
    assert checked(desk).unchecked == ("pan, tilt: checked only roughly, since the meshes show no bore or shaft there",)


@pytest.mark.parametrize(
    ("old", "new", "rule", "subject", "words"),
    [
        ("28 mm, 34 mm", "28 mm, 340 mm", "joint-misplaced", "tilt", "near [0 mm, 19 mm, 34 mm] in turret's frame"),
        ("28 mm, 34 mm", "28, 34 mm", "joint-misplaced", "tilt", "from where turret and boom meet"),
        ("axis: [0, -1, 0]", "axis: [1, 0, 0]", "joint-misplaced", "tilt", "`axis`"),
        ("axis: [0, -1, 0]", "axis: [0, 0, 1]", "joint-misplaced", "tilt", "`axis`"),
        ("axis: [0, 0, 1]", "axis: [1, 0, 0]", "joint-jams", "pan", "turret/bracket into desk_arm/base/servo"),
        ("fit: clamp, link: boom", "fit: clamp, link: base", "part-adrift", "clamp", "does it belong to boom?"),
        ("fit: clamp, link: boom", "fit: clamp, link: turret, drawn: false", "part-adrift", "clamp", "is on turret"),
        ("turret, xyz: [0, 28 mm, 34", "base, xyz: [0, 28 mm, 80", "joint-misplaced", "tilt", "`parent`"),
        (FRAMES, "frames: {base: {}, boom: {xyz: [0, 28 mm, 125 mm]}}", "frame-off-joint", "boom", "45 mm from where"),
        (FRAMES, "frames: {base: {}, turret: {xyz: [0, 0, 46 mm], rpy: [0, 0, -30 deg]}}", "frame-off-joint", "turret",
         "saved with pan at -30°"),
    ],
)  # fmt: skip
def test_a_slip_in_the_desk_arm_is_named(desk, old, new, rule, subject, words):
    edit(desk, old, new)
    warning = checked(desk).warnings[0]
    assert (warning.rule, warning.subject) == (rule, subject) and words in warning.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FRAMES, "frames: {base: {}, boom: {xyz: [0, 28 mm, 80 mm]}}"),
        ("28 mm, 34 mm", "0, 34 mm"),  # elsewhere on the same axis
        ("datasheet, link: turret", "datasheet, link: turret, drawn: false"),
        ("datasheet, link: base", "datasheet, link: {base: 0.9, turret: 0.1}"),
    ],
)
def test_another_way_to_say_the_same_is_no_slip(desk, old, new):
    edit(desk, old, new)
    assert found(desk) == []


def test_a_slide_into_the_parent_jams_only_if_it_cannot_go_the_other_way(desk):
    edit(
        desk, "axis: [0, 0, 1], range: [-150 deg, 150 deg], motor: servo", "type: prismatic, SLIDE, effort: 1, speed: 1"
    )
    edit(desk, "SLIDE", "axis: [0, 0, 1], range: [0, 50 mm]")
    assert found(desk) == []
    edit(desk, "axis: [0, 0, 1]", "axis: [0, 0, -1]")
    assert found(desk) == [("joint-jams", "pan")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[0, 31.5 mm, 153.75 mm]", "[0, 31.5 mm, 155.75 mm]", ("joint-off-bore", "joint4")),
        ("[-37.5 mm, 0, 0], axis: [0, 1, 0]", "[-37.5 mm, 0, 0], axis: [1, 0, 0]", ("joint-misplaced", "joint7")),
        ("fit: jaws, link: left_finger", "fit: jaws, link: right_finger", ("part-adrift", "left_jaw")),
    ],
)
def test_a_slip_in_the_openarm_is_found_from_its_released_locks(tmp_path, old, new, expected):
    folder = copy_openarm(tmp_path)
    edit(folder / "robot.yaml", old, new)
    assert expected in found(folder)


def test_the_build_warns_says_what_it_could_not_check_and_measures_only_once(desk, tmp_path, monkeypatch):
    edit(desk, "28 mm, 34 mm", "28 mm, 340 mm")
    result = build(desk, tmp_path)
    assert "joint-misplaced" in [warning.rule for warning in result.warning_details] and result.unchecked
    monkeypatch.delattr(fit, "_joint_fit")
    assert found(desk) == [("joint-misplaced", "tilt")]


def described(folder, step, frames, links):
    """A description of a chain whose joints turn about the Z of `frames`."""
    chain = {"link0": {}}
    for number, (X_FP, X_FC) in enumerate(zip([Pose(), *frames], frames, strict=False), start=1):
        X_PC = X_FP.inverse() @ X_FC
        place = {"xyz": X_PC.position.tolist(), "rpy": X_PC.as_rpy().tolist(), "axis": [0, 0, 1]}
        joint = {"name": f"joint{number}", "parent": f"link{number - 1}", "type": "continuous"}
        chain[f"link{number}"] = {"joint": joint | place}
    parts = {
        f"part{n}": {"select": path, "link": f"link{at}", "mass": 0.01} for n, (path, at) in enumerate(links.items())
    }
    cad = {"robot": {"file": step, "frames": {"link0": {}}}}
    return write_description(folder, name="arm", cad=cad, parts=parts, links=chain)


@pytest.mark.slow
def test_screws_keyed_shafts_and_misassembly_are_no_slips_but_a_joint_off_its_bores_is(tmp_path):
    stages = [Stage("pancake", 0.3, screws=True), Stage("stepper", 2.8), Stage("servo", 2.5, True, True, miss=0.002)]
    arm = draw_arm(tmp_path, stages)
    assert found(described(tmp_path, arm.file, arm.axes, arm.links)) == []
    on_the_beams_side = [*arm.axes[:2], arm.axes[2] @ at(rpy=(0, 0, 2.5)) @ at(0.002, 0, 0)]
    assert found(described(tmp_path, arm.file, on_the_beams_side, arm.links)) == []
    on_a_bolt = arm.axes[0] @ at(rpy=(0, 0, 0.3)) @ at(0.0135, 0, 0)
    slipped = [on_a_bolt, arm.axes[1] @ at(0.001, 0, 0), arm.axes[2] @ at(rpy=(np.radians(3), 0, 0))]
    warnings = checked(described(tmp_path, arm.file, slipped, arm.links)).warnings
    assert [(warning.rule, warning.subject) for warning in warnings] == [("joint-off-bore", f"joint{n}") for n in "123"]
    assert "1 mm and 0° off the Ø5 mm shaft of arm/drive_stepper:2" in warnings[1].message


@pytest.mark.slow
def test_the_so101_fits_its_makers_joints_but_not_with_a_motor_on_the_wrong_link(reference, tmp_path):
    step = tmp_path / "so101.step"
    joints, links = so101_assembly(reference, step, BENT)
    frames = list(joints.values())
    assert checked(described(tmp_path, step, frames, links)) == CadFit()
    for motor in (path for path in links if "STS3215" in path):
        wrong = links | {motor: links[motor] + 1}
        assert f"joint{wrong[motor]}" in [subject for _, subject in found(described(tmp_path, step, frames, wrong))]
