"""The committed STEP: its contract with the description, and its distance to the real parts. Lengths are in mm."""

import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import trimesh

from openarm_pipeline.geometry import LockedCad

pytestmark = pytest.mark.slow

LINK7, HAND = np.array([0, 0, 558.5]), np.array([0, 0, 658.6])
HALF_TURN = np.diag([-1, -1, 1])
FINGER = {
    **dict.fromkeys(["swivel_link", "bearing", "step_bolt", "slider", "rail_CNC_attachment", "jaw"], 1),
    "adapter_screw": 4,
    "jaw_screw": 4,
}
CONTENTS = {
    "wrist": {"J8_A": 1, "J8_B": 1, "DM-J4310": 1, "M3x6": 3, "M3x15": 6, "M3x8": 4},
    "hand": {"rail_connector": 1, "rail": 1, "M3x8": 6, "M3x5": 4},
    "crank": {
        **dict.fromkeys(["swivel_rotor", "bearing_left", "bearing_right", "step_bolt_left", "step_bolt_right"], 1),
        "M3x8": 4,
    },
    "left": FINGER,
    "right": FINGER,
}


@pytest.fixture(scope="module")
def cad(checkout):
    return LockedCad(checkout / "cad/openarm_v1/openarm_v1.step", None)


@pytest.fixture(scope="module")
def parts(cad):
    return {part.path.removeprefix("openarm_v1/").removeprefix("end_effector/"): part for part in cad.table.parts}


def volume(part):
    return part.unit_inertia.mass * 1e9


def centroid(part):
    return part.unit_inertia.com * 1e3


def test_reads_without_warnings(cad):
    assert cad.table.notes == ()


def test_file_is_small_and_names_no_folder(cad):
    text = cad.file.read_text(encoding="ascii")
    assert len(text) < 3e6
    assert not re.search(r"[/\\]", text.partition("ENDSEC")[0])


@pytest.mark.parametrize("group", CONTENTS)
def test_end_effector_has_each_part_the_right_number_of_times(parts, group):
    names = [path.partition("/")[2] for path in parts if path.startswith(f"{group}/")]
    assert Counter(re.sub(r"_\d+$", "", name) for name in names) == CONTENTS[group]


def test_arm_and_pedestal_parts_are_named_for_their_finish(parts):
    others = [path for path in parts if path.partition("/")[0] not in CONTENTS]
    assert {path.rpartition("/")[0] for path in others} == {"pedestal", *(f"arm/link{n}" for n in range(7))}
    assert all(re.search(r"/(frame|cover|motor)_\d+$", path) for path in others)


@pytest.mark.parametrize(
    ("path", "real"),
    [
        ("wrist/M3x6_1", 105.488),
        ("wrist/M3x8_1", 119.625),
        ("wrist/M3x15_1", 169.105),
        ("left/bearing", 339.292),
        ("left/step_bolt", 395.760),
    ],
)
def test_fasteners_have_the_real_volume_to_its_last_digit(parts, path, real):
    assert volume(parts[path]) == pytest.approx(real, abs=5e-4)


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
def test_bearings_sit_on_the_published_pivots(parts, side, sign):
    crank, slider = centroid(parts[f"crank/bearing_{side}"])[:2], centroid(parts[f"{side}/bearing"])[:2]
    assert np.linalg.norm(crank) == pytest.approx(40, abs=1e-6)
    assert np.linalg.norm(slider - crank) == pytest.approx(35, abs=1e-6)
    assert sign * slider == pytest.approx([-18.6, 62.5], abs=1e-6)
    assert np.degrees(np.arctan2(-sign * crank[0], sign * crank[1])) == pytest.approx(44.07, abs=0.005)
    rod = parts[f"{side}/swivel_link"].pose
    assert rod.position[:2] * 1e3 == pytest.approx(crank, abs=1e-6)
    assert rod.rotation[:2, 0] * 35 == pytest.approx(slider - crank, abs=1e-6)


def test_right_finger_is_the_left_one_turned_half_round(parts):
    pairs = [(part, parts[path.replace("left/", "right/")]) for path, part in parts.items() if path.startswith("left/")]
    assert len(pairs) == sum(FINGER.values())
    for left, right in pairs:
        assert left.shape == right.shape
        assert right.pose.rotation == pytest.approx(HALF_TURN @ left.pose.rotation, abs=1e-9)
        assert centroid(right) == pytest.approx(HALF_TURN @ centroid(left), abs=1e-6)


def test_closed_jaws_nearly_meet_and_do_not_cross(cad, parts):
    [mesh] = cad.meshes([parts["left/jaw"]], 1e-4, 10_000)
    assert 0 <= mesh.vertices[:, 1].min() * 1e3 - 44 < 0.2


# The leader's motor sits 2.1 mm off its bracket; the follower's is seated.
@pytest.mark.parametrize(("name", "gap"), [("J8_A", 0), ("J8_B", 0), ("DM-J4310", 2.1)])
def test_wrist_parts_match_the_leader_step(parts, reference, name, gap):
    leader = LockedCad(reference / "openarm_hardware/end-effector-leader.step", None)
    [real] = [part for part in leader.table.parts if name in part.path.rpartition("/")[2]]
    ours, to_link7 = parts[f"wrist/{name}"], np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
    real_centroid = to_link7 @ (centroid(real) - [-13.62625, 51.21749, -88.82543]) - [0, 0, gap]
    real_tensor = to_link7 @ real.unit_inertia.tensor @ to_link7.T
    assert volume(ours) == pytest.approx(volume(real), rel=1e-3)
    assert centroid(ours) - LINK7 == pytest.approx(real_centroid, abs=0.02)
    assert np.linalg.norm(ours.unit_inertia.tensor - real_tensor) < 2e-3 * np.linalg.norm(real_tensor)


def test_jaw_matches_its_stl(parts, reference):
    real = trimesh.load_mesh(reference / "openarm_hardware/right-jaw.STL")
    # The STL lies along X with its fence's edge at 0; its base is centred on y = 30.95, z = 15.21.
    x, y, z = real.center_mass
    assert volume(parts["left/jaw"]) == pytest.approx(real.volume, rel=0.01)
    assert centroid(parts["left/jaw"]) - HAND == pytest.approx([30.95 - y, 62.5 + 15.21 - z, 11.1 + x], abs=0.1)


@pytest.mark.parametrize(
    ("path", "file"), [("hand/rail", "hand_0"), ("hand/rail_connector", "hand_1"), ("left/slider", "finger_0")]
)
def test_guide_matches_the_official_meshes(parts, reference, path, file):
    mesh = trimesh.load_mesh(reference / f"openarm_mujoco/v1/meshes/visual/gripper/{file}.obj")
    pieces = trimesh.Trimesh(mesh.vertices, mesh.faces).split(only_watertight=False, repair=False)
    real = max(pieces, key=lambda piece: piece.area)
    assert volume(parts[path]) == pytest.approx(real.volume, rel=0.02)
    # The slider's mesh is open at its screw holes, which shifts its centroid.
    assert centroid(parts[path]) == pytest.approx(real.center_mass, abs=0.05 if real.is_watertight else 0.7)


@pytest.mark.parametrize("robot", ["openarm_v1", "openarm_v2"])
def test_official_surface_lies_near_ours(checkout, reference, robot):
    command = [sys.executable, checkout / "benchmarks/surface.py", reference, "--robot", robot, "--samples", "1000"]
    result = subprocess.run(command, capture_output=True, text=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    assert float(re.search(r"overall \| \d+ \| ([\d.]+) %", result.stdout)[1]) >= 95
