import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from openarm_validation.text.errors import InputError
from support.trials import spoiled, trial

pytestmark = pytest.mark.slow


def saved(folder, mesh):
    mesh.export(folder / "object.stl")
    return folder / "object.stl"


def box(folder, *extents):
    return saved(folder, trimesh.creation.box(extents))


def test_a_bar_is_gripped_across_its_one_narrow_side_near_its_middle(tmp_path):
    outcome = trial("grasps", box(tmp_path, 120, 30, 100), "--unit", "mm", "--mass", 0.3)
    ranked = outcome.rows("The best")
    assert outcome.failures == set()
    assert [row["width, mm"] for row in ranked] == pytest.approx([30] * 3, abs=0.1)
    assert [row["quality ε"] for row in ranked] == sorted((row["quality ε"] for row in ranked), reverse=True)
    for pose in outcome.rows("Poses"):
        hand = Rotation.from_quat([pose[key] for key in ("qx", "qy", "qz", "qw")])
        assert abs(hand.apply([0, 1, 0])[1]) == pytest.approx(1, abs=1e-3)
        assert np.any(np.abs([pose["x, m"], pose["z, m"]]) > [0.06, 0.05]), "the hand is outside the bar"


def test_a_tube_wider_than_the_jaws_is_gripped_by_its_wall(tmp_path):
    outcome = trial("grasps", saved(tmp_path, trimesh.creation.annulus(0.047, 0.055, 0.06)), "--mass", 0.2)
    assert outcome.failures == set()
    assert outcome.rows("The best")[0]["width, mm"] == pytest.approx(8, abs=1)


def test_an_object_wider_than_the_jaws_fails_and_says_so(tmp_path):
    outcome = trial("grasps", box(tmp_path, 0.1, 0.1, 0.1))
    assert outcome.failures == {"grasps in force closure"}
    assert any("wider than" in note for note in outcome.printed["notes"])


def test_a_gripper_too_weak_to_lift_fails(tmp_path):
    weak = spoiled(tmp_path, ('forcerange="-150.75 150.75"', 'forcerange="-3 3"'))
    lift = "grasps", box(tmp_path, 0.04, 0.04, 0.06), "--mass", 0.5, "--lifts", 1
    assert trial(*lift).failures == set()
    assert "slip of the best grasp" in trial(*lift, robot=weak).failures


def test_an_open_mesh_is_refused(tmp_path):
    cube = trimesh.creation.box([0.04] * 3)
    with pytest.raises(InputError, match="closed"):
        trial("grasps", saved(tmp_path, trimesh.Trimesh(cube.vertices, cube.faces[2:])))
