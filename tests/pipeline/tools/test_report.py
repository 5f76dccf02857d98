"""What `report` writes, read without a browser."""

import json

import numpy as np
import pytest
from lxml import html
from typer.testing import CliRunner

from openarm_pipeline import InputError
from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.cli.app import app
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.report import report
from openarm_pipeline.tools.report.charts import force_curves, jacobian_curves
from openarm_pipeline.tools.report.flow import connected, part_flows
from openarm_pipeline.tools.report.scene import inertia_box
from support.hand_kept import two_link_arm
from support.projects import OPENARM, commit_all, edit, write_description
from support.reports import NASTY, weighed_arm


@pytest.fixture(scope="module")
def openarm():
    return derive(load_description(OPENARM))


def test_an_inertia_box_is_the_box_that_was_weighed():
    sides, X = np.array([0.3, 0.1, 0.02]), Pose.from_xyz_rpy((1, 2, 3), (0.3, -1.1, 2))
    solid = SpatialInertia(5, [0, 0, 0], np.diag(5 / 12 * (sides @ sides - sides**2))).transformed(X)
    pose, size = inertia_box(solid)
    np.testing.assert_allclose([size, pose.position], [sides, X.position], atol=1e-12)
    np.testing.assert_allclose(abs(pose.rotation.T @ X.rotation), np.eye(3), atol=1e-9)
    assert np.linalg.det(pose.rotation) > 0


def test_the_flow_conserves_mass_and_counts_nested_weighings_once(openarm):
    flows = part_flows(openarm)
    for flow in flows:
        assert [sum(flow.sources.values()), sum(flow.bodies.values())] == pytest.approx([flow.mass] * 2)
    drawn = {row.name: sum(f.sources.get(i, 0) for f in flows) * 1e3 for i, row in enumerate(openarm.weighings)}
    nested = {"Mechanism": 181 - 48, "Gripper": 312 - 181 - 64}
    assert drawn == pytest.approx({"Bracket": 94, "Rail support": 64, "Rail": 48, **nested})
    groups = [{body for flow in group for body in flow.bodies} for group in connected(flows)]
    assert groups == [{"link7"}, {"hand", "left_finger", "right_finger"}, {"body_link0"}]


def test_the_curves_meet_the_published_figures(openarm):
    (peak, rated, limit), (jacobian, _) = force_curves(openarm.gripper), jacobian_curves(openarm.gripper)
    assert peak.values[0] == pytest.approx(221.758 / 2, abs=1e-3)
    assert [peak.values.min(), rated.values.min(), *set(limit.values)] == pytest.approx([75.376, 32.305, 75.375], 1e-4)
    assert [jacobian.values.min(), jacobian.values.max()] == pytest.approx([31.566, 46.434], 1e-4)
    assert jacobian.travel[[0, -1]].tolist() == [0, 44]


def test_a_robot_without_gripper_weighings_or_meshes_gets_a_page_that_names_no_other_file(tmp_path):
    description = two_link_arm(tmp_path)
    result = report(description, tmp_path)
    page = html.parse(result.path)
    assert result.passed and result.path == tmp_path / "report.html"
    assert page.xpath("//section/@id") == ["robot", "masses", "uncertainty", "validation"]
    assert {*page.xpath("//@src | //@href")} == {"data:,", "#robot", "#masses", "#uncertainty", "#validation"}
    assert len(page.xpath("//section[@id='validation']//tbody/tr")) == len(result.validation.checks) > 0
    assert "three.js authors" in page.xpath("string(//script[last()])")
    first = result.path.read_bytes()
    assert report(description, result.path).path.read_bytes() == first and str(tmp_path).encode() not in first


def test_users_text_stays_text_also_against_a_revision(tmp_path):
    description = weighed_arm(tmp_path, NASTY)
    commit_all(tmp_path)
    edit(tmp_path / "weighings.csv", ",120,", ",130,")
    page = html.parse(report(description, tmp_path, revision="HEAD", models=tmp_path).path)
    assert len(page.xpath("//script")) == 2 and not page.xpath(
        "//img | //comment() | //main//a[@href != '#uncertainty'] | //em"
    )
    for place in (
        "//header",
        "//section[@id='changes']//table",
        "//*[@class='flow']",
        "//section[@id='masses']//table",
    ):
        assert NASTY in page.xpath(f"string({place})")
    assert "120 → 130 g" in page.xpath("string(//section[@id='changes'])")
    [variant] = json.loads(page.xpath("string(//script[@id='robots'])"))["variants"]
    masses = [link["mass"] for side in ("old", "new") for link in variant[side]["links"] if link["changed"]]
    assert masses == pytest.approx([0.22, 0.23])


def rows(page, place):
    return [{cell.get("data-label"): cell.text_content() for cell in row} for row in page.xpath(f"{place}//tbody/tr")]


def test_bodies_and_parts_show_their_uncertainty_and_what_it_leaves_out(tmp_path):
    page = html.parse(report(weighed_arm(tmp_path), tmp_path).path)
    bodies = {row["Body"]: row["±, g"] for row in rows(page, "//*[@id='masses']") if "Centre of mass, mm" in row}
    assert bodies == {"base": "not stated", "upper": "not stated", "lower": "not stated", "tool": "1.00"}
    parts = [
        [row[key] for key in ("Part", "Body", "Of the body, %", "±, g", "Weighing")] for row in rows(page, "//details")
    ]
    assert parts == [["holder", "tool", "54.5", "1.00", "Tool"], ["pen", "tool", "45.5", "not stated", ""]]
    assert "count as exact: pen, base, upper, lower" in page.xpath("string(//*[@id='uncertainty'])")
    assert page.xpath("string(//*[@id='lead'])").startswith("Allow at least ± ")


@pytest.mark.parametrize(("file", "error"), [("robot.yaml", "0.6"), ("fitted.yaml", "0.3")])
def test_a_comparison_with_a_real_arm_shows_for_the_fitted_description_and_its_base(tmp_path, file, error):
    two_link_arm(tmp_path, variants={"arm": {"mounts": {"arm": {"root": "base"}}}})
    measured = {"torque_error": {"before": 0.6, "after": 0.3}, "joints": {"elbow": {"before": 0.2, "after": 0.15}}}
    write_description(tmp_path, "fitted.yaml", extends="robot.yaml", variants={"arm": {"measured": measured}})
    page = html.parse(report(tmp_path / file, tmp_path).path)
    found = rows(page, "//*[@id='real-arm']")
    assert [[*row.values()][:3] for row in found] == [["All joints", "0.600", "0.300"], ["elbow", "0.200", "0.150"]]
    assert float(found[0]["This description, N·m"]) == float(error)
    assert f"about {error} N·m" in page.xpath("string(//*[@id='lead'])")


@pytest.mark.slow
def test_a_comparison_does_not_show_for_another_description_in_the_folder(tmp_path):
    two_link_arm(tmp_path, variants={"arm": {"mounts": {"arm": {"root": "base"}}}})
    measured = {"torque_error": {"before": 0.6, "after": 0.3}}
    write_description(tmp_path, "fitted.yaml", extends=".", variants={"arm": {"measured": measured}})
    write_description(tmp_path, "other.yaml", extends=".", links={"lower": {"inertial": {"mass": 3}}})
    pages = (html.parse(report(tmp_path / file, tmp_path).path) for file in ("robot.yaml", "other.yaml"))
    assert [bool(page.xpath("//*[@id='real-arm']")) for page in pages] == [True, False]


@pytest.mark.parametrize(
    ("link", "old", "new", "aspect"),
    [
        ("upper", '"sphere": 0.01', '"sphere": 0.02', "collision shapes"),
        ("lower", '"xyz": [0.3, 0, 0]', '"xyz": [0.31, 0, 0]', "joint origin"),
        ("lower", '"axis": [0, 0, 1]', '"axis": [1, 0, 0]', "joint"),
    ],
)
def test_the_view_marks_each_body_that_the_diff_lists(tmp_path, link, old, new, aspect):
    description = two_link_arm(tmp_path)
    blocks = json.loads(description.read_text())
    blocks["links"]["upper"]["collisions"] = [{"sphere": 0.01}]
    description.write_text(json.dumps(blocks))
    commit_all(tmp_path)
    edit(description, old, new)
    page = html.parse(report(description, tmp_path, revision="HEAD", models=tmp_path).path)
    [variant] = json.loads(page.xpath("string(//script[@id='robots'])"))["variants"]
    assert {each["name"]: each["changed"] for each in variant["new"]["links"] if each["changed"]} == {link: [aspect]}


def test_a_failed_check_is_on_the_page_and_in_the_exit_code(tmp_path):
    description = two_link_arm(tmp_path)
    blocks = json.loads(description.read_text())
    # They overlap at rest only: a pair that touches at every pose would be excluded, and pass.
    blocks["links"]["base"]["collisions"] = [{"box": [0.05, 0.05, 0.05], "xyz": [0.4, 0, 0.1]}]
    blocks["links"]["lower"]["collisions"] = [{"box": [0.05, 0.05, 0.05], "xyz": [0.1, 0, 0]}]
    description.write_text(json.dumps(blocks))
    run = CliRunner().invoke(app, ["report", "-d", str(description), "--out", str(tmp_path / "a/b.html"), "--json"])
    assert run.exit_code == 1 and not json.loads(run.stdout)["passed"]
    first = html.parse(tmp_path / "a/b.html").xpath("string(//section[@id='validation']//tbody/tr)")
    assert html.parse(tmp_path / "a/b.html").xpath("string(//*[@id='lead'])").startswith("Do not use these models")
    assert "FAIL" in first and "no contact at rest" in first


def test_a_name_that_ends_in_a_slash_is_a_folder(tmp_path):
    run = CliRunner().invoke(app, ["report", "-d", str(two_link_arm(tmp_path)), "-o", f"{tmp_path}/new/"])
    assert run.exit_code == 0 and (tmp_path / "new/report.html").is_file()


@pytest.mark.parametrize("command", ["report", "diff"])
def test_a_description_in_the_place_of_the_revision_gets_a_hint(tmp_path, monkeypatch, command):
    two_link_arm(tmp_path / "arm")
    monkeypatch.chdir(tmp_path)
    assert "name a description with -d arm" in str(CliRunner().invoke(app, [command, "arm"]).exception)


def test_only_an_earlier_report_is_replaced(tmp_path):
    description = two_link_arm(tmp_path)
    before = description.read_bytes()
    with pytest.raises(InputError, match="is not an earlier report"):
        report(description, description)
    assert description.read_bytes() == before
