import pytest
from typer.testing import CliRunner

from openarm_pipeline.cli.app import app
from openarm_validation.text.errors import InputError
from support.trials import trial


def test_an_empty_folder_tries_the_packaged_robot_and_saves_a_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke(app, ["trial", "gravity", "--poses", "2", "--plot", "drift.svg"], catch_exceptions=False)
    assert (run.exit_code, run.stdout.splitlines()[-1]) == (0, "Passed.")
    assert "<svg" in (tmp_path / "drift.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("gravity", "--variant", "openarm_bimanul"), "openarm_bimanual"),
        (("gravity", "--plot", "drift.gif"), "must end in"),
        (("gravity", "--poses", 0), "--poses"),
        (("payload", "--pose", "0,0"), "--pose"),
        (("slip", "--mass", "nan"), "--mass"),
        (("audit", "--exact"), "exact_gripper"),
        (("balance", "--variant", "openarm"), "no footprint"),
        (("carrier", "--only", "boat"), "cart"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        trial(*arguments)


def test_a_robot_whose_name_is_too_long_for_a_file_is_refused():
    with pytest.raises(InputError, match="too long"):
        trial("gravity", "--robot", "x" * 300, robot=None)
