"""Swapping the CAD: the override must give the same robot, and say what differs."""

import json
import random

import numpy as np
import pytest
from typer.testing import CliRunner

from openarm_pipeline.base.distance import tensor_distance
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.building import build as building
from openarm_pipeline.cli.app import app
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.description.link_poses import spread_frames
from openarm_pipeline.geometry.step.assembly import Assembly
from support.projects import CHECKOUT, OPENARM, copy_openarm, write_description
from support.step_text import StepText, at

FAR = at(1.2, -0.4, 0.7, rpy=(0.3, -1.1, 2.0))
SCREW = (0.003, 0.003, 0.01)
# Name: link, size, and pose in the link.
PARTS = {
    "foot": ("base", (0.1, 0.06, 0.01), at(0, 0, 0.005)),
    "post": ("base", (0.02, 0.03, 0.08), at(0.02, 0, 0.05)),
    "screw_1": ("base", SCREW, at(-0.04, 0.02, 0.015)),
    "screw_2": ("base", SCREW, at(-0.04, -0.01, 0.015)),
    "beam": ("arm", (0.2, 0.02, 0.01), at(0.1, 0.03, 0)),
    "motor": ("arm", (0.04, 0.05, 0.03), at(0.18, 0, 0)),
    "screw_3": ("arm", SCREW, at(0.05, 0.03, 0.01)),
}


def swap(file, description, out, *options):
    arguments = ["swap", file, description, "--out", out, "--json", *options]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def with_status(report, status):
    return sorted(part["old"].rpartition("/")[2] for part in report["parts"] if part["status"] == status)


def assert_same_inertials(description, override):
    before, after = (derive(load_description(file)).bodies for file in (description, override))
    assert sum(not body.stated and body.inertia.mass > 0 for body in before.values()) >= 2
    for link, body in before.items():
        assert after[link].inertia.mass == pytest.approx(body.inertia.mass, rel=1e-8)
        np.testing.assert_allclose(after[link].inertia.com, body.inertia.com, atol=1e-8, rtol=0)
        assert tensor_distance(after[link].inertia, body.inertia) < 1e-6


def small_arm(path, parts=PARTS, q=0.0, places=None):
    """With `places`, a copy at each, under other names, and with each solid drawn in place instead of being placed."""
    step = StepText()
    root = step.product("cell v7")
    X_BL = {"base": Pose(), "arm": at(0, 0, 0.1, rpy=(0, q, 0))}
    for copy, place in enumerate(places or [None], start=1):
        robot = step.product("robot v2")
        step.place(root, robot, place, f"robot v2:{copy}")
        for index, (name, (link, size, X_LP)) in enumerate(parts.items()):
            if place:
                step.place(robot, step.product(f"item v1:{index}", step.box(size, X_BL[link] @ X_LP)))
            else:
                step.place(robot, step.product(name, step.box(size)), X_BL[link] @ X_LP)
    if places:
        step.place(root, step.product("table", step.box((1, 1, 0.02))))
    return step.save(path)


@pytest.fixture
def description(tmp_path):
    joint = {"name": "pitch", "parent": "base", "xyz": [0, 0, 0.1], "axis": [0, 1, 0], "range": [-2, 2]}
    parts = {name: {"select": name, "material": "steel", "link": link} for name, (link, _, _) in PARTS.items()}
    return write_description(
        tmp_path,
        name="small",
        cad={"old": {"file": small_arm(tmp_path / "old.step"), "frames": {"base": {}}}},
        materials={"steel": {"density": "7800 kg/m3"}},
        parts=parts,
        links={"base": {}, "arm": {"joint": joint | {"effort": 10, "speed": 1}}},
    )


def test_parts_are_found_under_other_names_in_another_frame_and_pose(tmp_path, description):
    code, report = swap(small_arm(tmp_path / "new.step", q=0.7, places=[FAR]), description, tmp_path / "new.yaml")
    assert (code, with_status(report, "same"), report["new"], report["outside"]) == (0, sorted(PARTS), [], 1)
    (cad,) = load_description(tmp_path / "new.yaml").cad.values()
    assert cad.saved_at["pitch"] == pytest.approx(0.7, abs=1e-7)
    assert cad.only == ("/cell/robot:1",)
    assert_same_inertials(description, tmp_path / "new.yaml")


def test_new_gone_moved_and_changed_parts_are_listed(tmp_path, description):
    parts = {name: entry for name, entry in PARTS.items() if name != "screw_3"}
    parts["screw_2"] = ("base", SCREW, at(-0.04, -0.013, 0.015))
    parts["motor"] = ("arm", (0.04, 0.05, 0.033), at(0.18, 0, 0))
    parts["lamp"] = ("arm", (0.01, 0.01, 0.02), at(0.1, 0, 0.05))
    code, report = swap(small_arm(tmp_path / "new.step", parts, places=[FAR]), description, tmp_path / "new.yaml")
    found = {part["old"].rpartition("/")[2]: part for part in report["parts"]}
    assert [with_status(report, status) for status in ("moved", "changed", "gone")] == [
        ["screw_2"],
        ["motor"],
        ["screw_3"],
    ]
    assert found["screw_2"]["shift_m"] == pytest.approx(0.003, abs=1e-7)
    assert found["motor"]["volume_change"] == pytest.approx(0.1)
    assert (code, report["new"], report["kept"]) == (1, ["cell v7/robot v2:1/item v1:6"], ["parts.screw_3"])
    assert report["effects"]["arm"]["mass"] == pytest.approx(0.04 * 0.05 * 0.003 * 7800)
    assert "Gone:\n#   cell v7/robot v2:1/screw_3\n" in (tmp_path / "new.yaml").read_text()


def test_two_equal_robots_are_reported_and_one_can_be_chosen(tmp_path, description):
    file = small_arm(tmp_path / "new.step", places=[FAR, at(0, 1, 0)])
    assert "base fits as well in 1 other" in swap(file, description, tmp_path / "any.yaml")[1]["warnings"][0]
    _, report = swap(file, description, tmp_path / "second.yaml", "--only", "robot:2")
    assert report["warnings"] == []
    assert load_description(tmp_path / "second.yaml").cad["new"].frames["base"].xyz == pytest.approx((0, 1, 0))


def test_the_old_lock_is_enough_when_the_file_was_overwritten(tmp_path, description):
    before = derive(load_description(description), assets=True)
    for path, content in before.require_assets().locks.items():
        path.write_bytes(content)
    parts = {name: entry for name, entry in PARTS.items() if name != "screw_3"}
    _, report = swap(small_arm(tmp_path / "old.step", parts, places=[FAR]), description, tmp_path / "new.yaml")
    assert (report["kept"], report["refusal"]) == (["parts.screw_3"], None)
    after = derive(load_description(tmp_path / "new.yaml"))
    assert tensor_distance(after.bodies["arm"].inertia, before.bodies["arm"].inertia) < 1e-6


def with_surface_motor(path, name, place):
    step = StepText()
    root = step.product("robot")
    for part, (link, size, X_LP) in PARTS.items():
        drawn = (name, step.surfaces(step.shell(size))) if part == "motor" else (part, step.box(size))
        step.place(root, step.product(*drawn), place @ at(0, 0, 0.1 * (link == "arm")) @ X_LP)
    return step.save(path)


@pytest.mark.slow
def test_a_part_that_is_drawn_as_surfaces_is_found_and_filled(tmp_path, description):
    with_surface_motor(tmp_path / "old.step", "motor", Pose())
    filled = tmp_path / "filled.yaml"
    filled.write_text(f"format: 1\nextends: {description}\ncad: {{old: {{closed_surfaces: motor}}}}")
    code, report = swap(with_surface_motor(tmp_path / "new.step", "servo", FAR), filled, tmp_path / "new.yaml")
    assert (code, with_status(report, "same")) == (0, sorted(PARTS))
    assert load_description(tmp_path / "new.yaml").cad["new"].closed_surfaces == ("servo",)
    assert_same_inertials(filled, tmp_path / "new.yaml")


def test_an_unrelated_file_and_an_existing_output_are_refused(tmp_path, description):
    other = small_arm(tmp_path / "other.step", {name: PARTS[name] for name in ("screw_1", "screw_2")})
    with pytest.raises(InputError, match="no link was found"):
        swap(other, description, tmp_path / "new.yaml")
    with pytest.raises(InputError, match="exists already"):
        swap(tmp_path / "old.step", description, description)


def disguised_openarm(path, q):
    """Our STEP as a shuffled list of nameless parts with other frames, inside a factory, with its joints at `q`."""
    d = load_description(OPENARM)
    old, assembly = derive(d), Assembly(CHECKOUT / "cad/openarm_v1/openarm_v1.step")
    X_OL = old.cads["robot"].frames
    X_NL = spread_frames(d, {link: X_OL[link] for link in d.cad["robot"].frames}, d.cad["robot"].saved_at | q)
    motions = {}
    for key, parts in old.claimed.items():
        link, X_LL = next(iter(d.parts[key[1]].link)) if key[0] == "parts" else key[1], Pose()
        opening = q.get("finger_joint1", 0.044)
        if key[1] in old.mechanism.crank:
            X_LL = old.mechanism.crank_motion(opening)
        for rod in (rod for rod in old.mechanism.rods if rod.part == key[1]):
            X_LL = old.mechanism.rod_motion(rod, opening)
        motions |= dict.fromkeys((part.path for part in parts), X_NL[link] @ X_LL @ X_OL[link].inverse())
    step, rng, X_PS = StepText(), random.Random(0), at(0.01, 0.02, 0.03, rpy=(1, 2, 3))
    root, station, robot = step.product("factory v9"), step.product("station"), step.product("thing")
    step.place(root, station, FAR)
    step.place(station, robot, at(0.3, 0.2, 0.1, rpy=(0, 0.5, 0)), "thing v4:1")
    products = {}
    for leaf in rng.sample(assembly.leaves, len(assembly.leaves)):
        if leaf.shape not in products:
            items = []
            for body in assembly.shapes[leaf.shape]:
                rep = step.paste(body.solid.extract())
                target = step.axes(X_PS @ Pose(body.matrix[:3, :3], body.matrix[:3, 3]))
                items.append(step.mapped(rep, step.axes(Pose()), target))
            products[leaf.shape] = step.product(f"Component{len(products)} v3", *items)
        step.place(robot, products[leaf.shape], motions[leaf.path] @ leaf.pose @ X_PS.inverse())
        step.place(station, products[leaf.shape], at(*rng.choices(range(-9, 9), k=3)))  # spare parts, as decoys
    return step.save(path)


@pytest.mark.slow
def test_our_own_cad_renamed_moved_and_buried_builds_the_same_robot(tmp_path):
    code, report = swap(
        disguised_openarm(tmp_path / "factory.step", {}), copy_openarm(tmp_path, step=True), tmp_path / "new.yaml"
    )
    assert (code, report["new"], report["kept"], report["warnings"][:1]) == (0, [], [], [])
    assert {part["status"] for part in report["parts"]} == {"same"}
    assert report["outside"] == len(report["parts"]) > 100
    assert_same_inertials(OPENARM, tmp_path / "new.yaml")
    assert building.build(tmp_path / "new.yaml", tmp_path).passed


@pytest.mark.slow
def test_our_own_cad_saved_in_another_pose_gives_the_same_inertials(tmp_path):
    q = {"joint2": 0.4, "joint4": 1.2, "joint7": -0.6, "finger_joint1": 0.02}
    code, report = swap(
        disguised_openarm(tmp_path / "factory.step", q), copy_openarm(tmp_path, step=True), tmp_path / "new.yaml"
    )
    assert (code, report["kept"], with_status(report, "gone"), with_status(report, "changed")) == (0, [], [], [])
    assert load_description(tmp_path / "new.yaml").cad["factory"].saved_at == pytest.approx(q, abs=1e-6)
    assert_same_inertials(OPENARM, tmp_path / "new.yaml")


@pytest.mark.slow
def test_the_real_leader_shares_the_wrist_and_not_the_linkage(tmp_path, reference):
    leader = reference / "openarm_hardware/end-effector-leader.step"
    code, report = swap(leader, copy_openarm(tmp_path, step=True), tmp_path / "whole.yaml")
    found = {part["old"].partition("end_effector/")[2]: part for part in report["parts"]}
    assert with_status(report, "same") == ["J8_A", "J8_B", "M3x6_1", "M3x6_2", "M3x6_3"]
    assert found["wrist/DM-J4310"]["shift_m"] == pytest.approx(2.1e-3, abs=1e-4)
    assert all("/cbe3-12:" in found[f"wrist/M3x15_{n}"]["new"] for n in range(1, 7))
    assert all("/mr126zz:" in found[name]["new"] for name in ("left/bearing", "crank/bearing_left"))
    assert found["left/jaw"]["status"] == "gone"
    assert "end-effector-leader v4/rail-connector-leader:1" in report["new"]
    assert code == 1
    assert "crank: is 40 mm" in report["refusal"]

    code, report = swap(leader, copy_openarm(tmp_path, step=True), tmp_path / "wrist.yaml", "--link", "link7")
    X_FL = load_description(tmp_path / "wrist.yaml").cad["end-effector-leader"].frames["link7"].pose
    np.testing.assert_allclose(X_FL.position * 1e3, (-13.62625, 51.21749, -88.82543), atol=0.01)
    np.testing.assert_allclose(X_FL.rotation, [[1, 0, 0], [0, 0, -1], [0, 1, 0]], atol=1e-4)
    assert (code, report["refusal"]) == (0, None)
