"""Every planted fault is found, as the only cause, in either format; no harmless rewrite raises anything."""

import numpy as np
import pytest

from openarm_validation import compare
from openarm_validation.comparison.compare import compare_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.readers.any_format import read_model
from support.planted_faults import FAULTS
from support.small_robot import inverse_angles, merge_into_parent, reframe
from support.small_robot_files import Style, write

FORMS = ("urdf", "mjcf")
CASES = [(fault, form) for fault in FAULTS for form in FORMS if fault.only in ("", form)]
FEW_POSES = Settings(poses=2)


@pytest.fixture(scope="module")
def clean_models(clean):
    return {form: read_model(path) for form, path in clean.items()}


def test_there_are_at_least_forty_kinds_for_both_formats():
    assert len({fault.name for fault in FAULTS if not fault.only}) >= 40


@pytest.mark.parametrize(("fault", "planted_in"), CASES, ids=[f"{fault.name}, {form}" for fault, form in CASES])
def test_a_fault_is_the_one_cause(fault, planted_in, robot, clean_models, tmp_path):
    fault.plant(robot)
    faulty = read_model(write(robot, tmp_path, planted_in))
    for form in [fault.only] if fault.only else FORMS:
        result = compare_models(clean_models[form], faulty, FEW_POSES)
        assert len(result.causes) == 1, result.as_text()
        cause = result.causes[0]
        assert cause.kind in fault.kind.split("|"), result.as_text()
        assert fault.subject in ("", cause.subject), result.as_text()
        assert fault.words in cause.message
    swapped = compare_models(faulty, clean_models[fault.only or FORMS[planted_in == "urdf"]], FEW_POSES)
    assert [cause.kind in fault.kind for cause in swapped.causes] == [True], swapped.as_text()


STYLES = {
    "order": Style(reverse=True),
    "angles": Style(euler=True),
    "principal axes": Style(principal=True),
    "defaults": Style(classes=True),
    "all": Style(reverse=True, euler=True, principal=True, classes=True),
}


@pytest.mark.parametrize("style", STYLES)
def test_another_style_is_the_same_robot_to_nine_digits(style, form, robot, clean_models, tmp_path):
    rewritten = read_model(write(robot, tmp_path, form, STYLES[style]))
    for original in clean_models.values():
        result = compare_models(original, rewritten, Settings(1e-9, 1e-9, poses=10, strict=True))
        assert result.passed, result.as_text()
        assert not result.notes
        assert not result.unmatched


def test_six_digits_pass_by_default_and_fail_at_nine(form, robot, clean, tmp_path):
    reframe(robot, "right_fore", (0, 0.0123456789, 0), (1, 2, 3))
    six = Style(digits=6, euler=True, principal=True)
    rounded = write(robot, tmp_path / "six", form, six)
    other = write(robot, tmp_path / "other", "urdf" if form == "mjcf" else "mjcf", Style(digits=6))
    assert compare(other, rounded).passed
    assert not compare(other, rounded, tolerance=1e-9).passed


def _align_all_frames_with_the_world(robot):
    for name in robot.links:
        if not name.endswith("tcp"):
            reframe(robot, name, (0, 0, 0), inverse_angles(robot[name].rpy))


REWRITES = {
    "a frame turned": lambda robot: reframe(robot, "right_fore", (0, 0, 0), (1, 2, 3)),
    "a frame slid along its hinge": lambda robot: reframe(robot, "left_upper", (0, 0, 0.07), (0, 0, 0)),
    "a slide's frame anywhere": lambda robot: reframe(robot, "left_finger1", (0.01, 0.02, 0.03), (0.3, 0.2, 0.1)),
    "a welded link's frame": lambda robot: reframe(robot, "left_hand", (0.01, 0.02, 0.03), (0, 1, 0)),
    "the base's frame": lambda robot: reframe(robot, "pedestal", (0.1, 0, 0.3), (0, 0, 1)),
    "all frames upright": _align_all_frames_with_the_world,
    "a hand merged": lambda robot: merge_into_parent(robot, "right_hand"),
    "a mount merged": lambda robot: merge_into_parent(robot, "left_base"),
    "a TCP left out": lambda robot: robot.links.pop("left_tcp"),
}


@pytest.mark.parametrize("rewrite", REWRITES)
def test_other_frames_and_merged_links_are_the_same_robot_and_are_mentioned(
    rewrite, form, robot, clean_models, tmp_path
):
    REWRITES[rewrite](robot)
    rewritten = read_model(write(robot, tmp_path, form))
    original = clean_models["urdf" if form == "mjcf" else "mjcf"]
    for a, b in ((original, rewritten), (rewritten, original)):
        result = compare_models(a, b, Settings(1e-9, 1e-9, poses=10))
        assert result.passed, result.as_text()
        assert all(measure.passed for measure in result.measures)
        assert result.notes or result.unmatched
    assert not compare_models(original, rewritten, Settings(poses=0, strict=True)).passed


def test_symmetric_shapes_may_be_turned(form, robot, clean, tmp_path):
    robot["left_upper"].shapes[0].rpy = (np.pi, 0, 0.7)
    robot["left_wrist"].shapes[0].rpy = (1, 2, 3)
    box = robot["left_fore"].shapes[0]
    box.rpy, box.size = (0, 0, np.pi / 2), (0.025, 0.02, 0.09)
    assert compare(clean["urdf"], write(robot, tmp_path, form), poses=10, strict=True).passed


@pytest.mark.parametrize(
    ("name", "kind", "subject"),
    [
        ("one gram more", "mass", "right_fore"),
        ("a joint moved", "frame", "right_elbow"),
        ("a TCP moved", "frame", "right_tcp"),
        ("a shape moved", "collision", "right_fore"),
    ],
)
def test_a_fault_is_found_behind_other_frames(name, kind, subject, form, robot, clean, tmp_path):
    next(fault for fault in FAULTS if fault.name == name).plant(robot)
    _align_all_frames_with_the_world(robot)
    result = compare(clean["urdf"], write(robot, tmp_path, form), poses=10)
    assert [(cause.kind, cause.subject) for cause in result.causes] == [(kind, subject)]


def test_causes_are_ranked_by_effect(robot, clean, tmp_path):
    robot["left_fore"].mass += 0.001
    robot["right_fore"].mass += 0.8
    robot["right_hand"].mass += 0.05
    robot["left_wrist"].joint.axis = -np.array(robot["left_wrist"].joint.axis)
    result = compare(clean["urdf"], write(robot, tmp_path, "mjcf"))
    assert [cause.subject for cause in result.causes] == ["left_roll", "right_fore", "right_hand", "left_fore"]


def test_a_moved_joint_is_one_cause_when_its_links_origin_differs_too(form, robot, clean, tmp_path):
    reframe(robot, "right_fore", (0, 0.03, 0), (1, 2, 3))
    robot["right_fore"].xyz += (0, 0, 0.004)
    result = compare(clean["urdf"], write(robot, tmp_path, form), poses=0)
    assert [str(cause) for cause in result.causes] == ["right_elbow: origin moved by 4 mm"]
