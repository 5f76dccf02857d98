"""Full disks and missing streams end in a result or a clear error, and lose nothing."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from openarm_pipeline.base.replacing import replace_file
from support.hand_kept import generated, replaced, two_link_arm
from support.projects import snapshot

pytestmark = pytest.mark.slow

COMMAND = str(Path(sys.executable).with_name("openarm-models"))
needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


def stale_mjcf(description):
    return replaced(generated("arm", "mjcf", description), ('mass="1.5"', 'mass="1"'))


def shell(script, folder):
    """`$0` is the command."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        ["bash", "-c", script, COMMAND], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


@needs_full
@pytest.mark.parametrize("arguments", ["schema", "--version", "explain upper --json"])
def test_a_result_that_cannot_be_written_is_an_error(tmp_path, arguments):
    two_link_arm(tmp_path)
    run = shell(f'"$0" {arguments} > /dev/full', tmp_path)
    assert run.returncode == 2
    assert run.stderr == "error: cannot write the result to standard output: No space left on device\n"


def test_without_a_reader_the_command_keeps_its_exit_code(tmp_path):
    assert shell('"$0" schema >&-', tmp_path).returncode == 0
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([COMMAND, "schema"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=needs_full)])
def test_progress_that_has_nowhere_to_go_stays_out_of_the_result(tmp_path, redirection):
    (tmp_path / "kept.xml").write_text(stale_mjcf(two_link_arm(tmp_path)))
    run = shell(f'"$0" apply kept.xml --json {redirection}', tmp_path)
    assert run.returncode == 0 and json.loads(run.stdout)["passed"]


def test_a_working_directory_that_was_removed_is_named(tmp_path):
    run = shell('mkdir gone; cd gone; rmdir ../gone; "$0" explain hand', tmp_path)
    assert run.returncode == 2 and run.stderr.startswith("error: the working directory no longer exists")


@pytest.mark.parametrize(
    ("arguments", "kilobytes"),
    [
        ("report", 1),
        ("report", 100),
        ("apply kept.xml --write", 1),
        ("apply kept.xml --write", 8),
        ("apply a.xml --write", 8),
    ],
)
def test_a_disk_that_fills_in_the_scratch_folder_or_under_the_result_loses_nothing(tmp_path, arguments, kilobytes):
    text = stale_mjcf(two_link_arm(tmp_path)).encode()
    (tmp_path / "report.html").write_text('<!DOCTYPE html><meta name="generator" content="openarm-models report">')
    (tmp_path / "kept.xml").write_bytes(text.ljust(9 * 1024))
    # It has a second name, so it is written in place, and it fits only until its mass gains a digit.
    (tmp_path / "a.xml").write_bytes(text.ljust(8 * 1024))
    (tmp_path / "b.xml").hardlink_to(tmp_path / "a.xml")
    before = snapshot(tmp_path)
    run = shell(f'ulimit -f {kilobytes}; "$0" {arguments}', tmp_path)
    assert run.returncode == 2 and "File too large" in run.stderr and "Traceback" not in run.stderr
    assert snapshot(tmp_path) == before


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    replace_file(tmp_path / "pipe", b"page")
    assert os.read(reader, 10) == b"page" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    "arguments",
    ["report -o robot.yaml", "swap robot.yaml --out robot.yaml", "apply robot.yaml --write"],
)
def test_no_command_replaces_a_file_of_another_kind(tmp_path, arguments):
    two_link_arm(tmp_path)
    before = snapshot(tmp_path)
    run = shell(f'"$0" {arguments}', tmp_path)
    assert run.returncode == 2 and "robot.yaml" in run.stderr and snapshot(tmp_path) == before
