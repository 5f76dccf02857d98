"""What a mirror image, an MJX model and the gripper alone keep of the robot that they are made from."""

import pytest

from openarm_pipeline import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.model.robot_set import make_robots
from openarm_pipeline.model.variants import make_variants
from support.bench import bench, box_file, hinge, inertial, two_sided
from support.grippers import gripper_blocks, mirrored
from support.projects import extend_openarm, write_description

ARM = {"inertial": inertial()}


def robots(description):
    return make_robots(derive(load_description(description), assets=True))


def test_a_mirrored_base_stands_on_the_mirrored_footprint(tmp_path):
    base = ARM | {"footing": {"footprint": [[0, 0], [1, 0], [0, 1]], "bolts": [[0.1, 0.2]]}}
    robot = make_variants(derive(load_description(bench(tmp_path, ARM, {"base": base}, **two_sided()))))["bench"]
    footings = {link.name: (link.footing.footprint, link.footing.bolts) for link in robot.links if link.footing}
    assert footings == {
        "left_base": (((0, 0), (1, 0), (0, -1)), ((0.1, -0.2),)),
        "right_base": (((0, 0), (1, 0), (0, 1)), ((0.1, 0.2),)),
    }


def test_an_mjx_model_has_the_colours_of_its_mesh_files(tmp_path):
    mesh = box_file(tmp_path / "box.obj", (0.1, 0.1, 0.1))
    mesh.write_text("mtllib box.mtl\nusemtl red\n" + mesh.read_text())
    (tmp_path / "box.mtl").write_text("newmtl red\nKd 1 0 0\n")
    arm = ARM | {"visuals": [{"mesh": mesh, "unit": "m", "own_colors": True}]}
    assert robots(bench(tmp_path, arm, mjx=True)).mjx["bench"].robot.materials == {"color_ff0000": (1, 0, 0, 1)}


@pytest.mark.slow
def test_the_gripper_alone_keeps_only_its_own_colliding_pairs(tmp_path):
    made = robots(extend_openarm(tmp_path, collide=[["link0", "link2"], ["left_finger", "right_finger"]]))
    assert ("openarm_link0", "openarm_link2") in made.variants["openarm"].colliding
    assert made.exact_gripper.colliding == (("left_finger", "right_finger"),)


def test_a_home_outside_a_mounts_range_says_that_the_mount_changed_it(tmp_path):
    variants = {"bench": {"mounts": {"one": {"root": "base", "joints": {"hinge": {"range": [0.2, 0.5]}}}}}}
    with pytest.raises(InputError, match=r"outside the range 0\.2 to 0\.5, as a mount's `joints` changes them"):
        make_variants(derive(load_description(bench(tmp_path, ARM, variants=variants))))


def couplings(description):
    robot = make_variants(derive(load_description(description)))["bench"]
    return {j.name: (j.mimic.multiplier, j.mimic.offset, j.home) for j in robot.moving_joints if j.mimic}


def test_a_fingertip_of_the_same_hand_on_both_sides_follows_its_finger_alike(tmp_path):
    blocks = mirrored(gripper_blocks("pivoting"))
    blocks["mirror"] = {"axis": "y", "links": ["base", *(f"link{number}" for number in range(1, 6))]}
    mimic = {"joint": "left", "multiplier": -1, "offset": 0.1}
    blocks["links"]["tip"] = ARM | {"joint": hinge("tip", "left_finger", axis=[1, 0, 0], motor="arm", mimic=mimic)}
    found = couplings(write_description(tmp_path, **blocks))
    assert found["l_tip"] == found["r_tip"] == (-1, 0.1, 0.1)


@pytest.mark.parametrize(
    ("images", "expected"),
    [([], (2, 0.125, -0.375)), (["base"], (-2, 0.125, 0.625)), (["base", "arm"], (-2, 0.125, 0.625))],
)
def test_a_coupling_changes_only_if_one_of_its_joints_is_mirrored(tmp_path, images, expected):
    arm = ARM | {"joint": hinge(axis=[1, 0, 0], home=0.25)}
    tip = ARM | {"joint": hinge("tip", "arm", mimic={"joint": "hinge", "multiplier": 2, "offset": 0.125})}
    blocks = two_sided(links=images, reversed_joints=["hinge"] if images else [])
    assert couplings(bench(tmp_path, arm, {"tip": tip}, **blocks))["left_tip"] == expected
