"""Parts from a link's own shapes, prints, lines and points, each against a closed form."""

import json
import math

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from typer.testing import CliRunner

from openarm_pipeline import InputError, build, sample_inertials
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.cli.app import app
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.geometry.filling import core_inertia
from openarm_pipeline.tools.init import start
from openarm_validation import check_models
from support.bench import bench, box_file, box_parts, inertial
from support.projects import commit_all, edit, write_description
from support.step_text import at, box_tensor, one_box

SIDES = np.array([0.1, 0.04, 0.02])
PLA = {"density": 1240, "wall": "2 mm", "infill": "15 %"}
POSE = {"xyz": [0.1, 0.02, 0], "rpy": [0, 0, math.pi / 2]}


def weighed(folder, grams, visuals, **blocks):
    (folder / "w.csv").write_text(f"name,mass,unit,uncertainty,parts\narm,{grams},g,0.5,arm\n")
    return bench(folder, {"mass_from": "visuals", "visuals": visuals}, weighings="w.csv", **blocks)


def drawn(file, **more):
    return {"mesh": file, "unit": "m", **more}


def arm(description):
    derivation = derive(load_description(description))
    return derivation.bodies["arm"].inertia, [str(warning) for warning in derivation.warnings]


def test_a_weighed_link_spreads_what_its_bought_parts_leave_over_its_other_meshes(tmp_path):
    beam, servo = box_file(tmp_path / "beam.obj", SIDES), box_file(tmp_path / "Servo_v2.obj", [0.03] * 3)
    visuals = [drawn(beam, **POSE), drawn(servo), drawn(servo), {"sphere": 0.5}]
    meshes = {"servo*": {"mass_each": "30 g"}, "arm/sphere": {"massless": True}}
    found, warnings = arm(weighed(tmp_path, 160, visuals, meshes=meshes))
    d, reduced = np.array(POSE["xyz"]), 0.1 * 0.06 / 0.16
    own = 0.1 * box_tensor(SIDES[[1, 0, 2]]) / SIDES.prod() + 0.06 * 0.03**2 / 6 * np.eye(3)
    assert (found.mass, warnings) == (pytest.approx(0.16), [])
    assert_allclose(found.com, d * 0.1 / 0.16, atol=1e-12)
    assert_allclose(found.tensor, own + reduced * (d @ d * np.eye(3) - np.outer(d, d)), atol=1e-13)


@pytest.mark.parametrize("damage", ["none", "lid off", "face turned", "inside out", "two-sided", "twice"])
def test_a_mesh_that_was_made_to_be_looked_at_still_gives_its_solid(tmp_path, damage):
    box = trimesh.creation.box(SIDES)
    faces = {
        "none": box.faces,
        "lid off": box.faces[box.face_normals[:, 0] < 0.5],
        "face turned": np.vstack([box.faces[:2, ::-1], box.faces[2:]]),
        "inside out": box.faces[:, ::-1],
        "two-sided": np.vstack([box.faces, box.faces[:, ::-1]]),
        "twice": np.vstack([box.faces, box.faces]),
    }
    trimesh.Trimesh(box.vertices, faces[damage], process=False).export(tmp_path / "beam.stl")
    found, warnings = arm(weighed(tmp_path, 80, [drawn("beam.stl")]))
    assert_allclose(found.tensor, 1000 * box_tensor(SIDES), atol=1e-10)
    assert ["holes of 6%" in text for text in warnings] == [True] * (damage == "lid off")


def test_a_mesh_with_no_inside_is_refused_and_its_hull_serves(tmp_path):
    box = trimesh.creation.box(SIDES)
    trimesh.Trimesh(box.vertices, box.faces[abs(box.face_normals[:, 2]) > 0.5]).export(tmp_path / "plates.stl")
    with pytest.raises(InputError, match=r"parts\.arm/plates: .*too open.*`hull: true`"):
        arm(weighed(tmp_path, 80, [drawn("plates.stl")]))
    found, _ = arm(weighed(tmp_path, 80, [drawn("plates.stl")], meshes={"*": {"hull": True}}))
    assert_allclose(found.tensor, 1000 * box_tensor(SIDES), atol=1e-10)


def test_a_step_file_is_placed_and_mirrored_as_its_mesh_is_and_must_match_it(tmp_path):
    one_box(tmp_path / "beam.step", SIDES, pose=at(0.03, 0, 0))
    visual = drawn(box_file(tmp_path / "beam.obj", SIDES * 1010, (30, 0, 0)), unit="mm", scale=[-1, 1, 1], **POSE)
    description = weighed(tmp_path, 80, [visual], meshes={"beam": {"step": "beam.step"}})
    assert build(description, tmp_path).passed
    (tmp_path / "beam.step").unlink()  # its part table stands in for it
    found, warnings = arm(description)
    assert_allclose(found.com, [0.1, -0.01, 0], atol=1e-10)
    assert_allclose(found.tensor, 1000 * box_tensor(SIDES[[1, 0, 2]]), atol=1e-12)
    assert not any("from its mesh" in text for text in warnings)
    box_file(tmp_path / "beam.obj", SIDES * 1000)
    assert any("lies 30 mm from its mesh" in text for text in arm(description)[1])


@pytest.mark.parametrize(("source", "tolerance"), [("primitive", 1e-12), ("mesh", 2e-3), ("cad", 2e-3)])
def test_a_printed_box_is_its_walls_and_its_infill(tmp_path, source, tolerance):
    visual = {"box": list(SIDES)} if source == "primitive" else drawn(box_file(tmp_path / "beam.obj", SIDES))
    blocks = {"arm": {"visuals": [visual]}, "parts": {"beam": {"visuals": "*", "link": "arm", "material": "pla"}}}
    blocks = box_parts(tmp_path, [(SIDES, (0, 0, 0))], material="pla") if source == "cad" else blocks
    description, core = bench(tmp_path, materials={"pla": PLA}, **blocks), SIDES - 0.004
    found, warnings = arm(description)
    assert (found.mass, warnings) == (pytest.approx(1240 * (SIDES.prod() - 0.85 * core.prod()), rel=tolerance), [])
    expected = 1240 * (box_tensor(SIDES) - 0.85 * box_tensor(core))
    assert_allclose(found.tensor, expected, atol=tolerance * expected.max())
    assert build(description, tmp_path).passed


@pytest.mark.parametrize(
    ("wall", "core"), [(0.002, (0.022, 0.028, 0.046)), pytest.param(0.006, None, marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_the_core_of_a_tube_keeps_clear_of_its_bore_too(wall, core):
    tube = trimesh.creation.annulus(0.02, 0.03, 0.05, sections=96)
    found = core_inertia(
        Mesh(np.array(tube.vertices), np.array(tube.faces)).transformed(at(1, 2, 3, rpy=(1, 0, 0))), wall
    )
    inner, outer, length = core or (0, 0, 0)
    volume = math.pi * (outer**2 - inner**2) * length
    across = volume * ((inner**2 + outer**2) / 4 + length**2 / 12)
    assert found.mass == pytest.approx(volume, rel=5e-3)
    assert_allclose(found.principal_moments(), [across, across, volume * (inner**2 + outer**2) / 2], rtol=5e-3)


def test_a_light_print_has_a_density_warning_only_without_its_walls(tmp_path):
    visuals = [{"box": [0.1, 0.1, 0.1], "material": "pla"}]
    assert "`wall` and `infill`" in arm(weighed(tmp_path, 310, visuals, materials={"pla": {"density": 1240}}))[1][0]
    assert arm(weighed(tmp_path, 310, visuals, materials={"pla": PLA}))[1] == []


def cabled(folder):
    parts = {
        "cable": {"link": "arm", "line": [[0, 0, 0], [0.3, 0, 0], [0.3, 0.1, 0]], "mass": "40 g"},
        "board": {"link": "arm", "point": [0, 0, 0.05], "mass": {"value": "10 g", "uncertainty": "1 g"}},
    }
    return weighed(
        folder,
        100,
        [drawn(box_file(folder / "beam.obj", SIDES), material="pla", **POSE)],
        parts=parts,
        materials={"pla": PLA},
    )


def test_a_cable_and_a_board_are_their_beads(tmp_path):
    pieces = derive(load_description(cabled(tmp_path))).bodies["arm"].pieces
    along = (np.arange(4000) + 0.5) / 4000 * 0.4
    beads = np.column_stack([np.minimum(along, 0.3), np.maximum(along - 0.3, 0), 0 * along])
    second = 0.04 * np.cov(beads.T, bias=True)
    assert_allclose(pieces["cable"].com, beads.mean(axis=0), atol=1e-12)
    assert_allclose(pieces["cable"].tensor, np.trace(second) * np.eye(3) - second, atol=1e-10)
    assert (list(pieces["board"].com), pieces["board"].tensor.any()) == ([0, 0, 0.05], False)
    assert pieces["arm/beam"].mass == pytest.approx(0.05)


def test_the_gate_and_the_review_commands_know_such_parts(tmp_path, monkeypatch):
    def run(*arguments):
        return json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)

    monkeypatch.chdir(tmp_path)
    result = build(cabled(tmp_path), tmp_path)
    assert result.passed and "| arm/beam | 1 | 50.000000 |" in (result.mjcf_folder / "README.md").read_text("utf-8")
    assert {part["name"] for part in run("explain", "arm")["body"]["parts"]} == {"cable", "board", "arm/beam"}
    saved = run("uncertainty", "--monte-carlo", "100")
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    assert saved["monte_carlo"]["passed"]
    assert sample_inertials(tmp_path / "saved.json", 2000, seed=0).mass["arm"].std() == pytest.approx(5e-4, rel=0.1)
    commit_all(tmp_path)
    edit(tmp_path / "w.csv", "100", "104")
    assert [(part["name"], part["new_mass"]) for part in run("diff")["parts"]] == [("arm/beam", pytest.approx(0.054))]
    manifest = result.mjcf_folder / "robot.json"
    text = manifest.read_text("utf-8")
    for old, new in (
        ('"infill": 0.15', '"infill": 0.3'),
        ("[0.3, 0.1, 0", "[0.3, 0.2, 0"),
        ("[0.1, 0.02,", "[0.1, 0.03,"),
    ):
        assert old in text
        manifest.write_text(text.replace(old, new, 1), "utf-8")
        assert not check_models(manifest).passed, old


@pytest.mark.parametrize(
    ("link", "blocks", "message"),
    [
        ({"mass_from": "collisions"}, {}, "has no mesh, box or other shape among its collisions"),
        ({"mass_from": "visuals", "inertial": inertial()}, {"meshes": {"*": {"mass_each": 1}}}, "would hide the parts"),
        ({"mass_from": "visuals"}, {}, "do not determine the fitted group 'arm'"),
        ({"mass_from": "visuals"}, {"meshes": {"bax": {}}}, r"unknown mesh 'bax' \(did you mean 'box'"),
        ({}, {"parts": {"p": {"link": "arm", "visuals": "beam"}}}, "unknown shape among the visuals of arm 'beam'"),
        ({}, {"parts": {n: {"link": "arm", "visuals": "*"} for n in "pq"}}, "already belongs to parts.p"),
        ({}, {"parts": {"p": {"link": "arm", "point": [0, 0, 0]}}}, "needs `mass`"),
        ({}, {"parts": {"p": {"link": "arm", "line": [[0, 0, 0]] * 2, "mass": 1}}}, "has no length"),
        ({}, {"materials": {"pla": PLA | {"infill": 15}}}, "did you mean 15 %"),
        ({}, {"materials": {"pla": {"wall": "1 mm"}}}, "needs both"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, link, blocks, message):
    with pytest.raises(InputError, match=message):
        arm(bench(tmp_path, {"visuals": [{"box": list(SIDES)}], **link}, **blocks))


@pytest.mark.slow
def test_the_so101_goes_from_stated_to_weighed_in_a_line_for_each_link(tmp_path, reference):
    """The makers' masses stand in for readings. Meshes and STEP files, read by different code, must agree."""
    stated = tmp_path / start(tmp_path, reference / "so101/so101_new_calib.urdf").description
    links = {name: link.inertial for name, link in load_description(stated).links.items() if link.visuals}
    rows = "".join(f"{name},{each.mass * 1e3:g} g,0.5,{name}\n" for name, each in links.items())
    (tmp_path / "w.csv").write_text("name,mass,uncertainty,parts\n" + rows)
    blocks = {
        "extends": stated,
        "weighings": "w.csv",
        "materials": {"3d_printed": {"density": "1.24 g/cm3", "wall": "0.8 mm", "infill": "15 %"}},
        "links": {name: {"inertial": None, "mass_from": "visuals"} for name in links},
    }
    servo = {"mass_each": "55 g"}
    from_meshes = write_description(tmp_path, "meshes.yaml", meshes={"sts3215*": servo}, **blocks)
    steps = json.loads((reference / "so101/step/meshes.json").read_text("utf-8"))
    meshes = {
        mesh.removesuffix(".stl"): {"step": reference / "so101/step" / step, **(servo if "sts" in mesh else {})}
        for mesh, step in steps.items()
    }
    result = build(from_meshes, tmp_path)
    assert result.passed, result.validation.as_text()
    one, other = (
        derive(load_description(file)) for file in (from_meshes, write_description(tmp_path, meshes=meshes, **blocks))
    )
    assert not [each for each in (*one.warnings, *other.warnings) if not each.rule.startswith("cad")]
    for name, published in links.items():
        a, b = one.bodies[name].inertia, other.bodies[name].inertia
        assert a.mass == pytest.approx(published.mass) == b.mass
        # The wrist's servo has a horn in its STEP file, and none in its mesh.
        assert np.linalg.norm(a.com - b.com) < (3e-4 if name == "wrist_link" else 1e-4)
        assert np.linalg.norm(a.tensor - b.tensor) < 0.005 * np.linalg.norm(b.tensor)
        assert np.linalg.norm(a.com - published.com) < 2.5e-3


@pytest.mark.parametrize(
    ("side", "mass", "on_scale", "doubted"),
    [
        (0.03, {}, "1 x blocks", True),
        (0.03, {}, "2 x blocks", False),
        (0.03, {"mass_each": "90 g"}, "1 x blocks", False),
        (0.05, {}, "1 x blocks", False),
    ],
)
def test_some_of_a_parts_pieces_can_be_weighed_only_if_they_are_alike(tmp_path, side, mass, on_scale, doubted):
    (tmp_path / "sheet.csv").write_text(f"name,mass,uncertainty,parts\nBlock,100 g,1 g,{on_scale}\n")
    visuals = [{"box": [0.05] * 3}, {"box": [side] * 3, "xyz": [0.1, 0, 0]}]
    parts = {"blocks": {"link": "arm", "visuals": "box", "fit": "blocks", **mass}}
    warnings = derive(
        load_description(bench(tmp_path, {"visuals": visuals}, weighings="sheet.csv", parts=parts))
    ).warnings
    found = [(each.subject, "4.63 times" in each.message) for each in warnings if each.rule == "unequal-pieces"]
    assert found == [("Block", True)] * doubted
