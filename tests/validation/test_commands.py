import json
import sys
from xml.etree import ElementTree

import pytest

from openarm_pipeline.cli.app import main
from support.small_robot_files import write
from support.tiny_files import inertial, urdf


@pytest.fixture
def run(monkeypatch, capfd):
    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["openarm-models", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return invoke


def test_lint_passes_sound_files(run, clean):
    assert run("lint", *clean.values()) == (0, "".join(f"{path}: sound\n" for path in clean.values()), "")


def test_warnings_fail_only_when_strict(run, tmp_path):
    path = urdf(tmp_path, '<link name="frame"/>')
    code, out, _ = run("lint", path)
    assert (code, out.startswith(f"{path}:2: warning: frame: has no <inertial>")) == (0, True)
    assert run("lint", "--strict", path)[0] == 1


def test_lint_reports_in_json_and_junit_and_keeps_names_as_text(run, clean, tmp_path):
    path = urdf(tmp_path, f'<link name="&lt;腕&gt; &amp; &#155;[b]">{inertial(-1)}</link>')
    code, out, _ = run("lint", path, clean["urdf"], "--json", "--junit", tmp_path / "out" / "lint.xml")
    report = json.loads(out)
    assert (code, report["passed"], [file["passed"] for file in report["files"]]) == (1, False, [False, True])
    assert report["files"][0]["findings"][0]["subject"] == "<腕> & \x9b[b]"
    suites = ElementTree.parse(tmp_path / "out" / "lint.xml").getroot()
    assert [(suite.get("tests"), suite.get("failures")) for suite in suites] == [("1", "1"), ("1", "0")]
    assert r"<腕> & \x9b[b]: negative mass" in suites.find(".//failure").get("message")
    assert "\x9b" not in run("lint", path)[1]


def test_an_unusable_file_exits_2_after_the_others_are_checked(run, clean, tmp_path):
    code, out, err = run("lint", tmp_path / "gone.urdf", clean["urdf"])
    assert (code, out) == (2, f"{clean['urdf']}: sound\n")
    assert err == f"error: {tmp_path / 'gone.urdf'}: No such file or directory\n"


def test_other_xml_is_skipped_on_request(run, tmp_path):
    (tmp_path / "package.xml").write_text("<package/>")
    assert run("lint", tmp_path / "package.xml")[0] == 2
    code, out, err = run("lint", "--skip-others", "--json", tmp_path / "package.xml")
    assert (code, json.loads(out)["files"], "skipped" in err) == (0, [], True)


def test_compare_leads_with_causes_in_every_form(run, robot, clean, tmp_path):
    assert run("compare", *clean.values())[0] == 0
    robot["left_fore"].joint.axis = (0, -1, 0)
    robot["left_fore"].joint.name = "elbow"
    arguments = ("compare", clean["urdf"], write(robot, tmp_path, "mjcf"), "--map", "left_elbow=elbow", "--poses", 2)
    code, out, err = run(*arguments, "--junit", tmp_path / "compare.xml")
    assert (code, out.splitlines()[5], err) == (1, "  1. left_elbow: axis flipped", "")
    failures = ElementTree.parse(tmp_path / "compare.xml").findall(".//failure")
    assert [failure.get("message") for failure in failures] == ["left_elbow: axis flipped"]
    report = json.loads(run(*arguments, "--json")[1])
    assert (report["passed"], report["poses"], report["causes"][0]["kind"]) == (False, 5, "axis")
    assert run(*arguments, "--ignore", "axis")[0] == 0


@pytest.mark.parametrize(
    ("option", "words"),
    [
        (("--map", "left_elbow"), "write it as IN_A=IN_B"),
        (("--map", "a=b", "--map", "a=c"), "given twice"),
        (("--package", "p=no/such/folder"), "is not a folder"),
        (("--junit", "."), "is a folder"),
    ],
)
def test_bad_options_exit_2(option, words, run, clean):
    code, _, err = run("compare", *clean.values(), "--poses", 0, *option)
    assert (code, words in err) == (2, True)


@pytest.mark.parametrize("command", ["lint", "compare"])
def test_junit_replaces_only_a_junit_report(command, run, clean, tmp_path):
    model = tmp_path / "model.urdf"
    model.write_bytes(clean["urdf"].read_bytes())
    code, _, err = run(command, "--junit", model, *clean.values())
    assert (code, "is not a JUnit report" in err) == (2, True)
    assert model.read_bytes() == clean["urdf"].read_bytes()
    for _ in range(2):
        assert run(command, "--junit", tmp_path / "report.xml", *clean.values())[0] == 0
