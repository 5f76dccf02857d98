"""`init --from X.step --motors` finds the joints and links that an assembly was drawn with, and marks its guesses."""

import math
import shutil

import mujoco
import numpy as np
import pytest

from openarm_pipeline import build
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.tools.init import start
from openarm_pipeline.tools.swap.proposal import propose
from support.drawn_arm import Stage, draw_arm, draw_forked_arm
from support.projects import CHECKOUT, edit
from support.so101 import BENT, so101_assembly
from support.step_text import StepText, at

DESK_ARM = CHECKOUT / "examples/desk_arm/desk_arm.step"
KINDS = ["stepper", "plain", "block", "servo", "pancake", "flanged"]


def found(project, starter):
    """Each joint's axis in the file, and each part's link by number, as the written description has them."""
    assert starter.problems == ()
    derivation = derive(load_description(project / starter.description))
    d, frames = derivation.description, derivation.cads["robot"].frames
    axes = [Line(frames[n].position, frames[n].rotation @ link.joint.axis) for n, link in d.links.items() if link.joint]
    numbers = {name: number for number, name in enumerate(d.links)}
    return axes, {piece.name: numbers[next(iter(p.spec.link))] for p in derivation.parts.values() for piece in p.pieces}


def assert_on(axes, frames, miss=1e-5, angle=0.01):
    for axis, frame in zip(axes, frames, strict=True):
        assert axis.holds(Line(frame.position, frame.rotation[:, 2]), miss, math.radians(angle))


def rules(project, starter):
    result = build(project / starter.description, project)
    assert result.passed, result.validation.as_text()
    return {warning.rule for warning in result.warning_details}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    project = tmp_path_factory.mktemp("desk")
    return project, start(project, DESK_ARM, motors=["servo"])


def test_motors_that_are_plain_blocks_get_a_guess_and_its_rivals(desk):
    axes, links = found(*desk)
    assert_on(axes, [at(), at(0, 0, 0.08, rpy=(math.pi / 2, 0, 0))])
    assert links == {path: ["base", "turret", "boom"].index(path.split("/")[1]) for path in links} and len(links) == 6
    assert any("turret/servo shows no axis" in note and "; or it is through" in note for note in desk[1].notes)
    assert "axis: [0, 1, 0],  # guess" in (desk[0] / desk[1].description).read_text("utf-8")


def test_the_range_ends_just_before_the_boom_meets_the_bracket(desk):
    # The tube's underside, 8 mm below the axis, meets the bracket's edge, 20 mm out and 28 mm down.
    meets = math.atan2(28, 20) - math.asin(8 / math.hypot(28, 20))
    upper = load_description(desk[0] / desk[1].description).joints["joint2"].range[1]
    assert meets - math.radians(2) < upper <= meets


def test_it_builds_at_once_and_warns_until_the_sheet_and_the_motors_are_filled_in(desk, tmp_path):
    project, starter = shutil.copytree(desk[0], tmp_path / "copy"), desk[1]
    assert rules(project, starter) == {"unweighed", "placeholder"}
    sheet = (project / starter.description).with_name("weighings.csv")
    edit(sheet, "plate,?", "plate,150")
    derivation = derive(load_description(project / starter.description))
    assert derivation.allocation.masses["plate"] == pytest.approx(0.15) and derivation.origin("tube") == "density"
    for name, grams in {"joint1_motor": 55, "bracket": 13, "tube": 30, "clamp": 12}.items():
        edit(sheet, f"{name},?", f"{name},{grams}")
    edit(project / starter.description, "source: placeholder", "source: its datasheet")
    assert rules(project, starter) == set()
    model = mujoco.MjModel.from_xml_path(str(project / "mjcf/desk_arm/desk_arm.xml"))
    assert model.body_mass[1:] == pytest.approx([0.205, 0.068, 0.042])


def test_swap_keeps_anchored_joints_where_they_are(desk):
    proposal = propose(load_description(desk[0] / desk[1].description), DESK_ARM)
    assert proposal.override["links"]["link1"]["joint"] == {
        "at": None,
        "xyz": ["0 mm", "0 mm", "46 mm"],
        "axis": [0, 0, 1],
    }
    assert proposal.is_complete
    assert any("link1, link2 lose their `at`" in warning for warning in proposal.warnings)


def test_without_motors_it_suggests_them(tmp_path):
    assert (
        "2 × servo. To find the joints, start in a new folder with --motors servo" in start(tmp_path, DESK_ARM).notes[1]
    )


def test_the_base_can_be_chosen(tmp_path):
    _, links = found(tmp_path, start(tmp_path, DESK_ARM, motors=["servo"], base="clamp"))
    assert (links["desk_arm/boom/tube"], links["desk_arm/base/plate"]) == (0, 2)


def test_up_can_be_chosen_and_parts_left_out(tmp_path):
    starter = start(tmp_path, DESK_ARM, motors=["servo"], up="-Y", ignore=["clamp"])
    assert "desk_arm/boom/clamp" not in found(tmp_path, starter)[1]
    joints = load_description(tmp_path / starter.description).joints
    assert joints["joint2"].axis == (0, 0, -1), "it lies along the file's Y"


def test_a_motor_that_is_drawn_as_surfaces_is_suggested_and_filled(tmp_path):
    step = StepText()
    root = step.product("arm")
    step.place(root, step.product("base", step.box((0.1, 0.1, 0.01))))
    step.place(root, step.product("servo", step.surfaces(step.shell(size=(0.02, 0.02, 0.03)))), at(0, 0, 0.02))
    step.place(root, step.product("lever", step.box((0.12, 0.02, 0.004))), at(0.05, 0, 0.038))
    file = step.save(tmp_path / "arm.step")
    assert "--motors servo" in start(tmp_path / "first", file).notes[1]
    axes, links = found(tmp_path, start(tmp_path, file, motors=["servo"]))
    assert_on(axes, [at()])
    assert links == {"arm/base": 0, "arm/servo": 0, "arm/lever": 1}


def test_a_motor_that_turns_nothing_is_reported(tmp_path):
    starter = start(tmp_path, DESK_ARM, motors=["clamp"])
    assert starter.notes[0] == "base/servo is taken as rigid, but looks like a motor; if it is, add --motors servo"
    assert starter.notes[1] == "boom/clamp has no joint, since it touches only boom/tube" and not starter.problems


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"motors": ["sevro"]}, "no part matches 'sevro'.*servo"),
        ({"motors": ["!tube"]}, "name the motors themselves"),
        ({"motors": ["desk_arm"]}, "matches only the whole assembly"),
        ({"motors": ["servo"], "base": "servo"}, "matches parts of 2 links"),
        ({"base": "plate"}, "--base goes with --motors"),
        ({"motors": ["servo"], "up": "north"}, "--up: .*north"),
        ({"motors": ["servo"], "ignore": ["tabel"]}, "no part matches 'tabel'"),
        ({"motors": ["servo"], "ignore": ["base", "turret"]}, "--ignore leaves out all that 'servo' matches"),
    ],
)
def test_bad_patterns_are_refused_and_nothing_is_written(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        start(tmp_path / "project", DESK_ARM, **options)
    assert not (tmp_path / "project").exists()


@pytest.mark.slow
def test_each_kind_of_motor_in_a_bent_arm_with_screws_and_adapters_that_stands_along_y(tmp_path):
    stages = [Stage(kind, 0.3 + 0.5 * n, screws=True, adapter=n % 2 == 0) for n, kind in enumerate(KINDS)]
    arm = draw_arm(tmp_path / "cad", stages, at(0.1, 0.2, 0.3, rpy=(-math.pi / 2, 0, 0)))
    starter = start(tmp_path, arm.file, motors=["drive_*"])
    axes, links = found(tmp_path, starter)
    assert_on(axes, arm.axes)
    assert links == arm.links
    first = derive(load_description(tmp_path / starter.description)).description.joints["joint1"]
    assert first.axis == (0, 0, 1) and np.abs(first.xyz).max() < 0.07, "it stands upright on the origin"
    assert rules(tmp_path, starter) == {"unweighed", "placeholder"}


@pytest.mark.slow
def test_misses_are_reported_and_the_joints_follow_a_new_export(tmp_path):
    def stages(miss):
        return [
            Stage(kind, 3 - 0.4 * n, adapter=True, miss=miss) for n, kind in enumerate(["plain", "servo", "stepper"])
        ]

    arm = draw_arm(tmp_path / "cad", stages(0.002))
    starter = start(tmp_path, arm.file, motors=["drive_*"])
    assert_on(found(tmp_path, starter)[0], arm.axes)
    assert sum("by 2 mm; the motor's axis is used" in note for note in starter.notes) == 3
    mended = draw_arm(tmp_path / "cad", stages(0))
    assert not np.allclose(mended.axes[2].position, arm.axes[2].position, atol=1e-3)
    assert_on(found(tmp_path, starter)[0], mended.axes)


@pytest.mark.slow
@pytest.mark.parametrize("twin", [False, True])
def test_a_fork_with_a_bearing_or_a_second_motor_on_its_far_side_is_one_joint(tmp_path, twin):
    arm = draw_forked_arm(tmp_path / "cad", twin)
    starter = start(tmp_path, arm.file, motors=["drive"])
    axes, links = found(tmp_path, starter)
    assert_on(axes, arm.axes)
    assert links.items() >= arm.links.items()
    assert any("turn one joint" in note for note in starter.notes) == twin


@pytest.mark.slow
def test_our_own_v1_has_the_axes_and_links_of_its_description(tmp_path):
    """Joint 6 is driven through a rod that is not drawn, and the pedestal stands apart."""
    starter = start(tmp_path, CHECKOUT / "cad/openarm_v1/openarm_v1.step", motors=["motor_*", "DM-J4310"])
    axes, links = found(tmp_path, starter)
    described = derive(load_description(CHECKOUT / "measurements/openarm_v1"))
    frames = next(cad.frames for cad in described.cads.values() if "link6" in cad.frames)
    for number, axis in enumerate(axes[:7], start=1):
        frame, joint = frames[f"link{number}"], described.description.links[f"link{number}"].joint
        assert axis.holds(Line(frame.position, frame.rotation @ joint.axis), 1e-4, math.radians(0.1))
    arm = {path: number for path, number in links.items() if "/arm/" in path}
    assert len(arm) == 36 and all(f"/link{number}/" in path for path, number in arm.items())
    assert not any("pedestal" in path for path in links) and "put in `ignore`" in starter.notes[0]
    assert rules(tmp_path, starter) == {"unweighed", "placeholder"}


@pytest.mark.slow
def test_the_koch_follower(reference, tmp_path):
    step = reference / "step/koch_follower_arm.step"
    assert "--motors XL-430_new --motors XL,XC-330" in start(tmp_path / "first", step).notes[1]
    starter = start(tmp_path, step, motors=["XL*"])  # which matches two printed parts too
    axes, links = found(tmp_path, starter)
    assert (len(axes), len(set(links.values()))) == (6, 7)
    assert (axes[2].centre - axes[1].centre)[1:] == pytest.approx([0.0148, 0.1083], abs=1e-4)
    notes = "\n".join(starter.notes)
    assert "by 1.57 mm" in notes and "by 1.38 mm" in notes and notes.count("seems to be no motor") == 2
    assert not any(rule.startswith(("joint-", "part-", "frame-")) for rule in rules(tmp_path, starter))


@pytest.mark.slow
@pytest.mark.parametrize("positions", [{}, BENT], ids=["at zero", "bent"])
def test_the_so101_has_its_makers_axes(reference, tmp_path, positions):
    joints, true_links = so101_assembly(reference, tmp_path / "so101.step", positions)
    starter = start(tmp_path, tmp_path / "so101.step", motors=["STS3215*"])
    axes, links = found(tmp_path, starter)
    assert_on(axes, joints.values(), miss=1e-4, angle=0.1)
    assert links == true_links
    assert rules(tmp_path, starter) == {"unweighed", "placeholder"}
