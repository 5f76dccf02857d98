"""Hand-kept and exported files of real robots, whose differences were measured independently."""

import pytest

from openarm_validation import compare, lint


def said(result, subject, kind):
    return " ".join(cause.message for cause in result.causes if (cause.subject, cause.kind) == (subject, kind))


def test_the_hand_kept_bimanual_pair(reference):
    urdf = reference / "openarm_description" / "bimanual_2026-05.urdf"
    result = compare(urdf, reference / "openarm_mujoco" / "v1" / "openarm_bimanual.xml")
    for arm in ("openarm_left_", "openarm_right_"):
        assert said(result, f"{arm}hand_tcp", "frame") == "frame moved by 180 mm"
        assert said(result, f"{arm}finger_joint1", "frame") == "origin moved by 13.4 mm"
        assert said(result, f"{arm}finger_joint2", "frame") == "origin moved by 14.7 mm"
        assert "COM 2 mm apart" in said(result, f"{arm}link3", "com")
        assert said(result, f"{arm}link1", "tensor") == "the tensor in B has no products of inertia"
        assert "impossible in A" in said(result, f"{arm}left_finger", "tensor")
        assert "only in B" in said(result, f"{arm}hand", "missing")
    assert "COM 30.5 mm apart" in said(result, "openarm_right_link7", "com")
    assert "a motor against a position servo" in said(result, "openarm_left_finger_joint1", "actuator")
    gravity = next(measure for measure in result.measures if measure.name == "gravity torques")
    assert gravity.value == pytest.approx(0.7, abs=0.05)
    assert [error.rule for error in lint(urdf).errors] == ["tensor"] * 4


def test_the_hand_kept_single_pair(reference):
    urdf = reference / "openarm_description" / "single_2025-07.urdf"
    result = compare(urdf, reference / "openarm_mujoco" / "v1" / "openarm.xml")
    assert str(result.causes[0]) == "openarm_joint7: axis flipped"
    assert said(result, "openarm_link4", "mass").startswith("0.560 kg against 1.370 kg, worth")
    assert said(result, "openarm_joint1", "effort") == "effort limit 40 N·m against 10 N·m"
    for link in ("link0", "hand", "hand_tcp"):
        assert any(entry.startswith(f"link openarm_{link} is only in A") for entry in result.unmatched)
    assert "only in A" in said(result, "openarm_link0", "missing")
    assert "with openarm_hand of A" in said(result, "openarm_link7", "mass")


def test_the_so101_pair_has_one_body_and_different_drives(reference):
    paths = [reference / "so101" / f"so101_new_calib.{suffix}" for suffix in ("urdf", "xml")]
    result = compare(*paths, mapping={"gripper_frame_link": "gripperframe"}, poses=20)
    assert [cause.kind for cause in result.causes].count("damping") == 6
    assert {cause.kind for cause in result.causes} == {"damping", "friction", "effort", "collision", "frame"}
    assert said(result, "wrist_roll", "effort") == "effort limit 10 N·m against 3.35 N·m"
    assert said(result, "base_link", "collision").startswith("4 collision shapes only in A")
    assert said(result, "gripper_frame_link", "frame") == "frame turned by 90°"
    assert result.unmatched == ("sites only in B: baseframe",)
    assert "base_link = base" in result.notes[0]
    assert all(measure.passed for measure in result.measures)


def test_the_v2_pair_has_each_difference_once(reference):
    folder = reference / "openarm_v2"
    urdf = folder / "openarm_description" / "urdf" / "v2_default_bimanual.urdf"
    result = compare(urdf, folder / "openarm_mujoco" / "v2" / "openarm_bimanual.xml", poses=5)
    for arm in ("openarm_left_", "openarm_right_"):
        assert [cause.kind for cause in result.causes if cause.subject == f"{arm}base_link"] == ["frame", "com"]
        assert "turned by 180° about the link's Y axis" in said(result, f"{arm}base_link", "com")
        for finger in ("ee_link1", "ee_link2"):
            words = said(result, arm + finger, "collision")
            assert words.startswith("1 collision shape against 4, whose hulls taken together agree to 0.")
            assert float(words.split()[-2]) <= 0.2
