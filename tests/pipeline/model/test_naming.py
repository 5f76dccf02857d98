"""Names that differ between formats or sides, and links that one copy leaves out."""

import json

import pytest

from openarm_pipeline import InputError, build
from openarm_validation import check_models
from support.bench import bench, engines, hinge, inertial, two_sided
from support.projects import edit

EYE = {"fovy": 1, "resolution": [64, 48]}
POINT = {"frame_only": True, "tcp": True, "joint": {"name": "point", "parent": "arm", "type": "fixed"}}


def renamed(folder, urdf="upper"):
    arm = {"inertial": inertial(), "collisions": [{"sphere": 0.1}], "names": {"urdf": urdf}, "cameras": {"eye": EYE}}
    links = {"base": {"inertial": inertial(), "collisions": [{"sphere": 0.1}]}, "point": POINT}
    return bench(folder, arm, links, **two_sided())


def test_a_link_has_its_own_name_in_the_urdf_and_the_gate_follows_it(tmp_path):
    result = build(renamed(tmp_path), tmp_path)
    assert result.passed, result.validation.as_text()
    mjcf, urdf = (result.mjcf_folder / "bench.xml").read_text(), result.urdf_folder / "bench.urdf"
    assert '"left_arm"' in mjcf and "upper" not in mjcf.replace("upper=", "")
    for text in (urdf.read_text(), urdf.with_suffix(".srdf").read_text()):
        assert '"left_upper"' in text and '"left_arm"' not in text
    assert '"left_arm_collision_0"' in urdf.read_text()

    urdf.write_text(urdf.read_text().replace('"left_upper"', '"left_arm"'))
    failed = [check.name for check in check_models(result.mjcf_folder / "robot.json").checks if not check.passed]
    assert "bench: URDF = MJCF" in failed


def test_the_gate_compares_a_renamed_links_figures(tmp_path):
    result = build(renamed(tmp_path), tmp_path)
    urdf = result.urdf_folder / "bench.urdf"
    before, link, after = urdf.read_text().partition('<link name="left_upper">')
    urdf.write_text(before + link + after.replace('ixx="0.01"', 'ixx="0.011"', 1))
    report = check_models(result.mjcf_folder / "robot.json")
    failed = [check.name for check in report.checks if not check.passed]
    assert failed == ["bench: URDF = MJCF", "bench: inertials = evidence"]


def test_a_taken_name_and_an_unknown_format_are_refused(tmp_path):
    with pytest.raises(InputError, match="two URDF links are called 'left_base'"):
        engines(renamed(tmp_path, urdf="base"))
    description = renamed(tmp_path)
    edit(description, "urdf", "udrf")
    with pytest.raises(InputError, match="urdf"):
        engines(description)


def sided(folder, **sides):
    shapes = [{"sphere": 0.1, "name": name} for name in ("shell_{side}", "piece", "piece")]
    twin = hinge("twin", mimic={"joint": "hinge"}, equality="gears_{side}")
    links = {"other": {"inertial": inertial(), "joint": twin}}
    blocks = two_sided()
    for label, side in sides.items():
        blocks["variants"]["bench"]["mounts"][label]["side"] = side
    return bench(
        folder, {"inertial": inertial(), "collisions": shapes, "cameras": {"eye_{side}": EYE}}, links, **blocks
    )


def test_side_goes_into_names_in_place_of_the_prefix(tmp_path):
    model, _ = engines(sided(tmp_path, left="L", right="R"))
    assert [model.geom(index).name for index in range(4)] == ["shell_L", "left_piece_0", "left_piece_1", "shell_R"]
    assert [(model.camera(i).name, model.eq(i).name) for i in range(2)] == [("eye_L", "gears_L"), ("eye_R", "gears_R")]


@pytest.mark.parametrize(
    ("sides", "message"), [({"left": "L"}, "needs a `side`"), ({"left": "L", "right": "L"}, "two cameras are called")]
)
def test_each_copy_needs_a_side_of_its_own(tmp_path, sides, message):
    with pytest.raises(InputError, match=message):
        engines(sided(tmp_path, **sides))


def with_mount(folder, **keys):
    variants = {"bench": {"mounts": {"arm": {"root": "base", **keys}}}}
    return bench(folder, {"inertial": inertial()}, {"point": POINT}, variants=variants)


@pytest.mark.parametrize("tcp", [None, "arm"])
def test_a_mount_leaves_a_frame_out(tmp_path, tcp):
    model, _ = engines(with_mount(tmp_path, without=["point"], **({"tcp": tcp} if tcp else {})))
    assert [model.body(index).name for index in range(1, model.nbody)] == ["base", "arm"]
    manifest = json.loads((tmp_path / "out/mjcf/bench/robot.json").read_text())
    assert manifest["variants"]["bench"]["arms"]["arm"].get("tcp") == tcp


@pytest.mark.parametrize(
    ("keys", "message"), [({"without": ["arm"]}, "cannot be left out"), ({"without": ["point"], "tcp": "point"}, "tcp")]
)
def test_a_mount_cannot_leave_out_mass_or_its_tcp(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        engines(with_mount(tmp_path, **keys))
