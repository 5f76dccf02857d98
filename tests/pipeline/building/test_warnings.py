import json

import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError, build
from openarm_pipeline.building.distance import limit_checks
from openarm_pipeline.building.generate import generate
from openarm_pipeline.cli.app import app
from openarm_pipeline.description import load_description
from support.projects import copy_openarm, edit, write_description


def far_com(folder, **blocks):
    """One link whose COM lies a metre outside its shape, which lint doubts."""
    tensor = {"xx": 1e-3, "yy": 1e-3, "zz": 1e-3, "xy": 0, "xz": 0, "yz": 0}
    base = {"inertial": {"mass": 1, "com": [0.4, 0, 0], "tensor": tensor}, "visuals": [{"box": [0.1, 0.1, 0.1]}]}
    return write_description(folder, name="block", links={"base": base}, **blocks)


def test_a_warning_of_lint_is_listed_and_fails_a_strict_build_until_it_is_answered(tmp_path):
    out, command = tmp_path / "out", ["build", str(far_com(tmp_path)), "--json", "--out", str(tmp_path / "out")]
    strict = CliRunner().invoke(app, [*command, "--strict"])
    assert strict.exit_code == 1
    assert not (out / "mjcf").exists()
    listed = json.loads(strict.stdout)
    assert listed["warnings"]
    assert all(text in strict.stderr for text in listed["warnings"])
    assert CliRunner().invoke(app, command).exit_code == 0

    rules = {detail["rule"] for detail in listed["warning_details"]}
    assert not build(far_com(tmp_path, accept={rule: {"other": "why"} for rule in rules}), out, strict=True).passed
    answered = build(far_com(tmp_path, accept={rule: {"*": "a counterweight"} for rule in rules}), out, strict=True)
    assert answered.passed
    assert answered.warnings == ()
    assert {detail.reason for detail in answered.warning_details} == {"a counterweight"}


@pytest.mark.slow
def test_a_wrong_symmetrize_shows_in_the_distance_although_the_reference_inherits_it(tmp_path):
    folder = copy_openarm(tmp_path)
    edit(folder / "robot.yaml", "symmetrize: {axis: x, about: com}", "symmetrize: {axis: z, about: origin}")
    edit(folder / "robot.yaml", "weighings:", "yardstick_limits: {com: 5 mm, mass: 1 g}\nweighings:")
    result = build(folder, tmp_path)
    assert {body.link: body.com for body in result.yardstick.bodies}["link7"] == pytest.approx(0.062, abs=0.001)
    assert [check.name for check in result.validation.checks if not check.passed] == ["distance to published.yaml: com"]
    assert not (tmp_path / "mjcf").exists()

    extension = load_description(write_description(tmp_path / "mine", extends=folder / "robot.yaml"))
    assert not list(limit_checks(extension, generate(extension).distance))


def test_an_answer_to_no_warning_is_pointed_out_where_it_is_written(tmp_path):
    (rule,) = {detail.rule for detail in build(far_com(tmp_path), tmp_path).warning_details}
    file = far_com(tmp_path, accept={rule: {"*": "a counterweight", "bsae": "why"}, "densty": {"*": "why"}})
    notes = CliRunner().invoke(app, ["build", str(file), "--out", str(tmp_path)]).stderr.splitlines()
    assert {note.split()[1] for note in notes if "answers no" in note} == {f"accept.{rule}.bsae", "accept.densty.*"}
    assert build(write_description(tmp_path / "mine", extends=file), tmp_path).unused_answers == ()


def test_a_link_that_only_one_side_has_counts_in_the_distance(tmp_path):
    tensor = {"xx": 1e-3, "yy": 1e-3, "zz": 1e-3, "xy": 0, "xz": 0, "yz": 0}
    for folder, link, more in (
        ("theirs", "pedestal", {}),
        ("ours", "base", {"yardstick": "../theirs/robot.yaml", "yardstick_limits": {"mass": "1 g"}}),
    ):
        links = {link: {"inertial": {"mass": 2, "com": [0, 0, 0.1], "tensor": tensor}}}
        file = write_description(tmp_path / folder, name="block", links=links, **more)
    result = build(file, tmp_path)
    assert {body.link: (body.mass, body.com) for body in result.yardstick.bodies} == {
        "base": (2, 0),
        "pedestal": (-2, 0),
    }
    assert not result.passed


def test_limits_without_a_reference_are_refused(tmp_path):
    with pytest.raises(InputError, match="yardstick_limits: needs a `yardstick`"):
        build(far_com(tmp_path, yardstick_limits={"mass": "1 g"}), tmp_path)
