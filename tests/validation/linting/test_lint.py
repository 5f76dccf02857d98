import mujoco
import numpy as np
import pytest

from openarm_validation import lint
from openarm_validation.model.driven_run import driven_run
from openarm_validation.readers.any_format import read_model
from support.planted_faults import change, put, put_joint, put_shape
from support.small_robot import tensor
from support.small_robot_files import WEDGE, edit, write
from support.tiny_files import inertial, joint, mjcf, urdf

FORE = "right_fore"


def found(report):
    return {(finding.severity, finding.rule, finding.subject) for finding in report.findings}


def test_a_sound_robot_has_no_findings(form, clean):
    assert lint(clean[form]).findings == ()


# fmt: off
IN_BOTH_FORMATS = {
    "negative mass": (put(FORE, mass=-1.0), "error", "mass", FORE),
    "a sound diagonal with impossible products": (
        put(FORE, tensor=tensor(2.375e-6, 2.375e-6, 7.5e-7, 1e-6, 1e-6, 1e-6)), "error", "tensor", FORE),
    "a negative moment": (put(FORE, tensor=tensor(1e-3, 1e-3, 1e-3, 2e-3)), "error", "tensor", FORE),
    "a massless finger": (put("left_finger1", mass=0.0, tensor=np.zeros((3, 3))), "error", "massless", "left_finger1"),
    "a COM in millimetres": (change(FORE, "com", lambda c: c * 1000), "warning", "com", FORE),
    "a tensor in kg·mm²": (change(FORE, "tensor", lambda i: i * 1e6), "warning", "inertia-size", FORE),
    "a shape in millimetres": (put_shape(FORE, size=(20, 25, 90)), "warning", "inertia-size", FORE),
    "limits in degrees": (put_joint(FORE, limits=(-17, 160)), "warning", "limits", "right_elbow"),
    "a stroke in millimetres": (put_joint("left_finger2", limits=(0, 30)), "warning", "limits", "left_slide2"),
    "negative damping": (put_joint(FORE, damping=-0.1), "error", "dynamics", "right_elbow"),
    "a mimic beyond its limits": (
        put_joint("left_finger2", mimic=("left_slide1", 2, 0)), "warning", "mimic", "left_slide2"),
    "a missing mesh": (put_shape("left_hand", file="gone.obj"), "error", "mesh", "gone.obj"),
    "a negative scale": (put_shape("left_hand", size=(1, -1, 1)), "warning", "scale", ""),
    "a base that overlaps its first link": (
        lambda robot: robot.excludes.remove(("left_base", "left_upper")), "warning", "contact", "left_base"),
    "a link too heavy to hold": (put(FORE, mass=56.0), "warning", "strength", "right_elbow"),
}
# fmt: on


@pytest.mark.parametrize("name", IN_BOTH_FORMATS)
def test_a_fault_is_found_in_either_format(name, form, robot, tmp_path):
    plant, *expected = IN_BOTH_FORMATS[name]
    plant(robot)
    report = lint(write(robot, tmp_path, form))
    assert tuple(expected) in found(report), report.as_text()
    assert not (expected[0] == "error" and report.passed)


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        ('value="0.56"', 'value="0,56"', "number", '<mass value="0,56"> is not a finite number'),
        ('value="0.56"', 'value="nan"', "number", "not a finite number"),
        ('<mass value="0.56"/>', "", "number", "has no <mass>"),
        (' izz="0.007"', "", "number", "has no izz"),
        ('xyz="0 0 0.21"', 'xyz="0 0.21"', "number", "3 finite numbers"),
        ('lower="-0.3" upper="2.8"', 'lower="2.8" upper="-0.3"', "limits", "above upper limit"),
        ('effort="20"', 'effort="-20"', "limits", "negative effort"),
        ('type="continuous"', 'type="hinge"', "structure", "choose from revolute"),
        ('<axis xyz="0 1 0"/>', '<axis xyz="0 0 0"/>', "axis", "zero length"),
        ('mimic joint="left_slide1"', 'mimic joint="left_slid1"', "mimic", "did you mean 'left_slide1'"),
        ('mimic joint="left_slide1"', 'mimic joint="left_slide2"', "mimic", "mimics itself"),
        ('mimic joint="left_slide1"', 'mimic joint="left_tcp_mount"', "mimic", "unknown moving joint"),
        ('<parent link="left_fore"/>', '<parent link="left_for"/>', "structure", "did you mean 'left_fore'"),
        ('<child link="left_tcp"/>', '<child link="left_hand"/>', "structure", "child of both"),
        ('<parent link="left_base"/>', '<parent link="left_hand"/>', "structure", "form a loop"),
        ('<link name="world"/>', '<link name="world"/><link name="stray"/>', "structure", "world, stray"),
        ('<link name="world"/>', '<link name="world"/><link name="pedestal"/>', "structure", "on line 2 too"),
        ('radius="0.028"', 'radius="-0.028"', "geometry", "not above zero"),
        ('scale="1 1 1"', 'scale="1 0 1"', "scale", "flattens"),
        ('<robot name="small">', "<robot>", "engine", "Pinocchio refuses the file: No name"),
    ],
)
def test_a_malformed_urdf_is_an_error_that_names_the_cause(old, new, rule, words, robot, tmp_path, capfd):
    report = lint(edit(write(robot, tmp_path, "urdf"), old, new))
    assert any(error.rule == rule and words in error.message for error in report.errors), report.as_text()
    assert capfd.readouterr() == ("", "")


def test_findings_give_the_line(form, robot, tmp_path):
    robot[FORE].joint.limits = (-17, 160)
    path = write(robot, tmp_path, form)
    (finding,) = (finding for finding in lint(path).findings if finding.rule == "limits")
    assert 'name="right_elbow"' in path.read_text().splitlines()[finding.line - 1]


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("urdf", '<parent link="left_fore"/>', '<parent link="none"/>'),
        ("mjcf", 'joint2="left_slide1"', 'joint2="none"'),
    ],
)
def test_a_file_that_the_engine_refuses_still_gets_its_findings(form, old, new, robot, tmp_path):
    robot[FORE].mass = -1.0
    robot["left_fore"].tensor = tensor(1, 1, 3)
    report = lint(edit(write(robot, tmp_path, form), old, new))
    assert {("error", "mass", FORE), ("error", "tensor", "left_fore")} < found(report)


def test_a_thin_plate_and_a_tiny_link_are_sound(tmp_path):
    plate = inertial(1, (0.333333, 0.333333, 0.666667))
    links = f'<link name="a">{plate}</link><link name="b">{inertial(0.001, (4.16667e-9,) * 3)}</link>'
    assert lint(urdf(tmp_path, links + joint("j", "continuous", "a", "b"))).findings == ()


def test_frames_that_an_engine_would_give_a_mass(tmp_path):
    links = f'<link name="a">{inertial(1)}</link><link name="tcp"/>' + joint("w", "fixed", "a", "tcp")
    assert found(lint(urdf(tmp_path, links))) == {("warning", "phantom-mass", "tcp")}
    marker = '<body name="tcp">{}<geom type="box" size=".05 .05 .05" contype="0" conaffinity="0"/></body>'
    (finding,) = lint(mjcf(tmp_path, marker.format(""))).findings
    assert (finding.rule, "gives it 1 kg" in finding.message) == ("phantom-mass", True)
    assert lint(mjcf(tmp_path, marker.format('<inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>'))).findings == ()


def test_a_compiler_option_does_not_hide_an_impossible_tensor(tmp_path):
    body = '<body name="a"><inertial pos="0 0 0" mass="1" diaginertia="1 1 3"/></body>'
    report = lint(mjcf(tmp_path, body, '<compiler balanceinertia="true"/>'))
    assert found(report) == {("error", "tensor", "a"), ("warning", "phantom-mass", "a")}


def test_a_run_that_diverges_only_when_driven_fails_and_leaves_no_log(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    body = '<body><joint name="j"/><inertial pos="0 0 0" mass="1" diaginertia="1e-4 1e-4 1e-4"/></body>'
    path = mjcf(tmp_path, body, '<actuator><position joint="j" kp="1e5"/></actuator>')
    idle = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(idle)
    mujoco.mj_step(idle, data, 1000)
    assert not data.warning.number.any()

    assert found(lint(path)) == {("error", "run", "j")}
    assert [file.name for file in tmp_path.iterdir()] == [path.name]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("actuator", ["position", "motor", "velocity", None])
def test_the_run_moves_every_joint_whatever_drives_it(actuator, robot, tmp_path):
    for link in robot.links.values():
        if link.joint and (actuator is None or link.joint.actuator == "position"):
            link.joint.actuator = actuator
    model = read_model(write(robot, tmp_path, "mjcf"))
    run = driven_run(model, model.engine)
    assert (run.steps, run.failure) == (1000, "")
    assert len(run.moved) == 10
    assert all(distance > (0.004 if "slide" in name else 0.02) for name, distance in run.moved.items()), run.moved


def test_sides_that_are_driven_differently_are_a_doubt(robot, tmp_path):
    robot[FORE].joint.actuator = "motor"
    assert found(lint(write(robot, tmp_path, "mjcf"))) == {("warning", "sides", "left_elbow")}


def test_package_paths_are_found_or_said_to_be_unchecked(robot, tmp_path, monkeypatch):
    robot["left_hand"].shapes[0].file = "package://parts/shapes/wedge.obj"
    path = write(robot, tmp_path / "checkout" / "urdf", "urdf")
    assert ("warning", "mesh", "package://parts") in found(lint(path))

    package = tmp_path / "elsewhere" / "parts"
    (package / "shapes").mkdir(parents=True)
    assert not lint(path, packages={"parts": package}).passed
    (package / "shapes" / "wedge.obj").write_text(WEDGE)
    (package / "package.xml").write_text("<package><name>parts</name></package>")
    assert lint(path, packages={"parts": package}).findings == ()
    with monkeypatch.context() as patch:
        patch.setenv("ROS_PACKAGE_PATH", str(package.parent))
        assert lint(path).findings == ()
    for file in package.iterdir():
        file.rename(tmp_path / "checkout" / file.name)
    assert lint(path).findings == ()


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj", "dae"])
def test_a_mesh_of_any_type_gives_the_geometry(kind, tmp_path):
    import trimesh

    name = f"box.{kind[:3]}"
    trimesh.creation.box((0.1, 0.2, 0.2)).export(tmp_path / name, file_type=kind)
    visual = f'<visual><geometry><mesh filename="{name}"/></geometry></visual>'
    (finding,) = lint(urdf(tmp_path, f'<link name="a">{inertial(1, xyz="0.25 0 0")}{visual}</link>')).findings
    assert finding.message == "its COM lies 200 mm outside its geometry, 300 mm across"


def test_a_collision_mesh_that_is_no_mesh_is_an_error(form, robot, tmp_path):
    path = write(robot, tmp_path, form)
    (tmp_path / "wedge.obj").write_text("version 1\noid sha256:0\nsize 12\n")
    assert not lint(path).passed


def test_a_range_upside_down_is_an_error_though_mujoco_takes_it_as_none(tmp_path):
    path = mjcf(tmp_path, '<body><joint name="j" range="1 -1"/><geom size=".1"/></body>')
    assert found(lint(path)) == {("error", "limits", "j")}


def test_geometry_that_pinocchio_cannot_read_is_a_doubt(tmp_path):
    capsule = '<collision><geometry><capsule radius="0.1" length="0.1"/></geometry></collision>'
    assert found(lint(urdf(tmp_path, f'<link name="a">{inertial(1)}{capsule}</link>'))) == {("warning", "engine", "")}
