"""Concave collision shapes, their lock, and the warning for fingers that collide elsewhere than they are drawn."""

import sys
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
import trimesh

from openarm_pipeline import InputError, build
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.building.build import stale_files
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.geometry import convex_hull, decompose
from openarm_pipeline.model.grip_fit import grip_warnings
from openarm_pipeline.model.shapes import ShapeMaker
from support import step_shapes
from support.projects import snapshot, write_description
from support.step_text import at, box_corners

INERTIAL = {"mass": 0.1, "com": [0, 0, 0], "tensor": {"xx": 1e-4, "yy": 1e-4, "zz": 1e-4, "xy": 0, "xz": 0, "yz": 0}}
PIECES = {"tolerance": "1 mm"}
FINGER = {"mesh": "finger.stl", "unit": "m"}


@pytest.fixture(autouse=True)
def coarse_and_uncached(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(decompose, "_VOXELS", 20_000)


def save_finger(folder, length=0.08):
    """Along Z, with its gripping face in y = 0 and a heel that reaches 30 mm beyond that."""
    boxes = [((0.02, 0.01, length), at(0, 0.005, length / 2)), ((0.02, 0.04, 0.01), at(0, -0.01, -0.005))]
    mesh = Mesh.from_union([convex_hull(box_corners(*box), 8) for box in boxes])
    trimesh.Trimesh(mesh.vertices, mesh.faces).export(folder / "finger.stl")


def one_link(folder, collision, **blocks):
    link = {"collisions": [collision]} | ({} if blocks else {"inertial": INERTIAL})
    write_description(folder, format=1, name="rig", links={"base": link}, **blocks)
    return folder / "robot.yaml"


def depth(folder, start, direction):
    """By MuJoCo: how far a ray goes before it meets a collision shape."""
    model = mujoco.MjModel.from_xml_path(str(folder / "mjcf/rig/rig.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    groups = np.arange(6, dtype=np.uint8) == 3
    return mujoco.mj_ray(
        model, data, np.array(start, float), np.array(direction, float), groups.astype(np.uint8), 1, -1, None
    )


@pytest.mark.slow
def test_a_mesh_file_collides_where_it_is_and_builds_again_without_the_library(tmp_path, monkeypatch):
    save_finger(tmp_path)
    file = one_link(tmp_path, FINGER | {"pieces": PIECES, "xyz": [0.1, 0, 0]})
    assert build(file, tmp_path / "a").passed
    assert depth(tmp_path / "a", (0.1, -0.1, 0.04), (0, 1, 0)) == pytest.approx(0.1, abs=1e-3)  # one hull: 0.085
    assert "## Convex pieces" in (tmp_path / "a/mjcf/rig/README.md").read_text()
    monkeypatch.setenv("OPENARM_MODELS_CACHE", str(tmp_path / "empty"))
    monkeypatch.setitem(sys.modules, "vhacdx", None)
    assert stale_files(file, tmp_path / "a") == []
    (tmp_path / "other").mkdir()
    write_description(tmp_path / "other", format=1, extends="../robot.yaml")
    build(tmp_path / "other", tmp_path / "b")
    assert snapshot(tmp_path / "a/mjcf/rig/meshes").values() and not list(tmp_path.glob("other/*.zip"))
    assert list(snapshot(tmp_path / "a/mjcf/rig/meshes").values()) == list(
        snapshot(tmp_path / "b/mjcf/rig/meshes").values()
    )
    save_finger(tmp_path, length=0.081)
    with pytest.raises(ImportError):
        stale_files(file, tmp_path / "a")


@pytest.mark.slow
def test_a_cad_part_keeps_its_slot_open_and_a_damaged_lock_is_made_again(tmp_path):
    step_shapes.save(step_shapes.fork(), tmp_path / "fork.step")
    cad = {"fork": {"file": "fork.step", "frames": {"base": {"xyz": [0, 0, 0]}}}}
    parts = {"fork": {"select": "*", "link": "base", "mass": "50 g"}}
    file = one_link(tmp_path, {"hull": {}, "pieces": {"tolerance": "2 mm"}}, cad=cad, parts=parts)
    assert build(file, tmp_path).passed
    assert depth(tmp_path, (0, 0, 0.1), (0, 0, -1)) == pytest.approx(0.08, abs=2e-3)
    lock = tmp_path / "robot.pieces.zip"
    right = lock.read_bytes()
    lock.write_bytes(right[:-99])
    assert build(file, tmp_path).changed == ()
    assert lock.read_bytes() == right


def test_the_distance_of_one_hull_equals_its_closed_form(tmp_path):
    """A U of three boxes: its hull's lid is 10 mm from the walls in the middle."""
    boxes = [((0.04, 0.1, 0.01), at(0, 0, -0.005)), *(((0.01, 0.1, 0.03), at(x, 0, 0.015)) for x in (-0.015, 0.015))]
    found = decompose.decompose(Mesh.from_union([convex_hull(box_corners(*box), 8) for box in boxes]), 1e-3, 1, 32)
    # 5 % of the hull is 960 mm². Farther than d: (20 − 2d) × 100 of the lid, and (20 − 2d)(30 − d) of each end.
    d = found.distance * 1e3
    assert (20 - 2 * d) * (100 + 2 * (30 - d)) == pytest.approx(960, rel=0.05)
    assert found.worst == pytest.approx(0.01, rel=0.02)


@pytest.mark.parametrize(
    ("collision", "message"),
    [
        (
            FINGER | {"pieces": PIECES | {"max_pieces": 1}},
            r"pieces: up to 1 pieces .* within \d.* mm of the shape, not 1 mm",
        ),
        ({"box": [1, 1, 1], "pieces": PIECES}, "splits a `mesh` or a `hull`"),
        ({"hull": {"between": {"z": [0, 1]}}, "pieces": PIECES}, "takes no `between`"),
        ({"mesh": "flat.obj", "unit": "m", "pieces": PIECES}, "a flat shape has no convex pieces"),
    ],
)
def test_what_cannot_be_split_says_why(tmp_path, collision, message):
    save_finger(tmp_path)
    (tmp_path / "flat.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
    with pytest.raises(InputError, match=message):
        build(one_link(tmp_path, collision), tmp_path)


def test_the_lock_replaces_no_other_file(tmp_path):
    save_finger(tmp_path)
    (tmp_path / "robot.pieces.zip").write_text("my notes")
    with pytest.raises(InputError, match="exists and is not a lock"):
        build(one_link(tmp_path, FINGER | {"pieces": PIECES}), tmp_path)


def warned(folder, links, gripper):
    motors = {"servo": {"rated_torque": 1, "peak_torque": 2, "speed": 5}}
    gripper |= {"motor": "servo", "motor_travel": 1, "kp": 5, "kd": 0.1}
    links = {name: {"inertial": INERTIAL} | link for name, link in links.items()}
    write_description(folder, format=1, name="rig", motors=motors, links=links, gripper=gripper)
    d = load_description(folder)
    maker = ShapeMaker(derive(d, assets=True))
    shapes = {name: maker.link_shapes(name) for name in d.links}
    return {warning.subject: warning.message for warning in grip_warnings(d, shapes)}, shapes


def pad(face, **shape):
    return (shape or {"box": [0.02, 0.01, 0.04]}) | {"xyz": [0, face + 0.005, 0.06], "pad": True}


@pytest.mark.parametrize(
    ("collision", "message"),
    [
        (FINGER, "stand proud of a quarter of its gripping surface by 11."),  # 30 mm × 30 / 80, at z = 50 mm
        (pad(0), None),
        (pad(-0.002), None),
        (pad(-0.004), "stand proud of a quarter of its gripping surface by 4.0 to 4.0 mm"),
        (pad(0.005), "lie behind a quarter of its gripping surface by 5.0 to 5.0 mm"),
        (pad(0, cylinder={"radius": 0.011, "length": 0.04}), "stand proud"),
        (pad(0, sphere=0.012), "stand proud"),
    ],
)
def test_a_finger_that_collides_off_its_gripping_surface_is_reported(tmp_path, collision, message):
    save_finger(tmp_path)
    slide = {"parent": "hand", "type": "prismatic", "axis": [0, 1, 0]}
    links = {
        "hand": {},
        "a": {"joint": slide | {"name": "qa"}, "visuals": [FINGER], "collisions": [collision]},
        "b": {"joint": slide | {"name": "qb", "rpy": [0, 0, np.pi]}, "visuals": [FINGER], "collisions": [pad(0)]},
    }
    found, _ = warned(tmp_path, links, {"transmission": "parallel", "joints": ["qa", "qb"], "stroke": 0.04})
    assert list(found) == ["a"] * bool(message)
    assert message is None or message in found["a"]


def so101_gripper(folder, reference, **split):
    """The makers' fixed and moving jaws, placed as their URDF has them."""
    urdf = ElementTree.parse(reference / "so101/so101_new_calib.urdf")

    def placed(element):
        return {key: [float(x) for x in element.find("origin").get(key).split()] for key in ("xyz", "rpy")}

    def link(mesh):
        visual = next(v for v in urdf.iter("visual") if v.find("geometry/mesh").get("filename").endswith(mesh))
        shape = placed(visual) | {"mesh": str(reference / "so101/assets" / mesh), "unit": "m"}
        return {"visuals": [shape], "collisions": [shape | split]}

    joint = placed(urdf.find("joint[@name='gripper']")) | {"name": "q", "parent": "hand", "axis": [0, 0, 1]}
    links = {
        "hand": link("wrist_roll_follower_so101_v1.stl"),
        "jaw": link("moving_jaw_so101_v1.stl") | {"joint": joint},
    }
    gripper = {
        "transmission": "jaw",
        "joints": ["q"],
        "closed": -0.17,
        "stroke": 1.9,
        "pad_centre": [-0.008, 0, -0.098],
    }
    return warned(folder, links, gripper)


def test_one_hull_on_each_of_the_so101s_jaws_is_reported(tmp_path, reference):
    assert so101_gripper(tmp_path, reference)[0].keys() == {"hand", "jaw"}


@pytest.mark.slow
def test_and_pieces_mend_that(tmp_path, reference, monkeypatch):
    monkeypatch.setattr(decompose, "_VOXELS", 400_000)
    found, shapes = so101_gripper(tmp_path, reference, pieces={"tolerance": "2 mm"})
    assert found == {}
    # An independent measure, by trimesh: the signed distance from the jaw of points on its pieces.
    jaw = trimesh.load_mesh(reference / "so101/assets/moving_jaw_so101_v1.stl")
    (split,) = shapes["jaw"].splits
    union = Mesh.from_union(split.found.pieces)
    points = trimesh.sample.sample_surface(trimesh.Trimesh(union.vertices, union.faces), 400, seed=0)[0]
    outside = -trimesh.proximity.signed_distance(jaw, points)
    assert np.percentile(outside, 95) <= 2e-3
    assert outside.max() <= split.found.worst * 1.1
