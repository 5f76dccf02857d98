"""Contact settings, excludes that are kept out, and the poses that must be free of contact."""

import mujoco
import pytest

from openarm_pipeline import InputError, build
from support.bench import bench, engines, hinge, inertial

BALL = {"sphere": 0.1}


def solid(*shapes, **more):
    return {"inertial": inertial(), "collisions": list(shapes), **more}


def one_variant(**keys):
    return {"bench": {"mounts": {"arm": {"root": "base"}}, **keys}}


def settings(geom):
    return [geom.condim[0], geom.priority[0], *geom.friction, *geom.solref, *geom.solimp]


@pytest.mark.parametrize("pad", [False, True])
@pytest.mark.parametrize(
    ("contact", "changed"),
    [
        ({"friction": 0.3}, {2: 0.3}),
        ({"torsion": "2 mm"}, {0: 4, 3: 0.002}),
        ({"rolling": "3 mm"}, {0: 6, 4: 0.003}),
        ({"time_constant": "7 ms"}, {5: 0.007}),
        ({"damping_ratio": 0.5}, {6: 0.5}),
        ({"priority": 0}, {1: 0}),
        ({"priority": 3}, {1: 3}),
    ],
)
def test_a_contact_setting_changes_only_what_it_states(tmp_path, pad, contact, changed):
    shapes = BALL | {"pad": pad}, BALL | {"pad": pad, "contact": "own"}
    model, _ = engines(bench(tmp_path, solid(*shapes), contacts={"own": contact}, simulation={"pad_friction": 0.8}))
    plain, own = (settings(model.geom(index)) for index in (0, 1))
    assert own == pytest.approx([changed.get(index, value) for index, value in enumerate(plain)])


def test_unknown_and_unattainable_contact_settings_are_refused(tmp_path):
    with pytest.raises(InputError, match="rubber"):
        engines(bench(tmp_path, solid(BALL | {"contact": "ruber"}), contacts={"rubber": {}}))
    with pytest.raises(InputError, match="two time steps, 2 ms"):
        engines(bench(tmp_path, solid(BALL), contacts={"hard": {"time_constant": "1 ms"}}))


def swinging(folder, gap, home=0.0, **blocks):
    """The arm's ball hangs `gap` above the base's at zero, and swings clear of it."""
    arm = solid(BALL | {"xyz": [0, 0, -0.5]}, joint=hinge(home=home))
    return bench(folder, arm, {"base": solid(BALL | {"xyz": [0, 0, -0.7 - gap]})}, **blocks)


@pytest.mark.parametrize(
    ("blocks", "contacts"),
    [({}, 0), ({"collide": [["arm", "base"]]}, 1), ({"variants": one_variant(collide=[["base", "arm"]])}, 1)],
)
def test_collide_keeps_the_exclude_of_a_base_and_its_first_link_out(tmp_path, blocks, contacts):
    model, _ = engines(swinging(tmp_path, -0.01, **blocks))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert data.ncon == contacts
    assert (tmp_path / "out/urdf/bench/bench.srdf").read_text().count("<disable_collisions") == 1 - contacts


@pytest.mark.parametrize(("collide", "excludes"), [([], 3), ([["base", "tip"]], 2)])
def test_collide_keeps_out_the_exclude_of_links_that_always_touch(tmp_path, collide, excludes):
    links = {"base": solid(BALL), "tip": solid(BALL, joint=hinge("wrist", "arm"))}
    assert engines(bench(tmp_path, solid(BALL), links, collide=collide))[0].nexclude == excludes


@pytest.mark.parametrize(
    ("pair", "more", "message"),
    [
        (["arm", "tip"], {}, "one joint between them"),
        (["tip", "tool"], {}, "fixed to each other"),
        (["base", "frame"], {}, "frame has no collision shape"),
        (["base", "tip"], {"exclude": [["tip", "base"]]}, "`exclude` lists them too"),
        (["base", "tpi"], {}, "tip"),
    ],
)
def test_a_pair_that_cannot_collide_is_refused(tmp_path, pair, more, message):
    links = {
        "base": solid(BALL),
        "tip": solid(BALL, joint=hinge("wrist", "arm")),
        "tool": solid(BALL, joint={"name": "flange", "parent": "tip", "type": "fixed"}),
        "frame": {"frame_only": True, "joint": {"name": "point", "parent": "tip", "type": "fixed"}},
    }
    with pytest.raises(InputError, match=message):
        engines(bench(tmp_path, solid(BALL), links, collide=[pair], **more))


@pytest.mark.parametrize(
    ("home", "keys", "passes"),
    [
        (0.9, {}, False),
        (0.9, {"contact_free": ["home"]}, True),
        (0.9, {"contact_free": ["home"], "leave_to_scene": ["keys"]}, True),
        (0.0, {"contact_free": ["home"], "leave_to_scene": ["keys"]}, False),
        (0.9, {"overlap_tolerance": "0.21 mm"}, True),
        (0.9, {"overlap_tolerance": "0.19 mm"}, False),
    ],
)
def test_the_gate_looks_for_overlaps_at_the_listed_poses(tmp_path, home, keys, passes):
    description = swinging(tmp_path, -0.0002, home, collide=[["base", "arm"]], variants=one_variant(**keys))
    checks = build(description, tmp_path / "out").validation.checks
    assert [check.name for check in checks if not check.passed] == ([] if passes else ["bench: no contact at rest"])


@pytest.mark.parametrize("left", [[], ["keys"], ["stepping"], ["keys", "stepping"]])
def test_what_is_left_to_the_scene_is_there_and_not_in_the_robot(tmp_path, left):
    robot, _ = engines(swinging(tmp_path, 0.1, 0.5, variants=one_variant(leave_to_scene=left)))
    scene = mujoco.MjModel.from_xml_path(str(tmp_path / "out/mjcf/bench/scene.xml"))
    assert scene.key("home").qpos.tolist() == scene.key("home").ctrl.tolist() == [0.5]
    assert (scene.opt.timestep, scene.opt.integrator) == (0.001, mujoco.mjtIntegrator.mjINT_IMPLICITFAST)
    assert robot.nkey == ("keys" not in left)
    assert robot.opt.timestep == (0.002 if "stepping" in left else 0.001)
