"""The MJX models: their shapes, what those touch, and the gate's hold on them. MuJoCo steps them here."""

import math
import shutil
from itertools import product

import mujoco
import numpy as np
import pytest

from openarm_pipeline import InputError, build
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.model.primitives import capsule_around, finger_box
from openarm_validation import check_models
from support.bench import MOTOR, bench, box_file, inertial
from support.grippers import PAD, built, gripper_blocks, mirrored
from support.holding import Holding
from support.projects import edit, emit, write_description


def with_mesh_fingers(folder, kind, pieces=1, **changes):
    """Each pad is a mesh, in so many pieces along the finger."""
    blocks = gripper_blocks(kind, **changes) | {"mjx": True}
    for name, link in blocks["links"].items():
        if pad := next((shape for shape in link.get("collisions", ()) if shape.get("pad")), None):
            link["collisions"].remove(pad)
            x, y, z = pad["box"]
            for piece in range(pieces):
                centre = np.add(pad["xyz"], (0, 0, z * ((piece + 0.5) / pieces - 0.5)))
                file = box_file(folder / f"{name}_{piece}.obj", (x, y, z / pieces), centre)
                link["collisions"].append({"mesh": file, "unit": "m", "pad": True})
    blocks["links"]["link3"]["collisions"] = [{"mesh": box_file(folder / "arm.obj", (0.04, 0.04, 0.2)), "unit": "m"}]
    return blocks


def touching(model, other):
    """The bodies whose masks let them touch a geom with `other` as its contype and conaffinity."""
    able = (model.geom_contype & other[1]) | (model.geom_conaffinity & other[0])
    return {model.body(body).name for body in model.geom_bodyid[able != 0]}


def simple_model(description):
    return mujoco.MjModel.from_xml_path(str(emit(description, description.parent) / "mjcf/bench/bench_mjx.xml"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mjx")
    return built(folder, with_mesh_fingers(folder, "rack"))


def test_a_capsule_is_found_again_from_points_on_it():
    directions = np.array([each for each in product((-1, 0, 1), repeat=3) if any(each)])
    ball = 0.02 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    capsule = capsule_around(np.vstack([np.add(ball, (0.1, 0, z)) for z in (0.1, 0.4)]), np.eye(3))
    assert (capsule.kind, capsule.size) == ("capsule", pytest.approx((0.02, 0.3), abs=5e-6))
    assert capsule.pose.position == pytest.approx([0.1, 0, 0.25], abs=1e-6)


def test_a_fingers_box_has_its_front_on_a_slanted_face():
    """A wedge whose back is square to the link: the least box in the link's axes would stand 7 mm proud."""
    slant = Pose.from_axis_angle((1, 0, 0), math.radians(10))
    face = slant.apply([*product((-0.01, 0.01), [0.0], (0, 0.04))])
    box = finger_box(np.vstack([face, face * (1, 0, 1) - (0, 0.01, 0)]), np.eye(3))
    assert box.pose.rotation == pytest.approx(slant.rotation, abs=1e-9)
    assert box.pose.inverse().apply(face)[:, 1] == pytest.approx([box.size[1] / 2] * 4, abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "pieces", "changes"),
    [
        ("jaw", 6, {}),
        pytest.param("pivoting", 1, {"opens": "negative"}, marks=pytest.mark.slow),
        pytest.param("rack", 6, {}, marks=pytest.mark.slow),
        pytest.param("screw", 2, {}, marks=pytest.mark.slow),
    ],
)
def test_each_kind_of_gripper_holds_a_cube_at_the_full_models_opening(tmp_path, kind, pieces, changes):
    blocks = with_mesh_fingers(tmp_path, kind, pieces, **changes)
    folder = emit(write_description(tmp_path, **blocks), tmp_path) / "mjcf/bench"
    centre = (0, 0.011 if kind in ("jaw", "screw") else 0, PAD)
    simple, full = (
        Holding(folder / file, "bench", 0.02, 0.05, centre=centre) for file in ("bench_mjx.xml", "bench.xml")
    )
    slip, travel = simple.in_mujoco()
    full.in_mujoco()
    assert slip < 2e-3 < 0.05 < travel
    assert simple.data.qpos[simple.fingers] == pytest.approx(full.data.qpos[full.fingers], rel=0.03)
    assert simple.model.nmesh == 0


def test_a_mirrored_arm_in_many_pieces_passes_the_gate(tmp_path):
    folder = built(tmp_path, mirrored(with_mesh_fingers(tmp_path, "pivoting", 6)))
    model = mujoco.MjModel.from_xml_path(str(folder / "bench_mjx.xml"))
    assert model.body("l_left_finger").geomnum == 4


def test_only_the_gripper_touches_objects_and_nothing_touches_the_robot(models):
    model = mujoco.MjModel.from_xml_path(str(models / "bench_mjx.xml"))
    assert touching(model, (1, 1)) == {"hand", "left_finger", "right_finger"}
    assert not model.geom_contype.any()
    assert model.geom("link3_collision_0").size == pytest.approx([0.02, 0.02, 0.1])


def test_the_description_adds_links_and_obstacles(tmp_path):
    blocks = with_mesh_fingers(tmp_path, "rack") | {"mjx": {"links": ["link3"], "obstacles": ["base"]}}
    blocks["links"]["base"]["collisions"] = [{"box": [1, 1, 0.01]}]
    model = simple_model(write_description(tmp_path, **blocks))
    assert touching(model, (1, 1)) == {"base", "link3", "hand", "left_finger", "right_finger"}
    assert touching(model, (model.geom("base_collision_0").contype[0], 0)) == {"left_finger", "right_finger"}
    with pytest.raises(InputError, match=r"mjx.*unknown link 'link33'"):
        simple_model(write_description(tmp_path, **blocks | {"mjx": {"links": ["link33"]}}))


def test_without_a_gripper_every_link_touches_and_a_wheel_still_rolls(tmp_path):
    disc = {"inertial": inertial(), "collisions": [{"cylinder": {"radius": 0.1, "length": 0.02}}]}
    axle = {"name": "axle", "parent": "arm", "type": "continuous", "axis": [0, 0, 1], "xyz": [0, 0, 0.3]}
    model = simple_model(bench(tmp_path, disc, {"wheel": disc | {"joint": axle}}, mjx=True))
    assert touching(model, (1, 1)) == {"arm", "wheel"}
    assert list(model.geom_type) == [mujoco.mjtGeom.mjGEOM_BOX, mujoco.mjtGeom.mjGEOM_CAPSULE]
    assert model.geom_size == pytest.approx(np.array([[0.1, 0.1, 0.01], [0.1, 0.01, 0]]))


@pytest.mark.parametrize(("kv", "integrator"), [(1, "EULER"), (50, "IMPLICITFAST")])
def test_euler_is_taken_only_where_the_servos_are_stable_with_it(tmp_path, kv, integrator):
    model = simple_model(bench(tmp_path, {"inertial": inertial()}, motors={"servo": MOTOR | {"kv": kv}}, mjx=True))
    assert model.opt.integrator == getattr(mujoco.mjtIntegrator, f"mjINT_{integrator}")


@pytest.mark.parametrize("blocks", [{}, {"mjx": False}])
def test_none_is_written_unless_asked_for(tmp_path, blocks):
    assert not list(emit(bench(tmp_path, {"inertial": inertial()}, **blocks), tmp_path).rglob("*mjx*"))


def test_an_including_scene_may_take_an_objects_mass_from_its_geom(models):
    cube = '<worldbody><body name="cube"><freejoint/><geom size="0.02" mass="0.3"/></body></worldbody>'
    scene = f'<mujoco><include file="{models / "scene_mjx.xml"}"/>{cube}</mujoco>'
    (models.parent / "mine.xml").write_text(scene)
    assert mujoco.MjModel.from_xml_path(str(models.parent / "mine.xml")).body("cube").mass == pytest.approx(0.3)


def test_hand_written_xml_is_merged_and_a_costly_shape_in_it_is_reported(tmp_path):
    (tmp_path / "more.xml").write_text(
        '<mujoco><worldbody><body name="left_finger"><geom name="left_finger_pad_5" rgba="1 0 0 1"/></body>'
        '<body name="post" pos="1 1 0"><geom name="post" type="cylinder" size="0.1 0.1"/></body></worldbody></mujoco>'
    )
    variants = {"bench": {"mounts": {"arm": {"root": "base"}}, "extra_mjcf": ["more.xml"]}}
    folder = emit(write_description(tmp_path, **with_mesh_fingers(tmp_path, "rack", 6), variants=variants), tmp_path)
    report = check_models(folder / "mjcf/bench/robot.json")
    assert next(check for check in report.checks if "MJX" in check.name).passed
    assert [each.subject for each in report.warnings if each.rule == "mjx-shape"] == ["post"]


def test_an_obstacle_that_the_pads_rest_in_fails_the_build(tmp_path):
    blocks = with_mesh_fingers(tmp_path, "rack") | {"mjx": {"obstacles": ["base"]}}
    # A thin slanted sheet that the arm clears, but not the box around it.
    sheet = {
        "mesh": box_file(tmp_path / "sheet.obj", (0.01, 3, 3)),
        "unit": "m",
        "rpy": [0, 0, 0.8],
        "xyz": [-0.5, 0, 0],
    }
    blocks["links"]["base"]["collisions"] = [sheet]
    (failed,) = (c for c in build(write_description(tmp_path, **blocks), tmp_path).validation.checks if not c.passed)
    assert "MJX" in failed.name
    assert "overlaps" in failed.detail


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("bench_mjx.xml", 'mass="0.3"', 'mass="0.31"', 'mass="0.31"'),
        ("bench_mjx.xml", 'kp="200"', 'kp="20"', 'kp="20"'),
        ("bench_mjx.xml", "0.02 0.02 0.1", "0.02 0.02 0.09", "link3 reaches 10 mm out"),
        ("bench_mjx.xml", "0.02 0.02 0.1", "0.02 0.03 0.1", "10 mm larger"),
        ("bench_mjx.xml", 'friction="1 0.01"', 'friction="0.1 0.01"', "contact settings"),
        ("bench_mjx.xml", '<geom name="hand_collision_0"', '<site name="hand_collision_0"', "has <site"),
        ("bench_mjx.xml", 'conaffinity="1"', 'conaffinity="0"', "touches no object"),
        ("bench_mjx.xml", 'contype="0" conaffinity="1"', 'conaffinity="1"', "the whole robot"),
        ("scene_mjx.xml", "bench_mjx.xml", "gone.xml", "gone.xml"),
    ],
)
def test_the_gate_sees_a_fault(models, tmp_path, file, old, new, words):
    shutil.copytree(models.parents[1], tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "mjcf/bench" / file, old, new)
    report = check_models(tmp_path / "mjcf/bench/robot.json")
    said = [*(check.detail for check in report.checks if not check.passed), *map(str, report.warnings)]
    assert any(words in text for text in said), said
